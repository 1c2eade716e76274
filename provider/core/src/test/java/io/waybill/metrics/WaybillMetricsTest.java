package io.waybill.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.waybill.Admin;
import io.waybill.Msmq;
import io.waybill.WaybillConnectionFactory;
import io.waybill.admin.ClusterInfo;
import io.waybill.settings.Settings;
import jakarta.jms.JMSContext;
import jakarta.jms.XAJMSContext;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WaybillMetricsTest {
    private static final Duration PATIENT = Duration.ofSeconds(60);
    private final MeterRegistry registry = new SimpleMeterRegistry();
    private final WaybillConnectionFactory factory = new WaybillConnectionFactory("waybill:mem:" + UUID.randomUUID());
    private WaybillMetrics metrics;

    @AfterEach
    void close() {
        if (metrics != null) {
            metrics.close();
        }
        factory.close();
    }

    @Test
    void acknowledgmentsAndDeadLettersAreCountedByClass() throws Exception {
        bind(new WaybillMetrics(factory, Tags.of("manager", "east")));
        try (JMSContext context = factory.createContext();
                Admin admin = factory.admin()) {
            admin.createQueue("acks");
            context.createProducer()
                    .setProperty(Msmq.ADMIN_QUEUE, "acks")
                    .setProperty(Msmq.ACKNOWLEDGE, Msmq.ACK_FULL_RECEIVE)
                    .setProperty(Msmq.JOURNAL, Msmq.DEADLETTER)
                    .send(context.createQueue("orders"), "one")
                    .send(context.createQueue("orders"), "two");
            expect(2, "waybill.queue.depth", "queue", "orders", "manager", "east");
            expect(1, "waybill.queue.stalled", "queue", "orders");
            admin.purgeQueue("orders");
        }
        expect(2, "waybill.dead.letters", "class", "NACK_Q_PURGED");
        expect(2, "waybill.acknowledgments", "class", "NACK_Q_PURGED");
        expect(0, "waybill.acknowledgments", "class", "ACK_RECEIVE");
        expect(2, "waybill.queue.traffic", "queue", "orders", "event", "removed");
    }

    @Test
    void aPreparedBranchShowsItsAge() throws Exception {
        bind(new WaybillMetrics(factory));
        try (XAJMSContext context = factory.createXAContext()) {
            Xid xid = new PlainXid(1, new byte[] {1}, new byte[] {2});
            context.getXAResource().start(xid, XAResource.TMNOFLAGS);
            context.createProducer().send(context.createQueue("orders"), "one");
            context.getXAResource().end(xid, XAResource.TMSUCCESS);
            context.getXAResource().prepare(xid);
        }
        expect(1, "waybill.branches.prepared");
        await().atMost(PATIENT).until(() -> fresh("waybill.branches.oldest") > 0);
    }

    @Test
    void aLinkThatIsDownShowsWhatWaitsForIt() throws Exception {
        factory.setProperty("name", "east");
        bind(new WaybillMetrics(factory));
        try (JMSContext context = factory.createContext();
                Admin admin = factory.admin()) {
            admin.links().setPeer("west", Map.of("password", "secret"));
            context.createProducer().send(context.createQueue("west\\orders"), "one");
        }
        expect(1, "waybill.link.outgoing", "peer", "west");
        expect(0, "waybill.link.up", "peer", "west");
    }

    @Test
    void aReplicatedGroupShowsItsNodesByRole() {
        ClusterInfo group = new ClusterInfo(
                7,
                List.of(
                        new ClusterInfo.Node("a", "a:1", ClusterInfo.Role.LEADER, 0, 0),
                        new ClusterInfo.Node("b", "b:1", ClusterInfo.Role.UNREACHABLE, 40, 2_500)));
        new Meters(registry, Tags.empty())
                .show(Samples.of(new Reading(null, List.of(), null, List.of(), group), Map.of()), false);
        assertThat(value("waybill.cluster.nodes", "role", "unreachable")).isEqualTo(1);
        assertThat(value("waybill.cluster.behind", "node", "b")).isEqualTo(40);
        assertThat(value("waybill.cluster.silence", "node", "b")).isEqualTo(2.5);
    }

    @Test
    void onlyTheDeepestQueuesHaveMetersAndADeletedOneLosesThem() throws Exception {
        bind(new WaybillMetrics(factory));
        try (JMSContext context = factory.createContext();
                Admin admin = factory.admin()) {
            for (int i = 0; i < 300; i++) {
                admin.createQueue("q" + i);
            }
            context.createProducer().send(context.createQueue("zz"), "one");
            expect(1, "waybill.queue.depth", "queue", "zz");
            expect(admin.listQueues().size() - 200, "waybill.queues.omitted");
            assertThat(registry.find("waybill.queue.depth").gauges()).hasSize(200);
            admin.deleteQueue("zz");
        }
        expect(Double.NaN, "waybill.queue.traffic", "queue", "zz");
    }

    @Test
    void aLimitedUserGetsTheMetersOfTheQueuesThatItCanList() {
        Map.of("user.ann.password", "pw", "user.ann.roles", "r", "role.r.administer", "orders")
                .forEach(factory::setProperty);
        Map.of("queue.orders.journal", "false", "queue.pay.journal", "false", "user", "ann", "password", "pw")
                .forEach(factory::setProperty);
        bind(new WaybillMetrics(factory));
        expect(0, "waybill.queue.depth", "queue", "orders");
        expect(Double.NaN, "waybill.queue.depth", "queue", "pay");
        expect(Double.NaN, "waybill.connections");
    }

    @Test
    void aServerThatNeverAnswersIsDownAndHoldsUpNobody() throws Exception {
        try (ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
                WaybillConnectionFactory remote = new WaybillConnectionFactory(
                        "waybill://127.0.0.1:" + silent.getLocalPort() + "?connectTimeout=1h")) {
            Monitor monitor = new Monitor(remote::admin, Duration.ofMillis(50));
            bind(new WaybillMetrics(monitor, Settings.DEFAULTS, Tags.empty()));
            assertThat(monitor.refresh().failure()).contains("not answered within 50 ms");
            assertThat(value("waybill.up")).isZero();
            metrics.close();
            assertThat(registry.getMeters()).isEmpty();
        }
    }

    @Test
    void throughARestartGaugesAreAbsentAndCountersDoNotFall() throws Exception {
        AtomicBoolean down = new AtomicBoolean();
        Callable<Admin> connector = () -> {
            if (down.get()) {
                throw new IllegalStateException("down");
            }
            return factory.admin();
        };
        bind(new WaybillMetrics(new Monitor(connector, PATIENT), Settings.DEFAULTS, Tags.empty()));
        send(3);
        expect(3, "waybill.traffic", "event", "arrived");
        down.set(true);
        factory.close();
        expect(0, "waybill.up");
        expect(Double.NaN, "waybill.depth");
        expect(3, "waybill.traffic", "event", "arrived");
        down.set(false);
        send(1);
        expect(4, "waybill.traffic", "event", "arrived");
        expect(1, "waybill.depth");
    }

    @SuppressWarnings("ArrayRecordComponent")
    private record PlainXid(int getFormatId, byte[] getGlobalTransactionId, byte[] getBranchQualifier) implements Xid {}

    private void send(int messages) {
        try (JMSContext context = factory.createContext()) {
            for (int i = 0; i < messages; i++) {
                context.createProducer().send(context.createQueue("orders"), "body");
            }
        }
    }

    private void bind(WaybillMetrics binder) {
        metrics = binder;
        metrics.bindTo(registry);
    }

    private void expect(double expected, String name, String... tags) {
        await().atMost(PATIENT)
                .pollDelay(Duration.ZERO)
                .untilAsserted(() -> assertThat((Double) fresh(name, tags)).isEqualTo((Double) expected));
    }

    private double fresh(String name, String... tags) {
        metrics.refresh();
        return value(name, tags);
    }

    /** Returns NaN for a meter that is absent. */
    private double value(String name, String... tags) {
        Meter meter = registry.find(name).tags(tags).meter();
        return meter == null ? Double.NaN : meter.measure().iterator().next().getValue();
    }
}
