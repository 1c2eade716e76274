package io.waybill.durability;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.Admin;
import io.waybill.MessageClass;
import io.waybill.Msmq;
import io.waybill.QueueInfo;
import io.waybill.WaybillConnectionFactory;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Kills a JVM under load again and again, and holds what it had been told against what is left. */
class KillTest {
    private static final int KILLS = 20;

    private final Set<Integer> sent = new HashSet<>();
    private final Set<Integer> delivered = new HashSet<>();
    private final Set<Integer> consumed = new HashSet<>();
    private final Map<MessageClass, List<Integer>> acknowledgments = new EnumMap<>(MessageClass.class);
    private int redeliveries;

    @TempDir
    Path directory;

    @Test
    @Timeout(300)
    void whatWasConfirmedHappensExactlyOnceThroughTwentyKills() throws Exception {
        // A small limit keeps checkpoints and reads from H2 going all the time.
        String url = "waybill:file:" + directory.resolve("data") + "?memoryLimit=16MiB";
        Random random = new Random(Long.getLong("kill.seed", 1));
        for (int run = 0; run < KILLS; run++) {
            long startUpMs = runAndKill(url, run, random.nextInt(500));
            if (run % 4 == 3) {
                killWhileStarting(url, KILLS + run, startUpMs / 2 + random.nextLong(startUpMs / 2));
            }
        }
        drain(url);

        assertThat(redeliveries).as("deliveries that a kill cut off").isPositive();
        assertThat(without(sent, delivered)).as("lost").isEmpty();
        assertThat(acknowledgments).containsOnlyKeys(MessageClass.ACK_REACH_QUEUE, MessageClass.ACK_RECEIVE);
        acknowledgments.forEach((messageClass, ids) -> {
            assertThat(without(delivered, new HashSet<>(ids)))
                    .as("without %s", messageClass)
                    .isEmpty();
            assertThat(ids.size()).as("number of %s", messageClass).isEqualTo(delivered.size());
        });
        assertThat(delivered.stream().filter(this::isFromABrokenTransaction)).isEmpty();
    }

    private static List<Integer> without(Set<Integer> ids, Set<Integer> others) {
        return ids.stream().filter(id -> !others.contains(id)).sorted().toList();
    }

    private boolean isFromABrokenTransaction(int id) {
        int first = id - id % Load.TRANSACTION;
        return (id & Load.TRANSACTED) != 0
                && !IntStream.range(first, first + Load.TRANSACTION).allMatch(delivered::contains);
    }

    /** Kills the program so long after its first confirmed receive, and returns how long that receive took to come. */
    private long runAndKill(String url, int run, long delayMs) throws IOException, InterruptedException {
        long startedNs = System.nanoTime();
        Process load = Load.start(url, run, directory.resolve("errors"));
        try {
            BufferedReader output = load.inputReader();
            for (int before = consumed.size(); consumed.size() == before; ) {
                String line = output.readLine();
                assertThat(line).as(() -> "the program ended: " + errors()).isNotNull();
                note(line);
            }
            long startUpMs = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startedNs);
            killAfter(load, delayMs);
            return startUpMs;
        } finally {
            load.destroyForcibly();
        }
    }

    private void killWhileStarting(String url, int run, long delayMs) throws IOException, InterruptedException {
        Process load = Load.start(url, run, directory.resolve("errors"));
        try {
            killAfter(load, delayMs);
        } finally {
            load.destroyForcibly();
        }
    }

    private void killAfter(Process load, long delayMs) throws InterruptedException {
        // Killing through the handle leaves the pipe open, with the last lines in it.
        CompletableFuture.delayedExecutor(delayMs, TimeUnit.MILLISECONDS).execute(load.toHandle()::destroyForcibly);
        load.inputReader().lines().forEach(this::note);
        load.waitFor();
        assertThat(errors()).doesNotContain("Exception", "Error");
    }

    private String errors() {
        try {
            return Files.readString(directory.resolve("errors"));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private void note(String line) {
        assertThat(line).doesNotStartWith("failed");
        String[] words = line.split(" ", -1);
        int id = Integer.parseInt(words[1]);
        switch (words[0]) {
            case "sent" -> sent.add(id);
            case "consumed" ->
                assertThat(consumed.add(id)).as("%d was consumed only once", id).isTrue();
            default -> noteDelivery(id, Boolean.parseBoolean(words[2]));
        }
    }

    private void noteDelivery(int id, boolean redelivered) {
        assertThat(consumed.contains(id))
                .as("%d came back after a confirmed receive", id)
                .isFalse();
        if (!delivered.add(id)) {
            assertThat(redelivered).as("%d is flagged when it comes again", id).isTrue();
            redeliveries++;
        }
    }

    private void drain(String url) throws JMSException {
        try (WaybillConnectionFactory factory = new WaybillConnectionFactory(url);
                Admin admin = factory.admin()) {
            takeAll(factory, admin.queue(Load.ORDERS), order -> {
                note(Load.describeDelivery(order));
                note("consumed " + order.getIntProperty(Msmq.APP_SPECIFIC));
            });
            takeAll(
                    factory,
                    admin.queue(Load.ACKNOWLEDGMENTS),
                    word -> acknowledgments
                            .computeIfAbsent(MessageClass.of(word.getIntProperty(Msmq.CLASS)), key -> new ArrayList<>())
                            .add(word.getIntProperty(Msmq.APP_SPECIFIC)));
            assertThat(admin.listQueues()).allMatch(queue -> queue.messages() == 0);
        }
    }

    private interface Reader {
        void read(Message message) throws JMSException;
    }

    private static void takeAll(ConnectionFactory factory, QueueInfo queue, Reader reader) throws JMSException {
        try (JMSContext context = factory.createContext(JMSContext.DUPS_OK_ACKNOWLEDGE)) {
            JMSConsumer consumer = context.createConsumer(context.createQueue(queue.name()));
            for (long left = queue.messages(); left > 0; left--) {
                Message message = consumer.receive(60_000);
                assertThat(message)
                        .as("one of the last %d in %s", left, queue.name())
                        .isNotNull();
                reader.read(message);
            }
            assertThat(consumer.receiveNoWait()).isNull();
        }
    }
}
