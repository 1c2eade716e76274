package io.waybill.links;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.Admin;
import io.waybill.Msmq;
import io.waybill.QueueInfo;
import io.waybill.QueueSettings;
import io.waybill.WaybillConnectionFactory;
import io.waybill.admin.LinkAdmin;
import io.waybill.admin.PeerInfo;
import io.waybill.error.Refusal;
import io.waybill.manager.QueueManager;
import io.waybill.protocol.Switchboard;
import io.waybill.settings.Settings;
import io.waybill.settings.WaybillUrl;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/** One queue manager of a test, which listens on loopback and whose clock moves only when told to. */
final class Office implements AutoCloseable {
    static final long PATIENCE_MS = 30_000;
    static final String ACKS = "acks";

    final String name;
    final Path directory;
    private final AtomicLong nowMs = new AtomicLong(System.currentTimeMillis());
    private final String location;
    private final Map<String, String> settings = new TreeMap<>();
    private int port;
    private QueueManager manager;
    private WaybillConnectionFactory factory;
    private Admin admin;

    /** Settings are given as {@code key=value}. A null directory means memory. */
    Office(String name, Path directory, String... given) {
        this.name = name;
        this.directory = directory;
        this.location = directory == null ? "waybill:mem:" + UUID.randomUUID() : "waybill:file:" + directory;
        settings.putAll(pairs(given));
        settings.put("name", name);
        start();
    }

    static Map<String, String> pairs(String... given) {
        return Stream.of(given)
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    }

    /** Starts it, again on the port that it had. */
    void start(String... changed) {
        settings.putAll(pairs(changed));
        settings.put("listen", "127.0.0.1:" + port);
        manager = QueueManager.open(
                WaybillUrl.parse(location).with(Settings.DEFAULTS.with(settings)),
                () -> Instant.ofEpochMilli(nowMs.get()));
        port = manager.listeningOn().getPort();
        factory = new WaybillConnectionFactory(
                location + (settings.containsKey("user.root.password") ? "?user=root&password=secret" : ""));
    }

    void crash() {
        manager.crash();
        close();
    }

    @Override
    public void close() {
        if (manager != null) {
            QueueManager stopping = manager;
            manager = null;
            admin = null;
            factory.close();
            stopping.close();
            Refusal why = stopping.stopped().join();
            if (why.code().isStoreFault()) {
                throw why;
            }
        }
    }

    int port() {
        return port;
    }

    String url() {
        return "waybill://127.0.0.1:" + port;
    }

    WaybillConnectionFactory factory() {
        return factory;
    }

    Switchboard switchboard() {
        return manager.endpoint().switchboard();
    }

    Admin admin() throws JMSException {
        admin = admin == null ? factory.admin() : admin;
        return admin;
    }

    LinkAdmin links() throws JMSException {
        return admin().links();
    }

    Office peer(String peer, String... given) throws JMSException {
        links().setPeer(peer, pairs(given));
        return this;
    }

    /** Makes each a peer of the other, with this one dialling. */
    Office dial(Office other) throws JMSException {
        other.peer(name);
        return peer(other.name, "url=" + other.url());
    }

    /** Gives another queue manager a key, and trusts it. */
    void trust(Office other) throws JMSException {
        peer(other.name, "keys=" + other.links().createKey());
    }

    void queue(String queue, String... given) throws JMSException {
        admin().createQueue(queue, QueueSettings.of(pairs(given)));
    }

    PeerInfo about(String peer) throws JMSException {
        return links().peers().stream()
                .filter(info -> info.name().equals(peer))
                .findAny()
                .orElseThrow();
    }

    void awaitLink(String peer, PeerInfo.State state) {
        eventually(() -> assertThat(about(peer).state()).as("%s", about(peer)).isEqualTo(state));
    }

    void advance(long ms) {
        nowMs.addAndGet(ms);
        manager.runTimers();
    }

    Mail mail(String text) {
        return new Mail(this, text);
    }

    long depth(String queue) throws JMSException {
        return admin().listQueues().stream()
                .filter(info -> info.name().equals(queue))
                .mapToLong(QueueInfo::messages)
                .sum();
    }

    void awaitDepth(String queue, long messages) {
        eventually(() -> assertThat(depth(queue)).as("%s at %s", queue, name).isEqualTo(messages));
    }

    Message take(String queue) {
        return take(queue, 1).get(0);
    }

    /** Consumes so many messages, waiting for each. */
    List<Message> take(String queue, int count) {
        try (JMSContext context = factory.createContext(Session.SESSION_TRANSACTED)) {
            JMSConsumer consumer = context.createConsumer(context.createQueue(queue));
            List<Message> taken = new ArrayList<>();
            while (taken.size() < count) {
                Message message = consumer.receive(PATIENCE_MS);
                assertThat(message)
                        .as("message %d of %s at %s", taken.size() + 1, queue, name)
                        .isNotNull();
                taken.add(message);
            }
            context.commit();
            return taken;
        }
    }

    List<Message> browse(String queue) throws JMSException {
        try (JMSContext context = factory.createContext()) {
            Enumeration<?> all =
                    context.createBrowser(context.createQueue(queue)).getEnumeration();
            return Collections.list(all).stream().map(Message.class::cast).toList();
        }
    }

    void rejectNext(String queue) throws JMSException {
        try (JMSContext context = factory.createContext(Session.SESSION_TRANSACTED)) {
            Msmq.reject(context.createConsumer(context.createQueue(queue)).receive(PATIENCE_MS), "Not wanted.");
            context.commit();
        }
    }

    static void eventually(ThrowingRunnable assertion) {
        Awaitility.await()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .atMost(Duration.ofMillis(PATIENCE_MS))
                .untilAsserted(assertion);
    }
}
