package io.waybill.behaviour;

import static io.waybill.MessageClass.NACK_NOT_TRANSACTIONAL_Q;
import static io.waybill.MessageClass.NACK_Q_DELETED;
import static io.waybill.MessageClass.NACK_Q_PURGED;
import static io.waybill.MessageClass.NACK_RECEIVE_REJECTED;
import static io.waybill.MessageClass.NACK_RECEIVE_TIMEOUT;
import static io.waybill.MessageClass.NORMAL;
import static io.waybill.Msmq.SYSTEM_DEADLETTER;
import static io.waybill.Msmq.SYSTEM_DEADXACT;
import static io.waybill.behaviour.Draft.ACKS;
import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.Msmq;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.util.List;

/** Which failures leave a dead letter, where, and what it holds. */
class DeadLettersTest extends Behaviour {
    /** Sends four such messages, and has them rejected, expired, purged and deleted. */
    private void meetEveryFateAfterArrival(Draft draft, boolean transactional) throws JMSException {
        Session session = transactional ? transacted() : session();
        for (String queue : List.of("rejected", "purged", "deleted", "expired")) {
            draft.timeToLive(60_000).sendIn(session, queue);
        }
        if (transactional) {
            session.commit();
        }
        rejectNext("rejected", null);
        admin().purgeQueue("purged");
        admin().deleteQueue("deleted");
        advance(60_000);
    }

    @Everywhere
    void withDeadLetterEveryNegativeFateGoesToTheSystemQueueOfItsKind() throws Exception {
        meetEveryFateAfterArrival(message("express").nonPersistent().journal(Msmq.DEADLETTER), false);
        meetEveryFateAfterArrival(message("transactional").journal(Msmq.DEADLETTER), true);

        for (String queue : List.of(SYSTEM_DEADLETTER, SYSTEM_DEADXACT)) {
            List<Message> letters = drain(queue);
            assertThat(classes(letters))
                    .containsExactly(NACK_RECEIVE_REJECTED, NACK_Q_PURGED, NACK_Q_DELETED, NACK_RECEIVE_TIMEOUT);
            assertThat(texts(letters)).containsOnly(queue.equals(SYSTEM_DEADXACT) ? "transactional" : "express");
        }
    }

    @Everywhere
    void withoutDeadLetterAPersistentMessageIsKeptExceptAfterATimerAPurgeOrADeletion() throws Exception {
        meetEveryFateAfterArrival(message("plain"), false);
        meetEveryFateAfterArrival(message("transactional").journal(Msmq.JOURNAL_COPY), true);

        assertThat(classOf(only(SYSTEM_DEADLETTER))).isEqualTo(NACK_RECEIVE_REJECTED);
        assertThat(classOf(only(SYSTEM_DEADXACT))).isEqualTo(NACK_RECEIVE_REJECTED);
    }

    @Everywhere
    void anExplicitJournalOfNoneOrANonPersistentModeKeepsNothingButStillAcknowledges() throws Exception {
        meetEveryFateAfterArrival(message("none").journal(Msmq.JOURNAL_NONE).acknowledge(Msmq.ACK_NACK_RECEIVE), true);
        meetEveryFateAfterArrival(message("express").nonPersistent(), false);

        assertNoDeadLetters();
        assertThat(classes(drain(ACKS)))
                .containsExactly(NACK_RECEIVE_REJECTED, NACK_Q_PURGED, NACK_Q_DELETED, NACK_RECEIVE_TIMEOUT);
    }

    @Everywhere
    void aDeadLetterIsTheOriginalWithItsClassReasonAndDestination() throws Exception {
        Message sent = message("order")
                .deadLetterQueue("failed")
                .with("colour", "red")
                .with(Msmq.LABEL, "label")
                .correlationId("the sender's")
                .priority(7)
                .timeToLive(1_000)
                .commitTo(".\\private$\\orders");
        admin().createQueue("failed");

        advance(1_000);

        Message letter = only("failed");
        assertThat(letter.getJMSMessageID()).isEqualTo(sent.getJMSMessageID());
        assertThat(letter.getJMSCorrelationID()).isEqualTo("the sender's");
        assertThat(letter.getJMSPriority()).isEqualTo(7);
        assertThat(letter.getJMSRedelivered()).isFalse();
        assertThat(text(letter)).isEqualTo("order");
        assertThat(letter.getStringProperty("colour")).isEqualTo("red");
        assertThat(letter.getStringProperty(Msmq.LABEL)).isEqualTo("label");
        assertThat(letter.getIntProperty(Msmq.CLASS)).isEqualTo(0xC002);
        assertThat(letter.getStringProperty(Msmq.REASON)).contains("time to live");
        assertThat(letter.getStringProperty(Msmq.DESTINATION_QUEUE)).isEqualTo(".\\private$\\orders");
        assertThat(letter.getIntProperty(Msmq.DEAD_LETTER_QUEUE_LENGTH)).isEqualTo("failed".length());
        assertNoDeadLetters();
    }

    @Everywhere
    void aDeadLettersTimersAndRequestsAreSpent() throws Exception {
        message("order")
                .acknowledge(Msmq.ACK_FULL_RECEIVE)
                .journal(Msmq.DEADLETTER | Msmq.JOURNAL_COPY)
                .timeToLive(60_000)
                .commitTo("orders");
        rejectNext("orders", null);
        advance(120_000);

        assertThat(only(SYSTEM_DEADXACT).getJMSExpiration()).isZero();

        assertThat(classOf(only(ACKS))).isEqualTo(NACK_RECEIVE_REJECTED);
        assertThat(drain(Msmq.SYSTEM_JOURNAL)).isEmpty();
    }

    @Everywhere(restarts = true)
    void deadLettersCanSimplyBeSentAgainAndACrashLeavesEachInOneQueue() throws Exception {
        message("timeless").with("colour", "red").sendTo("orders");
        rejectNext("orders", null);
        message("expired")
                .with("colour", "red")
                .journal(Msmq.DEADLETTER)
                .timeToLive(1_000)
                .sendTo("orders");
        advance(1_000);
        replayOne().commit();
        replayOne();
        crash();
        assertThat(List.of(depth("orders"), depth(SYSTEM_DEADLETTER))).containsExactly(1L, 1L);

        replayOne().commit();
        advance(3_600_000);

        List<Message> replayed = drain("orders");
        assertThat(texts(replayed)).containsExactly("timeless", "expired");
        assertThat(classes(replayed)).containsOnly(NORMAL);
        assertThat(properties(replayed, Msmq.REASON)).containsOnlyNulls();
        assertThat(properties(replayed, "colour")).containsOnly("red");
        assertNoDeadLetters();
    }

    private Session replayOne() throws JMSException {
        Session session = transacted();
        Message letter = next(session.createConsumer(queue(SYSTEM_DEADLETTER)));
        session.createProducer(queue(letter.getStringProperty(Msmq.DESTINATION_QUEUE)))
                .send(letter);
        return session;
    }

    @Everywhere
    void anOperatorsDeadLetterQueueTakesWhatNoSenderAskedFor() throws Exception {
        start("queue.orders.deadLetterQueue=parked&queue.orders.deadLetterExpired=true");
        message("unasked").commitTo("orders");
        message("asked").journal(Msmq.DEADLETTER).sendTo("orders");
        message("expired").timeToLive(60_000).sendTo("orders");
        message("switched off").journal(Msmq.JOURNAL_NONE).timeToLive(60_000).sendTo("orders");

        rejectNext("orders", null);
        rejectNext("orders", null);
        advance(60_000);

        assertThat(texts(drain("parked"))).containsExactly("unasked", "expired");
        assertThat(texts(drain(SYSTEM_DEADLETTER))).containsExactly("asked");
    }

    @Everywhere
    void aFullOperatorsQueueFallsBackToTheSystemQueueAndLogsWhy() throws Exception {
        start("queue.orders.deadLetterQueue=parked&queue.parked.maxMessages=1");
        send("orders", "first", "second");
        try (LoggedErrors log = new LoggedErrors()) {
            rejectNext("orders", null);
            rejectNext("orders", null);

            assertThat(log.lines()).singleElement().asString().contains("'parked'", "full");
        }
        assertThat(text(only(SYSTEM_DEADXACT))).isEqualTo("second");
    }

    @Everywhere
    void theFourSendErrorsOfADeadLetterQueueAreCheckedInOrder() throws Exception {
        Draft draft =
                message("order").with(Msmq.DEAD_LETTER_QUEUE, "hq\\bad;name").acknowledge(15);
        refused("MQ_ERROR_INSUFFICIENT_PROPERTIES", () -> draft.sendTo("orders"));
        refused(
                "MQ_ERROR_INSUFFICIENT_PROPERTIES",
                () -> draft.journal(Msmq.JOURNAL_COPY).sendTo("orders"));
        assertThat(refused(
                        "MQ_ERROR_PROPERTY",
                        () -> draft.journal(Msmq.DEADLETTER).sendTo("orders")))
                .hasMessageContaining("not a legal name");
        assertThat(refused(
                        "MQ_ERROR_PROPERTY",
                        () -> draft.deadLetterQueue("hq\\failed").sendTo("orders")))
                .hasMessageContaining("'hq', which is not this one");
        refused(
                "MQ_ERROR_INVALID_PARAMETER",
                () -> draft.deadLetterQueue("failed").sendTo("orders"));
        refused("MQ_ERROR_INVALID_PARAMETER", () -> draft.sendIn(xaSession(), "orders"));

        assertThat(drain("orders")).isEmpty();
        assertThat(drain(ACKS)).isEmpty();
        assertNoDeadLetters();
    }

    @Everywhere
    void theSendItselfFailsForABadDeadLetterQueueAndItsTransactionGoesOn() throws Exception {
        Session session = transacted();
        message("first").deadLetterQueue("failed").sendIn(session, "orders");
        message("second").deadLetterQueue("failed").sendIn(session, "orders");

        for (String name : List.of("", "a,b", "hq\\failed", SYSTEM_DEADXACT, "orders;JOURNAL")) {
            refused(
                    "MQ_ERROR_PROPERTY",
                    () -> message("bad").deadLetterQueue(name).sendIn(session, "orders"));
        }
        session.commit();

        assertThat(texts(drain("orders"))).containsExactly("first", "second");
    }

    @Everywhere
    void aNonTransactionalDestinationGivesItsNackIntoTheApplicationsQueue() throws Exception {
        start("name=here&queue.orders.kind=nontransactional&queue.failed.kind=transactional");

        message("order").deadLetterQueue("HERE\\private$\\Failed").commitTo("orders");

        assertThat(classOf(only("failed"))).isEqualTo(NACK_NOT_TRANSACTIONAL_Q);
    }

    @Everywhere
    void theApplicationsQueueIsCheckedOnlyWhenTheLetterIsDueAndEachFallbackIsLogged() throws Exception {
        start("queue.full.maxMessages=1&queue.loose.kind=nontransactional");
        send("full", "occupant");
        for (String name : List.of("full", "missing", "loose", "made later")) {
            message(name).deadLetterQueue(name).commitTo("orders");
        }
        admin().createQueue("made later");

        try (LoggedErrors log = new LoggedErrors()) {
            admin().purgeQueue("orders");

            assertThat(log.lines())
                    .satisfiesExactly(
                            line -> assertThat(line).contains("'full'", SYSTEM_DEADXACT, "is full"),
                            line -> assertThat(line).contains("'missing'", SYSTEM_DEADXACT, "does not exist"),
                            line -> assertThat(line).contains("'loose'", SYSTEM_DEADXACT, "non-transactional"));
        }
        assertThat(texts(drain(SYSTEM_DEADXACT))).containsExactly("full", "missing", "loose");
        assertThat(text(only("made later"))).isEqualTo("made later");
        refused("MQ_ERROR_QUEUE_NOT_FOUND", () -> admin().queue("missing"));
    }

    @Everywhere
    void aLetterRejectedFromTheApplicationsQueueMovesToTheSystemOneAndFromThereIsDropped() throws Exception {
        admin().createQueue("failed");
        message("order")
                .deadLetterQueue("failed")
                .acknowledge(Msmq.ACK_NACK_RECEIVE)
                .commitTo("orders");
        rejectNext("orders", "first");

        rejectNext("failed", "second");
        List<Message> moved = browse(SYSTEM_DEADXACT);
        rejectNext(SYSTEM_DEADXACT, "third");

        assertThat(properties(moved, Msmq.REASON)).containsExactly("second");
        assertThat(properties(moved, Msmq.DESTINATION_QUEUE)).containsExactly("orders");
        assertThat(depth("failed")).isZero();
        assertThat(drain(ACKS)).hasSize(1);
        assertNoDeadLetters();
    }

    @Everywhere
    void aSystemQueueHasNoDeliveryLimit() throws Exception {
        send("orders", "order");
        rejectNext("orders", null);
        Session session = transacted();
        MessageConsumer consumer = session.createConsumer(queue(SYSTEM_DEADXACT));

        for (int delivery = 1; delivery <= 15; delivery++) {
            assertThat(deliveryCount(next(consumer))).isEqualTo(delivery);
            session.rollback();
            advance(16_000);
        }

        assertThat(depth(SYSTEM_DEADXACT)).isOne();
    }
}
