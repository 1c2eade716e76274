package io.waybill.links;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.Admin;
import io.waybill.MessageClass;
import io.waybill.Msmq;
import io.waybill.WaybillConnectionFactory;
import io.waybill.network.Proxy;
import io.waybill.network.ServerProcess;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSProducer;
import jakarta.jms.Message;
import jakarta.jms.Session;
import jakarta.jms.TransactionRolledBackRuntimeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/**
 * Sends messages from a shop through a relay to head office, each in a process of its own, while those are killed and
 * their links are cut or stalled. {@code -Dcrossing.messages} and {@code -Dcrossing.faults} make it larger.
 */
class CrossingTest {
    private static final int MESSAGES = Integer.getInteger("crossing.messages", 7_000);
    private static final int FAULTS = Integer.getInteger("crossing.faults", 7);
    private static final int BATCH = 100;
    private static final int[] ASKED = {0, Msmq.ACK_FULL_REACH_QUEUE, Msmq.ACK_FULL_RECEIVE, 15};
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    @TempDir
    Path directory;

    private final List<AutoCloseable> opened = new ArrayList<>();
    private final Semaphore allowed = new Semaphore(0);
    private final AtomicInteger received = new AtomicInteger();
    private final BitSet reached = new BitSet();
    private final BitSet consumed = new BitSet();

    /** A queue manager that can be killed, behind one proxy for its peer and one for its clients. */
    private final class Site implements AutoCloseable {
        final Proxy forPeer = open(new Proxy(0));
        final Proxy forClients = open(new Proxy(0));
        final WaybillConnectionFactory factory = open(new WaybillConnectionFactory(forClients.url()));
        final Path home;
        final String settings;
        ServerProcess process;

        Site(String name, String peers) throws IOException {
            home = Files.createDirectory(directory.resolve(name));
            settings = "name=" + name + "&heartbeatTimeout=2s&" + peers;
            start();
            open(this);
        }

        void start() throws IOException {
            process = new ServerProcess(home, settings);
            forPeer.pointAt(process.port());
            forClients.pointAt(process.port());
        }

        void kill() throws IOException {
            assertThat(process.isAlive())
                    .as("%s", Files.readString(home.resolve("server.log")))
                    .isTrue();
            close();
            start();
        }

        @Override
        public void close() {
            process.close();
        }
    }

    private <T extends AutoCloseable> T open(T closeable) {
        opened.add(closeable);
        return closeable;
    }

    @AfterEach
    void closeAll() throws Exception {
        for (AutoCloseable each : opened) {
            if (each instanceof WaybillConnectionFactory) {
                each.close();
            }
        }
        for (AutoCloseable each : opened) {
            each.close();
        }
    }

    /** A kill counts against a message's deliveries, and a back-off would let later ones pass it. */
    private static String inStrictOrder(String queue) {
        return "&queue." + queue + ".maxDeliveries=0&queue." + queue + ".maxWaiting=1&queue." + queue
                + ".immediateDeliveries=1000000";
    }

    @Test
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void eachMessageArrivesOnceAndInOrderWithTheAcknowledgmentsItAskedFor() throws Exception {
        Site hq = new Site("hq", "peer.relay.roles=&peer.shop.via=relay" + inStrictOrder("sales"));
        Site relay = new Site("relay", "peer.shop.roles=&peer.hq.url=" + hq.forPeer.url());
        Site shop = new Site("shop", "peer.hq.via=relay&peer.relay.url=" + relay.forPeer.url() + inStrictOrder("acks"));
        List<Executable> faults = List.of(
                shop::kill,
                hq.forPeer::cut,
                relay::kill,
                relay.forPeer::fallSilent,
                hq::kill,
                relay.forPeer::cut,
                hq.forPeer::fallSilent);
        ExecutorService applications = Executors.newCachedThreadPool();
        opened.add(applications::shutdownNow);
        int acknowledgments = IntStream.range(0, MESSAGES)
                .map(number -> Integer.bitCount(ASKED[number % ASKED.length] & 3))
                .sum();
        List<Future<?>> running = List.of(
                applications.submit(() -> send(shop)),
                applications.submit(() -> consume(hq, "sales", MESSAGES, this::checkSale)),
                applications.submit(() -> consume(shop, "acks", acknowledgments, this::checkAcknowledgment)));

        int share = (MESSAGES + FAULTS - 1) / FAULTS + BATCH;
        for (int fault = 0; fault < FAULTS; fault++) {
            // The sender is held to one share ahead, so that each fault meets messages on their way.
            allowed.release(share);
            int due = Math.min(MESSAGES, fault * share + BATCH);
            Awaitility.await()
                    .pollInterval(Duration.ofMillis(2))
                    .atMost(PATIENCE)
                    .until(() -> received.get() >= due || running.stream().anyMatch(Future::isDone));
            Assertions.assertDoesNotThrow(faults.get(fault % faults.size()));
        }
        for (Future<?> application : running) {
            application.get();
        }
        for (Site site : List.of(shop, relay, hq)) {
            try (Admin admin = site.factory.admin()) {
                Office.eventually(() -> assertThat(admin.listQueues()).allMatch(queue -> queue.messages() == 0));
            }
        }
    }

    /** Most messages go in transactions, and the last of each batch outside one. */
    private Void send(Site shop) throws Exception {
        try (JMSContext transacted = shop.factory.createContext(Session.SESSION_TRANSACTED);
                JMSContext plain = transacted.createContext(Session.AUTO_ACKNOWLEDGE)) {
            for (int first = 0; first < MESSAGES; first += BATCH) {
                allowed.acquire(BATCH);
                int last = Math.min(MESSAGES, first + BATCH) - 1;
                while (!commitSales(transacted, first, last)) {
                    transacted.rollback();
                }
                sale(plain, last).send(plain.createQueue(Fleet.SALES), "sale " + last);
            }
        }
        return null;
    }

    private static boolean commitSales(JMSContext context, int first, int end) {
        try {
            for (int number = first; number < end; number++) {
                JMSProducer producer = sale(context, number);
                if (number % 3 == 0) {
                    producer.setProperty(Msmq.JOURNAL, Msmq.DEADLETTER);
                }
                producer.send(context.createQueue(Fleet.SALES), "sale " + number);
            }
            context.commit();
            return true;
        } catch (TransactionRolledBackRuntimeException cutOff) {
            return false;
        }
    }

    private static JMSProducer sale(JMSContext context, int number) {
        return context.createProducer()
                .setProperty(Msmq.APP_SPECIFIC, number)
                .setProperty(Msmq.ACKNOWLEDGE, ASKED[number % ASKED.length])
                .setProperty(Msmq.ADMIN_QUEUE, "acks");
    }

    /** Checks each message once its receipt has been committed. */
    private static Void consume(Site site, String queue, int count, Consumer<Message> check) {
        try (JMSContext context = site.factory.createContext(Session.SESSION_TRANSACTED)) {
            JMSConsumer consumer = context.createConsumer(context.createQueue(queue));
            for (int done = 0; done < count; ) {
                List<Message> taken = new ArrayList<>();
                for (Message next = consumer.receive(PATIENCE.toMillis());
                        next != null;
                        next = taken.size() < 5 * BATCH ? consumer.receive(5) : null) {
                    taken.add(next);
                }
                assertThat(taken)
                        .as("what follows %d messages of %s", done, queue)
                        .isNotEmpty();
                try {
                    context.commit();
                } catch (TransactionRolledBackRuntimeException cutOff) {
                    continue;
                }
                taken.forEach(check);
                done += taken.size();
            }
        }
        return null;
    }

    private void checkSale(Message sale) {
        assertThat(Fleet.text(sale)).isEqualTo("sale " + received.getAndIncrement());
    }

    private void checkAcknowledgment(Message acknowledgment) {
        int number = (Integer) Fleet.property(acknowledgment, Msmq.APP_SPECIFIC);
        MessageClass fate = Fleet.classOf(acknowledgment);
        assertThat(fate).isIn(MessageClass.ACK_REACH_QUEUE, MessageClass.ACK_RECEIVE);
        boolean arrival = fate == MessageClass.ACK_REACH_QUEUE;
        assertThat(ASKED[number % ASKED.length] & (arrival ? Msmq.ACK_POS_ARRIVAL : Msmq.ACK_POS_RECEIVE))
                .as("%s of %d was asked for", fate, number)
                .isNotZero();
        BitSet heard = arrival ? reached : consumed;
        assertThat(heard.get(number)).as("%s of %d came before", fate, number).isFalse();
        heard.set(number);
    }
}
