package io.waybill.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waybill.Admin;
import io.waybill.Msmq;
import io.waybill.WaybillConnectionFactory;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.ResourceAllocationRuntimeException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An embedded queue manager is a guest in its application's JVM. */
class EmbeddingTest {
    @TempDir
    Path directory;

    private static void send(ConnectionFactory factory) {
        try (JMSContext context = factory.createContext()) {
            context.createProducer()
                    .setDeliveryMode(DeliveryMode.NON_PERSISTENT)
                    .send(context.createQueue("orders"), "order");
        }
    }

    private static long depth(WaybillConnectionFactory factory) throws JMSException {
        try (Admin admin = factory.admin()) {
            return admin.queue("orders").messages();
        }
    }

    @Test
    void itIsSharedAndStaysOpenUntilItsLastFactoryCloses() throws Exception {
        for (List<String> urls : List.of(
                List.of("waybill:mem:embedding", "waybill:mem:embedding"),
                List.of(
                        "waybill:file:" + directory,
                        "waybill:file:" + directory.resolve("../" + directory.getFileName())))) {
            try (WaybillConnectionFactory second = new WaybillConnectionFactory(urls.get(1))) {
                try (WaybillConnectionFactory first = new WaybillConnectionFactory(urls.get(0))) {
                    send(first);
                    send(second);
                }
                assertThat(depth(second)).isEqualTo(2);
            }
            try (WaybillConnectionFactory later = new WaybillConnectionFactory(urls.get(0))) {
                send(later);
                assertThat(depth(later)).isOne();
            }
        }
    }

    @Test
    void aFactoryWithOtherSettingsForAnOpenOneIsRefused() {
        try (WaybillConnectionFactory first = new WaybillConnectionFactory("waybill:mem:conflict");
                WaybillConnectionFactory second =
                        new WaybillConnectionFactory("waybill:mem:conflict?autoCreate=false")) {
            send(first);

            assertThatThrownBy(second::createConnection)
                    .isInstanceOf(JMSException.class)
                    .hasMessageContaining("autoCreate");
        }
    }

    @Test
    void itsFactoryTellsThePortThatItTook() throws Exception {
        try (WaybillConnectionFactory embedded = new WaybillConnectionFactory("waybill:mem:listening?listen=0");
                WaybillConnectionFactory remote = new WaybillConnectionFactory(
                        "waybill://127.0.0.1:" + embedded.listeningOn().getPort());
                WaybillConnectionFactory silent = new WaybillConnectionFactory("waybill:mem:silent")) {
            send(remote);

            assertThat(embedded.admin().queue("orders").messages()).isOne();
            assertThat(remote.listeningOn()).isNull();
            assertThat(silent.listeningOn()).isNull();
        }
    }

    @Test
    void noneOfItsThreadsKeepsTheJvmAlive() throws Exception {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        try (WaybillConnectionFactory factory =
                new WaybillConnectionFactory("waybill:file:" + directory + "?listen=127.0.0.1:0")) {
            JMSContext context = factory.createContext();
            CountDownLatch received = new CountDownLatch(1);
            context.createConsumer(context.createQueue("orders")).setMessageListener(message -> received.countDown());
            send(factory);
            Behaviour.await(received);

            assertThat(Thread.getAllStackTraces().keySet())
                    .filteredOn(thread -> !before.contains(thread))
                    .isNotEmpty()
                    .allMatch(Thread::isDaemon);
        }
    }

    @Test
    void belowItsDiskReserveItRefusesBothKindsOfSendAndCanStillBeDrained() throws Exception {
        String url = "waybill:file:" + directory;
        try (WaybillConnectionFactory roomy = new WaybillConnectionFactory(url)) {
            JMSContext context = roomy.createContext();
            context.createProducer()
                    .setProperty(Msmq.ACKNOWLEDGE, Msmq.ACK_POS_RECEIVE)
                    .setProperty(Msmq.ADMIN_QUEUE, "acks")
                    .send(context.createQueue("orders"), "order");
        }

        try (WaybillConnectionFactory full = new WaybillConnectionFactory(url + "?diskReserve=100000000GiB")) {
            JMSContext context = full.createContext();
            for (int mode : List.of(DeliveryMode.PERSISTENT, DeliveryMode.NON_PERSISTENT)) {
                assertThatThrownBy(() -> context.createProducer()
                                .setDeliveryMode(mode)
                                .send(context.createQueue("orders"), "more"))
                        .isInstanceOf(ResourceAllocationRuntimeException.class)
                        .hasMessageContainingAll(directory.getFileName().toString(), "diskReserve");
            }
            assertThat(context.createConsumer(context.createQueue("orders")).receiveBodyNoWait(String.class))
                    .isEqualTo("order");
            assertThat(context.createConsumer(context.createQueue("acks")).receive(Behaviour.PATIENCE_MS))
                    .isNotNull();
        }
    }
}
