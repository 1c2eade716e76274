package io.waybill.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.Admin;
import io.waybill.Msmq;
import io.waybill.QueueInfo;
import io.waybill.WaybillConnectionFactory;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.ResourceAllocationRuntimeException;
import jakarta.jms.Topic;
import java.lang.ref.SoftReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An application whose messages come to several times its heap, in a JVM of its own. */
class SmallHeapTest {
    @Test
    void backlogsAndLargeDeadLettersStayOnDiskAndTheJvmEndsWithNothingClosed(@TempDir Path directory) throws Exception {
        Path output = directory.resolve("output");
        Process application = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx48m",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Application.class.getName(),
                        "waybill:file:" + directory.resolve("data"))
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(application.waitFor(100, TimeUnit.SECONDS))
                    .as("the JVM ended by itself")
                    .isTrue();
        } finally {
            application.destroyForcibly();
        }

        assertThat(Files.readAllLines(output))
                .containsExactly(
                        "express 6000",
                        "large 20",
                        "subscribed 300",
                        "crowded 200",
                        "left 0",
                        "memory was full and is free again");
    }

    /** Runs in the small JVM. */
    static final class Application {
        private final JMSContext context;
        private final Admin admin;

        private Application(WaybillConnectionFactory factory) throws JMSException {
            context = factory.createContext(JMSContext.DUPS_OK_ACKNOWLEDGE);
            admin = factory.admin();
        }

        public static void main(String[] arguments) throws JMSException {
            Application application = new Application(new WaybillConnectionFactory(arguments[0]));
            System.out.println("express " + application.spillAndDrain());
            System.out.println("large " + application.deadLetterLargeMessages());
            System.out.println("subscribed " + application.fanOutAndUnsubscribe());
            System.out.println("crowded " + application.sendInACrowdedHeap());
            System.out.println("left "
                    + application.admin.listQueues().stream()
                            .mapToLong(QueueInfo::messages)
                            .sum());

            new Application(new WaybillConnectionFactory("waybill:mem:small")).fillAndFree();
        }

        private boolean isRefused(int deliveryMode) {
            try {
                send(context.createProducer().setDeliveryMode(deliveryMode), context.createQueue("orders"), 1, 10_000);
                return false;
            } catch (ResourceAllocationRuntimeException full) {
                return true;
            }
        }

        private void fillAndFree() {
            int sent = 0;
            for (int mode : List.of(DeliveryMode.NON_PERSISTENT, DeliveryMode.PERSISTENT)) {
                while (!isRefused(mode)) {
                    sent++;
                }
            }
            int lost = sent - count(context.createConsumer(context.createQueue("orders")));
            System.out.println(
                    lost == 0 && !isRefused(DeliveryMode.PERSISTENT)
                            ? "memory was full and is free again"
                            : lost + " lost, or still full");
        }

        private void send(JMSProducer producer, Destination destination, int count, int length) {
            for (int i = 0; i < count; i++) {
                producer.send(destination, new byte[length]);
            }
        }

        private static int count(JMSConsumer consumer) {
            try (consumer) {
                int count = 0;
                while (consumer.receiveBodyNoWait(byte[].class) != null) {
                    count++;
                }
                return count;
            }
        }

        private int spillAndDrain() {
            Destination queue = context.createQueue("express");
            send(context.createProducer().setDeliveryMode(DeliveryMode.NON_PERSISTENT), queue, 6_000, 10_000);
            return count(context.createConsumer(queue));
        }

        private int deadLetterLargeMessages() throws JMSException {
            send(
                    context.createProducer().setProperty(Msmq.JOURNAL, Msmq.DEADLETTER),
                    context.createQueue("large"),
                    20,
                    3 << 20);
            admin.purgeQueue("large");
            return count(context.createConsumer(context.createQueue(Msmq.SYSTEM_DEADLETTER)));
        }

        /** Limits count the queue manager's own bytes, so an application's cache must not make it refuse sends. */
        private int sendInACrowdedHeap() {
            Runtime heap = Runtime.getRuntime();
            List<SoftReference<byte[]>> cache = new ArrayList<>();
            while (heap.totalMemory() - heap.freeMemory() < heap.maxMemory() * 0.95) {
                cache.add(new SoftReference<>(new byte[16 << 10]));
            }
            Destination queue = context.createQueue("crowded");
            send(context.createProducer(), queue, 200, 1_000);
            cache.forEach(SoftReference::clear);
            return count(context.createConsumer(queue));
        }

        private int fanOutAndUnsubscribe() {
            Topic topic = context.createTopic("prices");
            List<String> names =
                    IntStream.range(0, 100).mapToObj(Integer::toString).toList();
            names.forEach(
                    name -> context.createSharedDurableConsumer(topic, name).close());
            send(context.createProducer(), topic, 300, 5_000);
            int count = count(context.createSharedDurableConsumer(topic, "0"));
            names.forEach(context::unsubscribe);
            return count;
        }
    }
}
