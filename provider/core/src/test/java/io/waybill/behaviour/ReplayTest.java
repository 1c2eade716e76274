package io.waybill.behaviour;

import static io.waybill.admin.ProgressListener.NONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.waybill.Admin;
import io.waybill.MessageClass;
import io.waybill.Msmq;
import io.waybill.QueueSettings;
import io.waybill.admin.DeadLetterGroup;
import io.waybill.admin.QueueStatus;
import io.waybill.admin.Selection;
import io.waybill.admin.Stall;
import io.waybill.admin.Tally;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;

class ReplayTest extends Behaviour {
    private static final Selection DEAD = Selection.of(Msmq.SYSTEM_DEADLETTER);
    private static final Selection DEAD_XACT = Selection.of(Msmq.SYSTEM_DEADXACT);

    /** Leaves the messages "0", "1" and so on in the transactional dead-letter queue. */
    private void kill(int count) throws JMSException {
        try (Session sending = transacted()) {
            for (String text : numbers(count)) {
                message(text)
                        .with("n", Integer.valueOf(text))
                        .journal(Msmq.DEADLETTER)
                        .sendIn(sending, "orders");
            }
            sending.commit();
        }
        admin().purgeQueue("orders");
    }

    @Everywhere(restarts = true)
    void aReplayedMessageHasItsBodyAndRequestsButNoTimer() throws Exception {
        String large = "x".repeat(3 << 20);
        Message rejected = message(large)
                .with("region", "north")
                .priority(7)
                .acknowledge(Msmq.ACK_FULL_RECEIVE)
                .sendTo("orders");
        rejectNext("orders", "Out of tea.");
        message("expired")
                .timeToLive(10)
                .with(Msmq.TIME_TO_REACH_QUEUE, 5L)
                .journal(Msmq.DEADLETTER)
                .sendTo("orders");
        advance(20);
        drain(Draft.ACKS);

        assertThat(admin().replay(DEAD).messages()).isEqualTo(2);
        crash();
        advance(1_000_000);

        assertNoDeadLetters();
        rejectNext("orders", "Still none.");
        assertThat(classOf(only(Draft.ACKS))).isEqualTo(MessageClass.NACK_RECEIVE_REJECTED);
        admin().replay(DEAD);
        List<Message> replayed = drain("orders");
        assertThat(texts(replayed)).containsExactly(large, "expired");
        assertThat(classes(replayed)).containsOnly(MessageClass.NORMAL);
        assertThat(replayed.get(0).getJMSMessageID()).isEqualTo(rejected.getJMSMessageID());
        assertThat(properties(replayed, "region")).containsExactly("north", null);
        assertThat(replayed.get(1).getJMSExpiration()).isZero();
        assertThat(classOf(only(Draft.ACKS))).isEqualTo(MessageClass.ACK_RECEIVE);
    }

    @Everywhere(restarts = true)
    void aCrashDuringAReplayLeavesEachMessageInExactlyOneQueue() throws Exception {
        kill(2_000);
        Admin admin = admin();
        CountDownLatch begun = new CountDownLatch(3);
        Future<Tally> replay = inBackground(
                () -> admin.replay(DEAD_XACT.withPerSecond(200), null, (examined, total) -> begun.countDown()));
        await(begun);
        crash();
        assertThatThrownBy(() -> result(replay)).hasCauseInstanceOf(JMSException.class);

        long moved = depth("orders");
        assertThat(moved).isBetween(60L, 1_999L);
        assertThat(admin().auditLog())
                .last()
                .extracting("action", "messages")
                .containsExactly("replay 'SYSTEM$;DEADXACT'", moved);
        assertThat(admin().replay(DEAD_XACT).messages()).isEqualTo(2_000 - moved);
        assertThat(texts(drain("orders"))).isEqualTo(numbers(2_000));
        assertNoDeadLetters();
    }

    @Everywhere
    void aDryRunCountsWhatTheRealRunThenTakes() throws Exception {
        start("memoryLimit=1MiB");
        kill(2_500);
        Selection some = DEAD_XACT.where("n >= 100").withLimit(1_500);

        Tally foreseen = admin().replay(some.withDryRun(true));
        assertThat(foreseen.messages()).isEqualTo(1_500);
        assertThat(depth("orders")).isZero();

        assertThat(admin().replay(some)).isEqualTo(foreseen);
        assertThat(texts(drain("orders"))).isEqualTo(numbers(1_600).subList(100, 1_600));
        assertThat(admin().auditLog())
                .map(entry -> entry.action() + " " + entry.messages())
                .containsExactly("purge 'orders' 2500", "replay 'SYSTEM$;DEADXACT' where n >= 100 1500");
    }

    @Everywhere
    void aRateLimitSpreadsTheWork() throws Exception {
        kill(30);
        long startNs = System.nanoTime();
        assertThat(admin().replay(DEAD_XACT.withPerSecond(100)).messages()).isEqualTo(30);
        assertThat(Duration.ofNanos(System.nanoTime() - startNs)).isGreaterThan(Duration.ofMillis(190));
    }

    @Everywhere
    void aMessageThatDiesAgainIsNotReplayedTwice() throws Exception {
        kill(1_500);
        Admin other = factory().admin();
        Tally tally = admin().replay(
                        DEAD_XACT,
                        null,
                        (examined, total) ->
                                assertThatCode(() -> other.purgeQueue("orders")).doesNotThrowAnyException());
        assertThat(tally.messages()).isEqualTo(1_500);
        assertThat(depth(Msmq.SYSTEM_DEADXACT)).isEqualTo(1_000);
    }

    @Everywhere
    void aDeadLetterInDoubtStaysUnlessAskedFor() throws Exception {
        Session session = transacted();
        message("late").timeToLive(10).journal(Msmq.DEADLETTER).sendIn(session, "orders");
        advance(20);
        session.commit();

        Tally tally = admin().replay(DEAD_XACT);
        assertThat(tally.messages()).isZero();
        assertThat(tally.left())
                .hasSize(1)
                .allSatisfy((why, count) -> assertThat(why).contains("in doubt"));

        admin().replay(DEAD_XACT.withInDoubt(true));
        assertThat(text(only("orders"))).isEqualTo("late");
    }

    @Everywhere
    void whatItsDestinationWouldRefuseStaysAndSaysWhy() throws Exception {
        kill(5);
        next(transacted().createConsumer(queue(Msmq.SYSTEM_DEADXACT), "n = 0"));
        admin().deleteQueue("orders");
        assertThat(admin().replay(DEAD_XACT).left()).containsEntry("'orders' does not exist. Create it first.", 4L);

        admin().createQueue("orders", QueueSettings.DEFAULTS.withMaxMessages(3));
        assertThat(admin().replay(DEAD_XACT).left())
                .isEqualTo(Map.of(
                        "A consumer or a prepared branch holds it.",
                        1L,
                        "The queue 'orders' is full: its quota is 3 messages.",
                        1L));
        assertThat(depth(Msmq.SYSTEM_DEADXACT)).isEqualTo(2);
        assertThat(admin().replay(Selection.of("orders")).messages()).isZero();
        refused("MQ_ERROR_QUEUE_NOT_FOUND", () -> admin().replay(DEAD_XACT, "odrers", NONE));
        refused("MQ_ERROR_ILLEGAL_QUEUE_PATHNAME", () -> admin().replay(DEAD_XACT, "", NONE));
    }

    @Everywhere
    void aCopyGoesBackOnlyToTheQueueOrSubscriptionThatItDiedIn() throws Exception {
        message("listed").sendTo("a,b");
        rejectNext("b", "no");
        Session session = connect("shop").createSession(Session.SESSION_TRANSACTED);
        session.createDurableConsumer(topic("news.*"), "calm").close();
        MessageConsumer picky = session.createDurableConsumer(topic("news.*"), "picky");
        message("published").publishTo("news.tea");
        Msmq.reject(next(picky));
        session.commit();

        assertThat(admin().replay(DEAD).messages()).isEqualTo(2);
        assertThat(List.of(depth("a"), depth("b"), depth("SUBSCRIPTION$;shop;calm")))
                .containsOnly(1L);
        Msmq.reject(next(picky));
        session.commit();

        connect("other").createSession().createDurableConsumer(topic("news.tea"), "picky");
        assertThat(admin().replay(DEAD).left().keySet())
                .singleElement()
                .asString()
                .contains("several durable subscriptions");
        admin().replay(DEAD, "SUBSCRIPTION$;shop;picky", NONE);
        assertThat(text(next(picky))).isEqualTo("published");
    }

    @Everywhere(restarts = true)
    void aMessageThatWasPutInAnotherQueueGoesBackToThatOne() throws Exception {
        admin().createQueue("trial", QueueSettings.DEFAULTS.withJournal(true).withDeadLetterQueue("dead"));
        message("diverted").sendTo("orders");
        rejectNext("orders", "no");
        admin().replay(DEAD, "trial", NONE);
        rejectNext("trial", "no");
        rejectNext("dead", "nor here");
        crash();

        assertThat(admin().deadLetters()).map(DeadLetterGroup::destination).containsExactly("trial");
        admin().replay(DEAD);
        assertThat(text(only("trial"))).isEqualTo("diverted");
        admin().replay(Selection.of("trial;JOURNAL"));
        assertThat(List.of(depth("orders"), depth("trial"))).containsExactly(0L, 1L);
    }

    @Everywhere
    void aRejectedAcknowledgmentIsNotReplayedAsAPlainMessage() throws Exception {
        message("a").acknowledge(Msmq.ACK_FULL_REACH_QUEUE).sendTo("orders");
        rejectNext(Draft.ACKS, "no");

        assertThat(admin().replay(DEAD).left().keySet())
                .singleElement()
                .asString()
                .contains("acknowledgment");
        assertThat(List.of(depth("orders"), depth(Draft.ACKS))).containsExactly(1L, 0L);
        assertThat(admin().replay(DEAD, Draft.ACKS, NONE).messages()).isOne();
    }

    @Everywhere(restarts = true)
    void aStrayDeadLetterDoesNotHideAQueuesBacklogForEver() throws Exception {
        kill(1);
        admin().move(DEAD_XACT, "orders", NONE);
        drain("orders");
        send("orders", "waiting");
        crash();

        QueueStatus status = admin().queueDetail("orders").status();
        assertThat(status.purpose()).isEqualTo(QueueStatus.Purpose.APPLICATION);
        assertThat(status.stall().cause()).isEqualTo(Stall.Cause.NO_CONSUMER);
    }

    @Everywhere
    void anUndeliveredAcknowledgmentGoesToItsAdministrationQueueAsOne() throws Exception {
        admin().createQueue(Draft.ACKS, QueueSettings.DEFAULTS.withMaxMessages(1));
        send(Draft.ACKS, "in the way");
        Message sent = message("a").acknowledge(Msmq.ACK_NACK_RECEIVE).sendTo("orders");
        admin().purgeQueue("orders");
        drain(Draft.ACKS);

        admin().replay(DEAD);

        Message acknowledgment = only(Draft.ACKS);
        assertThat(classOf(acknowledgment)).isEqualTo(MessageClass.NACK_Q_PURGED);
        assertThat(acknowledgment.getJMSCorrelationID()).isEqualTo(sent.getJMSMessageID());
        assertThat(depth("orders")).isZero();
    }

    @Everywhere
    void aMoveKeepsTimersAndADeadLetterStaysOne() throws Exception {
        kill(1);
        message("delayed").delay(1_000).sendTo("orders");
        message("brief").timeToLive(500).sendTo("orders");
        admin().createQueue("aside");

        assertThat(admin().move(Selection.of("orders"), "aside", NONE).messages())
                .isEqualTo(2);
        admin().move(DEAD_XACT, "aside", NONE);

        assertThat(texts(browse("aside"))).containsExactly("brief", "0");
        assertThat(admin().deadLetters()).extracting("queue", "destination").containsExactly(tuple("aside", "orders"));
        advance(1_000);
        assertThat(texts(drain("aside"))).containsExactly("0", "delayed");
    }

    @Everywhere
    void aDiscardTakesOnlyTheSelectedAndTellsSendersWhoAsked() throws Exception {
        message("old").acknowledge(Msmq.ACK_NACK_RECEIVE).sendTo("orders");
        advance(2_000);
        message("new").sendTo("orders");

        assertThat(admin().discard(Selection.of("orders").withOlderThan(Duration.ofSeconds(1)), NONE)
                        .messages())
                .isOne();

        assertThat(text(only("orders"))).isEqualTo("new");
        assertThat(classOf(only(Draft.ACKS))).isEqualTo(MessageClass.NACK_Q_PURGED);
    }

    @Everywhere
    void theSummaryGroupsByCauseAndEachGroupsSelectorTakesJustIt() throws Exception {
        kill(1_200);
        send("orders", "a", "b", "c");
        rejectNext("orders", "It's ' OR TRUE");
        rejectNext("orders", "Other.");
        advance(1_000);
        rejectNext("orders", "It's ' OR TRUE");

        List<DeadLetterGroup> groups = admin().deadLetters();

        assertThat(groups)
                .extracting("destination", "messageClass", "reason", "messages")
                .containsExactly(
                        tuple("orders", MessageClass.NACK_Q_PURGED, "The queue was purged.", 1_200L),
                        tuple("orders", MessageClass.NACK_RECEIVE_REJECTED, "It's ' OR TRUE", 2L),
                        tuple("orders", MessageClass.NACK_RECEIVE_REJECTED, "Other.", 1L));
        assertThat(groups.get(1).newest()).isEqualTo(groups.get(1).oldest().plusSeconds(1));
        admin().replay(DEAD_XACT.where(groups.get(1).selector()));
        assertThat(texts(drain("orders"))).containsExactly("a", "c");
    }

    @Everywhere
    void aMoveRacingAConsumerLosesAndDoublesNothing() throws Exception {
        start("memoryLimit=1MiB");
        send("orders", numbers(4_000));
        admin().createQueue("aside");
        Session session = connect().createSession(Session.DUPS_OK_ACKNOWLEDGE);
        MessageConsumer consumer = session.createConsumer(queue("orders"));
        List<Message> all = new ArrayList<>(List.of(next(consumer)));
        Future<List<Message>> consumed = inBackground(() -> drain(consumer));

        admin().move(Selection.of("orders"), "aside", NONE);

        all.addAll(result(consumed));
        session.close();
        assertThat(depth("orders")).isZero();
        all.addAll(drain("aside"));
        assertThat(all.stream()
                        .map(message -> Integer.valueOf(text(message)))
                        .sorted()
                        .map(String::valueOf)
                        .toList())
                .isEqualTo(numbers(4_000));
    }

    @Everywhere(restarts = true)
    void retentionIsOffUntilSetAndThenTakesOnlyOldDeadLettersAndJournalCopies() throws Exception {
        admin().createQueue("orders", QueueSettings.DEFAULTS.withJournal(true).withDeadLetterQueue("dead"));
        kill(1_100);
        send("orders", "old dead", "journaled");
        rejectNext("orders", "no");
        drain("orders");
        send("dead", "alive");
        advance(Duration.ofDays(400).toMillis());
        send("orders", "new dead");
        rejectNext("orders", "no");
        assertThat(depth(Msmq.SYSTEM_DEADXACT)).isEqualTo(1_100);
        stop();

        start("deadLetterRetention=30d&journalRetention=500d");
        eventually(() -> assertThat(texts(browse("dead"))).containsExactly("alive", "new dead"));
        eventually(() -> assertThat(depth(Msmq.SYSTEM_DEADXACT)).isZero());
        assertThat(depth("orders;JOURNAL")).isOne();

        eventually(() -> {
            advance(Duration.ofDays(101).toMillis());
            assertThat(depth("orders;JOURNAL") + depth("dead")).isOne();
        });
        assertThat(text(only("dead"))).isEqualTo("alive");
    }

    @Everywhere(restarts = true)
    void anOperatorCanWorkWhileTheDiskIsFull() throws Exception {
        kill(3);
        stop();
        start("diskReserve=1000000000GiB");
        refused("MQ_ERROR_INSUFFICIENT_RESOURCES", () -> message("more").sendTo("orders"));

        assertThat(admin().statistics().store().full()).contains("diskReserve");
        assertThat(admin().replay(DEAD_XACT.withLimit(1)).messages()).isOne();
        assertThat(admin().discard(DEAD_XACT, NONE).messages()).isEqualTo(2);
    }

    @Everywhere
    void aReceiversReasonCannotPassForWordThatTheMessageGotThrough() throws Exception {
        send("orders", "rejected");
        rejectNext("orders", "Word came later from 'hq': ACK_RECEIVE. The message was received.");

        assertThat(admin().replay(DEAD_XACT).left()).isEmpty();
        assertThat(text(only("orders"))).isEqualTo("rejected");
    }
}
