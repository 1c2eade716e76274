package io.waybill.server.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.Admin;
import io.waybill.WaybillConnectionFactory;
import io.waybill.settings.WaybillUrl;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSProducer;
import jakarta.jms.Queue;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A fourth process joins three that hold a backlog. docs/cluster.md has the commands. */
@EnabledOnOs(OS.LINUX)
@EnabledIfSystemProperty(named = "cluster.suites", matches = ".*")
@Timeout(value = 2, unit = TimeUnit.HOURS)
class JoinIT {
    private static final int MESSAGES = Integer.getInteger("cluster.backlog", 100_000);
    private static final int BATCH = 1_000;
    private static final String PADDING = "x".repeat(1_024);

    @TempDir
    Path root;

    @Test
    void aFreshNodeGetsTheWholeBacklogWhileTrafficGoesOn() throws Exception {
        List<String> three = List.of("a", "b", "c");
        // Nothing fails here, and a loaded machine must not seem to.
        try (Servers servers = new Servers(root, "join", List.of("a", "b", "c", "d"), List.of("electionTimeout=10s"))) {
            for (String name : three) {
                servers.start(name, three);
            }
            servers.awaitWhole();
            fill(servers.factory());
            Traffic traffic = new Traffic(servers.factory());
            servers.start("d", List.of("d", "a"));

            try (Admin admin = servers.factory().admin()) {
                join(servers, admin, traffic);
                assertThat(admin.handOver("d")).isEqualTo("d");
            }

            assertThat(traffic.finish()).isEmpty();
            drain(servers.factory());
        }
    }

    private static void join(Servers servers, Admin admin, Traffic traffic) throws Exception {
        Servers.patiently()
                .ignoreExceptionsInstanceOf(IOException.class)
                .untilAsserted(() -> new Socket(
                                InetAddress.getLoopbackAddress(),
                                WaybillUrl.endpoint(servers.address("d")).port())
                        .close());
        long startNs = System.nanoTime();
        FutureTask<Void> joining = new FutureTask<>(() -> {
            admin.addNode("d", servers.address("d"));
            return null;
        });
        new Thread(joining).start();
        List<Duration> waits = new ArrayList<>();
        while (!joining.isDone()) {
            waits.add(traffic.awaitSend());
        }
        joining.get();
        System.out.println("Joined " + MESSAGES + " messages in " + (System.nanoTime() - startNs) / 1_000_000
                + " ms. Longest wait for a send, of " + waits.size() + ": "
                + Collections.max(waits).toMillis() + " ms");
        assertThat(waits).as("the sends that began and ended during the join").hasSizeGreaterThan(1);
    }

    private static void fill(WaybillConnectionFactory factory) {
        try (JMSContext jms = factory.createContext(JMSContext.SESSION_TRANSACTED)) {
            Queue backlog = jms.createQueue("backlog");
            JMSProducer producer = jms.createProducer();
            for (int i = 1; i <= MESSAGES; i++) {
                producer.send(backlog, i + PADDING);
                if (i % BATCH == 0 || i == MESSAGES) {
                    jms.commit();
                }
            }
        }
    }

    private static void drain(WaybillConnectionFactory factory) {
        try (JMSContext jms = factory.createContext(JMSContext.SESSION_TRANSACTED)) {
            JMSConsumer consumer = jms.createConsumer(jms.createQueue("backlog"));
            for (int i = 1; i <= MESSAGES; i++) {
                assertThat(consumer.receiveBody(String.class, 60_000)).isEqualTo(i + PADDING);
                if (i % BATCH == 0) {
                    jms.commit();
                }
            }
            assertThat(consumer.receiveNoWait()).isNull();
        }
    }
}
