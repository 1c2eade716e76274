package io.waybill.compatibility;

import static org.awaitility.Awaitility.await;

import io.waybill.Admin;
import io.waybill.WaybillConnectionFactory;
import io.waybill.manager.QueueManager;
import io.waybill.settings.WaybillUrl;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** A durable queue manager that listens on loopback, and the applications of one test. */
abstract class Site {
    static final Duration PATIENCE = Duration.ofSeconds(60);

    enum Transport {
        EMBEDDED,
        NETWORK
    }

    @EnableAutoConfiguration
    static class Defaults {}

    @TempDir
    Path directory;

    private final Deque<AutoCloseable> opened = new ArrayDeque<>();
    private QueueManager server;
    private int port;

    @BeforeEach
    void startServer() {
        server = QueueManager.open(
                WaybillUrl.parse(url(Transport.EMBEDDED) + "?diskReserve=0&listen=127.0.0.1:" + port));
        port = server.listeningOn().getPort();
    }

    void crashServer() {
        server.crash();
    }

    void restartServer() {
        crashServer();
        startServer();
    }

    @AfterEach
    void closeAll() throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
        server.close();
    }

    <T extends AutoCloseable> T own(T resource) {
        opened.push(resource);
        return resource;
    }

    String url(Transport transport) {
        return transport == Transport.EMBEDDED
                ? "waybill:file:" + directory.resolve("queues")
                : "waybill://127.0.0.1:" + port;
    }

    WaybillConnectionFactory factory(Transport transport) {
        return own(new WaybillConnectionFactory(url(transport)));
    }

    /** Runs a Boot application as its main method would. */
    ConfigurableApplicationContext run(Class<?> beans, String... properties) {
        return own(new SpringApplicationBuilder(Defaults.class, beans)
                .registerShutdownHook(false)
                .run(Stream.of(properties).map(property -> "--" + property).toArray(String[]::new)));
    }

    String at(Transport transport) {
        return "waybill.url=" + url(transport);
    }

    void send(String queue, int count) {
        try (var factory = new WaybillConnectionFactory(url(Transport.EMBEDDED));
                JMSContext jms = factory.createContext(JMSContext.SESSION_TRANSACTED)) {
            for (int number = 0; number < count; number++) {
                jms.createProducer().send(jms.createQueue(queue), String.valueOf(number));
            }
            jms.commit();
        }
    }

    List<Message> drain(String queue) {
        List<Message> messages = new ArrayList<>();
        try (var factory = new WaybillConnectionFactory(url(Transport.EMBEDDED));
                JMSContext jms = factory.createContext(JMSContext.DUPS_OK_ACKNOWLEDGE)) {
            JMSConsumer consumer = jms.createConsumer(jms.createQueue(queue));
            for (Message next = consumer.receiveNoWait(); next != null; next = consumer.receiveNoWait()) {
                messages.add(next);
            }
        }
        return messages;
    }

    List<String> bodies(String queue) throws JMSException {
        List<String> bodies = new ArrayList<>();
        for (Message message : drain(queue)) {
            bodies.add(message.getBody(String.class));
        }
        return bodies;
    }

    long depth(String queue) throws JMSException {
        try (var factory = new WaybillConnectionFactory(url(Transport.EMBEDDED));
                Admin admin = factory.admin()) {
            return admin.listQueues().stream()
                    .filter(info -> info.name().equals(queue))
                    .mapToLong(info -> info.messages())
                    .sum();
        }
    }

    static void until(Callable<Boolean> condition) {
        await().atMost(PATIENCE).pollInterval(Duration.ofMillis(10)).until(condition);
    }
}
