package io.waybill.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waybill.Admin;
import io.waybill.QueueSettings;
import io.waybill.WaybillConnectionFactory;
import io.waybill.store.h2.Replica;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.TextMessage;
import jakarta.jms.XASession;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import org.junit.jupiter.api.Test;

class FailoverTest extends GroupFixture {
    @Test
    void allThatTheLeaderConfirmedOutlivesIt() throws Exception {
        AtomicLong nowMs = new AtomicLong(System.currentTimeMillis());
        group.with(() -> Instant.ofEpochMilli(nowMs.get())).start();
        admin().createQueue("orders", QueueSettings.DEFAULTS.withMaxMessages(77));
        JMSContext jms = factory().createContext();
        jms.createSharedDurableConsumer(jms.createTopic("prices"), "audit").close();
        jms.createProducer().setDeliveryDelay(60_000).send(jms.createQueue("later"), "delayed");
        String large = "L".repeat(3 << 20);
        jms.createProducer().send(jms.createQueue("orders"), large);
        // Its record is longer than any one entry of Raft's.
        List<String> prepared = texts(3_000, 1);
        XASession xa = factory().createXAConnection().createXASession();
        xa.getXAResource().start(new Branch(1), XAResource.TMNOFLAGS);
        MessageProducer producer = xa.createProducer(xa.createQueue("payments"));
        for (String text : prepared) {
            TextMessage message = xa.createTextMessage(text);
            message.setStringProperty("padding", "p".repeat(1_000));
            producer.send(message);
        }
        xa.getXAResource().end(new Branch(1), XAResource.TMSUCCESS);
        xa.getXAResource().prepare(new Branch(1));

        group.stop(group.leader());

        jms.createProducer().send(jms.createTopic("prices"), "through the same connection");
        assertThat(jms.createSharedDurableConsumer(jms.createTopic("prices"), "audit")
                        .receiveBody(String.class, PATIENCE_MS))
                .isEqualTo("through the same connection");
        assertThat(admin().queue("orders").settings().maxMessages()).isEqualTo(77);
        assertThat(drain("orders").equals(List.of(large)))
                .as("the large body is whole")
                .isTrue();
        assertThat(xa.getXAResource().recover(XAResource.TMSTARTRSCAN)).hasSize(1);
        xa.getXAResource().commit(new Branch(1), false);
        assertThat(drain("payments")).isEqualTo(prepared);
        assertThat(drain("later")).isEmpty();
        nowMs.addAndGet(60_000);
        assertThat(jms.createConsumer(jms.createQueue("later")).receiveBody(String.class, PATIENCE_MS))
                .isEqualTo("delayed");
    }

    @Test
    void aSenderSeesNothingOfARollingRestart() throws Exception {
        group.start();
        AtomicBoolean sending = new AtomicBoolean(true);
        AtomicInteger sent = new AtomicInteger();
        JMSContext jms = factory().createContext();
        CompletableFuture<Void> sender = CompletableFuture.runAsync(
                () -> {
                    Queue orders = jms.createQueue("orders");
                    while (sending.get()) {
                        jms.createProducer().send(orders, String.valueOf(sent.get()));
                        sent.incrementAndGet();
                    }
                },
                work -> Threads.daemon("sender", work).start());

        for (int i = 0; i < 2; i++) {
            int before = sent.get();
            LocalGroup.patiently().until(() -> sent.get() > before + 20 || sender.isDone());
            String leader = group.leader();
            group.stop(leader);
            group.start(leader);
            LocalGroup.patiently().until(() -> group.node(leader).describe().startsWith("It follows"));
        }
        sending.set(false);
        sender.get();

        assertThat(drain("orders")).isEqualTo(texts(sent.get(), 0));
    }

    @Test
    void linksInBothDirectionsFollowTheLeaderAndCarryEachMessageOnce() throws Exception {
        group.with(STEADY + "&name=hq").start();
        int port = Ports.free();
        WaybillConnectionFactory shop =
                factory("waybill:mem:" + UUID.randomUUID() + "?name=shop&peer.hq.url=" + group.url());
        WaybillConnectionFactory depot = factory("waybill:mem:" + UUID.randomUUID() + "?name=depot&listen=" + port);
        depot.admin().links().setPeer("hq", Map.of());
        admin().links().setPeer("shop", Map.of());
        admin().links().setPeer("depot", Map.of("url", "waybill://127.0.0.1:" + port));
        admin().createQueue("sales");
        depot.admin().createQueue("picks");
        List<String> all = texts(600, 100);

        for (int round = 0; round < 3; round++) {
            List<String> part = all.subList(200 * round, 200 * (round + 1));
            send(shop, "queue://hq/sales", part);
            send(factory(), "queue://depot/picks", part);
            group.node(group.leader()).handOver();
        }

        Admin here = admin();
        Admin there = depot.admin();
        LocalGroup.patiently()
                .until(() -> here.queue("sales").messages() >= 600
                        && there.queue("picks").messages() >= 600);
        assertThat(drain("sales")).isEqualTo(all);
        assertThat(drain(depot, "picks")).isEqualTo(all);
    }

    @Test
    void aLeaderWithoutAMajorityConfirmsNothingAndSendsItsClientsAway() throws Exception {
        group.with("electionTimeout=2s").start();
        send("orders", "before");
        String leader = group.leader();
        JMSContext jms =
                factory(group.url(List.of(leader)) + "?reconnect=false").createContext();
        List<String> followers = group.followers();

        followers.forEach(group::crash);

        assertThatThrownBy(() -> jms.createProducer().send(jms.createQueue("orders"), "alone"))
                .isInstanceOf(JMSRuntimeException.class);
        assertThatThrownBy(() ->
                        factory(group.url(List.of(leader)) + "?reconnect=false").createConnection())
                .hasMessageContaining("The node '" + leader + "' does not serve clients now");
        group.start(followers.get(0));
        assertThat(drain("orders")).isIn(List.of("before"), List.of("before", "alone"));
    }

    @Test
    void aLeaderThatCannotProveItsPlaceLetsNobodyInAndDeniesNoBranch() throws Exception {
        group.start();
        XAResource resource = factory().createXAConnection().createXASession().getXAResource();
        String leader = group.leader();
        List<String> followers = group.followers();
        followers.forEach(group::crash);
        FutureTask<Void> rollback = new FutureTask<>(() -> {
            resource.rollback(new Branch(1));
            return null;
        });
        Threads.daemon("rollback", rollback).start();

        assertThatThrownBy(() -> factory(group.url(List.of(leader)) + "?reconnect=false&connectTimeout=1s")
                        .createConnection())
                .hasMessageContaining("Cannot connect");
        assertThat(rollback).isNotDone();
        group.start(followers.get(0));
        assertThatThrownBy(rollback::get).cause().hasFieldOrPropertyWithValue("errorCode", XAException.XAER_NOTA);
    }

    @Test
    void followersDeleteTheBodiesThatTheLeaderDeletesAndKeepThoseOfOpenTransactions() throws Exception {
        group.start();
        String body = "b".repeat(2 << 20);
        JMSContext open = factory().createContext(JMSContext.SESSION_TRANSACTED);
        open.createProducer().send(open.createQueue("kept"), body);
        for (int i = 0; i < 30; i++) {
            send("passing", body);
            assertThat(drain("passing")).hasSize(1);
        }
        open.commit();

        for (String follower : group.followers()) {
            Path h2 = group.directory(follower).resolve(Replica.H2_FILE);
            LocalGroup.patiently()
                    .alias("of 60 MB of bodies, 2 are left")
                    .until(() -> Files.size(h2) > 2 << 20 && Files.size(h2) < 30 << 20);
        }
        handOver("b");
        assertThat(drain("kept").equals(List.of(body))).as("the body is whole").isTrue();
    }
}
