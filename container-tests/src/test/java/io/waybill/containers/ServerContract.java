package io.waybill.containers;

import static io.waybill.containers.Programs.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.Msmq;
import io.waybill.protocol.Request;
import jakarta.jms.Message;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What must hold in every server, with the same adapter and the same two applications. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Timeout(value = 6, unit = TimeUnit.MINUTES)
abstract class ServerContract {
    static final int DISRUPTIVE = Order.DEFAULT + 1;

    Waybill waybill;
    Postgres database;
    Server server;

    abstract Server unpack() throws IOException;

    /** Waybill is down throughout, so that every test shows that the beans started by themselves afterwards. */
    @BeforeAll
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void deployWhileWaybillIsDown(@TempDir Path directory) throws Exception {
        waybill = new Waybill(directory);
        waybill.crash();
        database = new Postgres();
        server = unpack();
        server.programs.environment.putAll(Map.of(
                "WAYBILL_URL",
                waybill.proxy.url() + "?reconnectTimeout=10m",
                "WAYBILL_USER",
                "shop",
                "WAYBILL_PASSWORD",
                "shop-secret",
                "WILDFLY_NODE",
                "shop-1",
                "DATABASE_PORT",
                String.valueOf(database.port)));
        server.install();
        awaitApplications();
        waybill.start();
    }

    @AfterAll
    void stop() throws Exception {
        for (AutoCloseable part : new AutoCloseable[] {server, database, waybill}) {
            if (part != null) {
                part.close();
            }
        }
    }

    private void awaitApplications() {
        server.awaitAnswer("/probe/do/ready", "done");
        server.awaitAnswer("/orders/new", "Give the parameter");
    }

    String probe(String request) throws IOException, InterruptedException {
        return server.post("/probe/do/" + request);
    }

    @Test
    void theExampleShipsAnOrderAndGetsBackOneThatKeepsFailing() throws Exception {
        server.post("/orders/new?item=unicorn");
        server.post("/orders/new?item=anvil");

        assertThat(waybill.take("orders.dead", 1)).containsExactly("unicorn");
        assertThat(waybill.take("shipments", 1)).containsExactly("shipped anvil");
    }

    @ParameterizedTest
    @ValueSource(strings = {"jms/waybill", "java:app/defined", "java:app/local"})
    void sendsAndReceivesFollowTheTransaction(String factory) throws Exception {
        assertThat(probe("send?text=undone&then=rollback&factory=" + factory)).isEqualTo("done");
        assertThat(probe("send?text=first&then=commit&factory=" + factory)).isEqualTo("done");
        assertThat(probe("send?text=second&factory=" + factory)).isEqualTo("done");

        assertThat(probe("receive?then=rollback&factory=" + factory)).isEqualTo("first #1");
        assertThat(probe("receive?then=commit&factory=" + factory)).isEqualTo("first #2");
        assertThat(probe("receive?factory=" + factory)).isEqualTo("second #1");
        await().until(() -> waybill.info("sent").orElseThrow().messages() == 0);
    }

    @Test
    void aFactoryWithoutTransactionsStandsOutsideThem() throws Exception {
        assertThat(probe("send?text=kept&then=rollback&factory=java:app/untransacted"))
                .isEqualTo("done");

        assertThat(waybill.take("sent", 1)).containsExactly("kept");
    }

    @Test
    void eachSessionOfAKeptConnectionJoinsItsOwnTransaction() throws Exception {
        assertThat(probe("keep-connection")).isEqualTo("done");

        assertThat(waybill.take("sent", 2)).containsExactly("commit", "commit");
    }

    @Test
    void aContextKeptAcrossUserTransactionsFollowsThem() throws Exception {
        assertThat(probe("keep-context")).isEqualTo("done");

        assertThat(waybill.take("sent", 4)).containsExactly("before", "commit", "commit", "after");
    }

    @Test
    void aSendAfterItsTransactionTimedOutNeverAppears() throws Exception {
        assertThat(probe("send-late")).contains("Exception");
        assertThat(probe("send?text=next&then=commit")).isEqualTo("done");

        assertThat(waybill.take("sent", 1)).containsExactly("next");
    }

    @Test
    void theUserIsTheAdaptersTheContainersOrTheApplications() throws Exception {
        Map<String, String> users = Map.of(
                "",
                "shop",
                "&factory=jms/auditor",
                "auditor",
                "&factory=java:app/defined&user=auditor&password=audit-secret",
                "auditor");
        for (Map.Entry<String, String> expected : users.entrySet()) {
            assertThat(probe("send?text=signed" + expected.getKey())).isEqualTo("done");
            assertThat(waybill.next("sent").getStringProperty("JMSXUserID"))
                    .as(expected.getKey())
                    .isEqualTo(expected.getValue());
        }
    }

    @Test
    void anApplicationDeadLetterQueueIsAcceptedInATransactionAndRefusedOutsideOne() throws Exception {
        assertThat(probe("send?text=refused&deadLetters=sent.dead")).contains("MQ_ERROR_INVALID_PARAMETER");
        assertThat(probe("send?text=expires&deadLetters=sent.dead&then=commit")).isEqualTo("done");

        assertThat(waybill.take("sent.dead", 1)).containsExactly("expires");
    }

    @Test
    void aBeanRepliesToATemporaryQueue() throws Exception {
        assertThat(probe("ask")).isEqualTo("question #1");
    }

    @Test
    void aRollbackUndoesTheBeansSendAndRedelivers() throws Exception {
        waybill.send("in", "roll back once");

        assertThat(waybill.take("out", 1)).containsExactly("roll back once #2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"throw", "roll back"})
    void aPoisonMessageIsDeadLetteredWhileGoodOnesFlow(String poison) throws Exception {
        waybill.send("in", poison, "good");

        Message dead = waybill.next("in.dead");
        assertThat(dead.getBody(String.class)).isEqualTo(poison);
        assertThat(dead.getStringProperty(Msmq.REASON)).contains("3");
        assertThat(dead.getStringProperty(Msmq.DESTINATION_QUEUE)).isEqualTo("in");
        assertThat(waybill.take("out", 1)).containsExactly("good #1");
    }

    @Test
    void aBeanWorksOnAsManyMessagesAtOnceAsItHasSessions() throws Exception {
        waybill.send("in", "meet", "meet", "meet", "meet");

        assertThat(waybill.take("out", 4)).containsOnly("meet #1").hasSize(4);
    }

    @Test
    void everyKindOfSubscriberGetsAPublicationAgainAfterFailing() throws Exception {
        for (String name : List.of("shared", "durable", "untransacted")) {
            await().until(() -> probe("publish?text=ping").equals("done")
                    && waybill.info(name + ".ready").isPresent());
        }

        assertThat(probe("publish?text=42&then=commit")).isEqualTo("done");

        assertThat(waybill.take("heard", 3))
                .containsExactlyInAnyOrder("shared 42 #2", "durable 42 #2", "untransacted 42 #2");
    }

    @Test
    @Order(DISRUPTIVE)
    void aBeanAndAPoolCarryOnWhenWaybillRestartsUnderThem() throws Exception {
        String[] texts = IntStream.range(0, 300).mapToObj(String::valueOf).toArray(String[]::new);
        CountDownLatch midway = new CountDownLatch(50);
        waybill.proxy.loseRequest(request -> {
            if (request instanceof Request.XaCommit) {
                midway.countDown();
            }
            if (midway.getCount() == 0) {
                waybill.proxy.shut();
            }
            return midway.getCount() == 0;
        });
        waybill.send("in", texts);
        midway.await();

        waybill.crash();
        waybill.start();

        assertThat(waybill.take("out", texts.length))
                .map(text -> text.replaceAll(" #.*", ""))
                .containsExactlyInAnyOrder(texts);
        await().until(() -> waybill.info("in").orElseThrow().messages() == 0);
        assertThat(probe("send?text=again&then=commit")).isEqualTo("done");
        assertThat(waybill.take("sent", 1)).containsExactly("again");
    }

    @Test
    @Order(DISRUPTIVE)
    void aBeansTransactionKilledAfterTheDecisionCommitsOnBothSides() throws Exception {
        killAt(Request.XaCommit.class, false, () -> waybill.send("in", "record delivery"));
        assertThat(waybill.take("out", 0)).isEmpty();

        restartAndAwaitRecovery();

        assertThat(database.entries()).containsOnlyOnce("record delivery");
        assertThat(waybill.take("out", 1)).containsExactly("record delivery #1");
        assertThat(waybill.info("in").orElseThrow().messages()).isZero();
    }

    @Test
    @Order(DISRUPTIVE)
    void aSendKilledAfterTheDecisionCommitsOnBothSides() throws Exception {
        killAt(Request.XaCommit.class, false, () -> probe("send?text=record+send&then=commit"));
        assertThat(waybill.take("sent", 0)).isEmpty();

        restartAndAwaitRecovery();

        assertThat(database.entries()).containsOnlyOnce("record send");
        assertThat(waybill.take("sent", 1)).containsExactly("record send");
    }

    @Test
    @Order(DISRUPTIVE)
    void aBeansTransactionKilledBeforeTheDecisionRollsBackAndIsDoneOnce() throws Exception {
        killAt(Request.XaPrepare.class, true, () -> waybill.send("in", "record undecided"));

        restartAndAwaitRecovery();

        assertThat(waybill.take("out", 1)).containsExactly("record undecided #2");
        await().untilAsserted(() -> assertThat(database.entries()).containsOnlyOnce("record undecided"));
    }

    interface Trigger {
        void pull() throws IOException, InterruptedException;
    }

    /** Kills the server as it sends that request. Waybill is left with a prepared branch, unless it gets a commit. */
    void killAt(Class<? extends Request> kind, boolean delivered, Trigger trigger) throws Exception {
        boolean committed = delivered && kind == Request.XaCommit.class;
        CompletableFuture<Void> seen = new CompletableFuture<>();
        waybill.proxy.loseRequest(request -> {
            // A connection that returns late from an earlier test's outage repeats its one-phase commit.
            boolean onePhase = request instanceof Request.XaCommit commit && commit.onePhase();
            if (seen.isDone() || !kind.isInstance(request) || onePhase) {
                return false;
            }
            if (delivered) {
                // A kill now could cut the connection before the request had passed.
                waybill.proxy.muteServer();
            } else {
                server.kill();
            }
            seen.complete(null);
            return !delivered;
        });
        CompletableFuture<Void> killed = seen.thenRunAsync(() -> {
            await().until(() -> (waybill.inDoubt().length == 0) == committed);
            server.kill();
        });
        try {
            trigger.pull();
        } catch (IOException cutOff) {
            // The server died before it could answer.
        }
        killed.get(1, TimeUnit.MINUTES);
    }

    void restartAndAwaitRecovery() throws Exception {
        server.start();
        awaitApplications();
        await().untilAsserted(() -> {
            assertThat(waybill.inDoubt()).as("Waybill's prepared branches").isEmpty();
            assertThat(database.inDoubt())
                    .as("the database's prepared transactions")
                    .isEmpty();
        });
    }

    @Test
    @Order(DISRUPTIVE + 1)
    void undeployingWithADeliveryStrandedByAnOutageEndsAndLeavesNoThread() throws Exception {
        await().until(() -> waybill.info("in").orElseThrow().consumers() == 4);
        assertThat(server.threadNames()).anyMatch(name -> name.startsWith("waybill-client"));
        CountDownLatch stranded = new CountDownLatch(1);
        waybill.proxy.loseRequest(request -> {
            if (request instanceof Request.XaStart) {
                waybill.proxy.shut();
                stranded.countDown();
            }
            return stranded.getCount() == 0;
        });
        waybill.send("in", "stranded");
        stranded.await();

        server.undeployApplications();
        server.undeployAdapter();

        await().untilAsserted(() -> assertThat(server.threadNames())
                .noneMatch(name -> name.startsWith("waybill") || name.contains("globalEventExecutor")));
        assertThat(Files.readString(server.log, StandardCharsets.ISO_8859_1)).doesNotContain("shop-secret");
    }
}
