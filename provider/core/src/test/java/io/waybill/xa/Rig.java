package io.waybill.xa;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.Admin;
import io.waybill.WaybillConnectionFactory;
import io.waybill.manager.QueueManager;
import io.waybill.settings.WaybillUrl;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** A durable queue manager that a test can crash and whose clock it moves, reached in process or over TCP. */
public final class Rig implements AutoCloseable {
    public enum Transport {
        EMBEDDED,
        TCP
    }

    public static final long PATIENCE_MS = 20_000;

    private final Transport transport;
    private final Path directory;
    private final String location;
    private final WaybillConnectionFactory factory;
    private QueueManager manager;
    private int port;
    private volatile Instant now = Instant.now();

    public Rig(Transport transport, Path directory) {
        this.transport = transport;
        this.directory = directory;
        location = "waybill:file:" + directory + "?diskReserve=0&memoryLimit=32MiB";
        start();
        factory = new WaybillConnectionFactory(url());
    }

    public String url(String... settings) {
        String address = transport == Transport.TCP ? "waybill://127.0.0.1:" + port + "?" : location + "&";
        return address + String.join("&", settings);
    }

    public int port() {
        return port;
    }

    public WaybillConnectionFactory factory() {
        return factory;
    }

    public void start() {
        adopt(QueueManager.open(serverUrl(), () -> now));
    }

    public void crash() {
        manager.crash();
    }

    public void crashAndRestart() {
        adopt(manager.crashAndReopen(serverUrl(), () -> now));
    }

    private WaybillUrl serverUrl() {
        return WaybillUrl.parse(location + (transport == Transport.TCP ? "&listen=127.0.0.1:" + port : ""));
    }

    private void adopt(QueueManager started) {
        manager = started;
        port = transport == Transport.TCP ? started.listeningOn().getPort() : 0;
    }

    public void advance(Duration duration) {
        now = now.plus(duration);
        manager.runTimers();
    }

    /** Passes messages through until every log segment that exists now has been given up. */
    public void churnUntilTheLogIsReplaced() throws IOException {
        List<Path> segments;
        try (Stream<Path> files = Files.walk(directory)) {
            segments = files.filter(file -> file.toString().endsWith(".wal")).toList();
        }
        assertThat(segments).isNotEmpty();
        String[] load = Collections.nCopies(8, "x".repeat(500_000)).toArray(String[]::new);
        while (segments.stream().anyMatch(Files::exists)) {
            send("churn", load);
            drain("churn");
        }
    }

    public void send(String queue, String... texts) {
        try (JMSContext context = factory.createContext()) {
            for (String text : texts) {
                context.createProducer().send(context.createQueue(queue), text);
            }
        }
    }

    /** Consumes whatever a newcomer can receive from {@code queue} at present. */
    public List<String> drain(String queue) {
        List<String> texts = new ArrayList<>();
        try (JMSContext context = factory.createContext()) {
            JMSConsumer consumer = context.createConsumer(context.createQueue(queue));
            for (String text; (text = consumer.receiveBodyNoWait(String.class)) != null; ) {
                texts.add(text);
            }
        }
        return texts;
    }

    /** Counts the messages in {@code queue}, held ones included. */
    public long depth(String queue) throws JMSException {
        try (Admin admin = factory.admin()) {
            return admin.queue(queue).messages();
        }
    }

    @Override
    public void close() {
        factory.close();
        manager.close();
    }
}
