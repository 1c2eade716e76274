package io.waybill.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.Admin;
import io.waybill.WaybillConnectionFactory;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Gives a test three nodes that have not started, and a client of theirs. */
@Execution(ExecutionMode.CONCURRENT)
@Timeout(300)
abstract class GroupFixture {
    static final long PATIENCE_MS = 60_000;

    /** Only the test changes the leader. */
    static final String STEADY = "electionTimeout=10s";

    @TempDir
    Path root;

    LocalGroup group;
    private WaybillConnectionFactory shared;
    private final List<WaybillConnectionFactory> factories = new ArrayList<>();

    @BeforeEach
    final void makeGroup() {
        group = new LocalGroup(root, "a", "b", "c").with(STEADY);
    }

    @AfterEach
    final void stopGroup() {
        factories.forEach(WaybillConnectionFactory::close);
        group.close();
    }

    final WaybillConnectionFactory factory(String url) {
        WaybillConnectionFactory factory = new WaybillConnectionFactory(url
                + (url.startsWith("waybill://") && !url.contains("?")
                        ? "?connectTimeout=60s&reconnectTimeout=60s"
                        : ""));
        factories.add(factory);
        return factory;
    }

    final WaybillConnectionFactory factory() {
        shared = shared == null ? factory(group.url()) : shared;
        return shared;
    }

    final Admin admin() throws JMSException {
        return factory().admin();
    }

    static void send(WaybillConnectionFactory to, String queue, List<String> texts) {
        try (JMSContext jms = to.createContext(JMSContext.SESSION_TRANSACTED)) {
            texts.forEach(text -> jms.createProducer().send(jms.createQueue(queue), text));
            jms.commit();
        }
    }

    final void send(String queue, String... texts) {
        send(factory(), queue, List.of(texts));
    }

    static List<String> drain(WaybillConnectionFactory from, String queue) throws JMSException {
        try (JMSContext jms = from.createContext(JMSContext.SESSION_TRANSACTED)) {
            JMSConsumer consumer = jms.createConsumer(jms.createQueue(queue));
            List<String> texts = new ArrayList<>();
            for (Message next; (next = consumer.receiveNoWait()) != null; ) {
                texts.add(next.getBody(String.class));
            }
            jms.commit();
            return texts;
        }
    }

    final List<String> drain(String queue) throws JMSException {
        return drain(factory(), queue);
    }

    /** Returns when the node that is asked leads. */
    final void handOver(String node) throws JMSException {
        try (Admin admin = admin()) {
            assertThat(admin.handOver(node)).isEqualTo(node);
        }
    }

    static List<String> texts(int count, int length) {
        return IntStream.range(0, count).mapToObj(i -> i + "x".repeat(length)).toList();
    }
}
