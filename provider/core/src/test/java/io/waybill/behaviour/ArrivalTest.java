package io.waybill.behaviour;

import static io.waybill.MessageClass.ACK_REACH_QUEUE;
import static io.waybill.MessageClass.NACK_NOT_TRANSACTIONAL_MSG;
import static io.waybill.MessageClass.NACK_NOT_TRANSACTIONAL_Q;
import static io.waybill.MessageClass.NACK_Q_DELETED;
import static io.waybill.MessageClass.NACK_Q_EXCEED_QUOTA;
import static io.waybill.MessageClass.NACK_REACH_QUEUE_TIMEOUT;
import static io.waybill.behaviour.Draft.ACKS;
import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.Msmq;
import io.waybill.QueueInfo;
import io.waybill.QueueKind;
import io.waybill.QueueSettings;
import jakarta.jms.DeliveryMode;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.ResourceAllocationException;
import jakarta.jms.Session;
import jakarta.jms.TransactionRolledBackException;
import jakarta.jms.XASession;
import java.util.List;
import javax.transaction.xa.XAResource;

/** Kinds, quotas, and the ways in which a message fails to reach a local queue. */
class ArrivalTest extends Behaviour {
    private static final String FULL = "MQ_ERROR_INSUFFICIENT_RESOURCES";
    private static final String WRONG_KIND = "MQ_ERROR_TRANSACTION_USAGE";
    private static final String QUEUES =
            "queue.strict.kind=transactional&queue.loose.kind=nontransactional&queue.small.maxMessages=1";

    @Everywhere
    void aQueueIsCreatedAsAnyByItsFirstProducerConsumerBrowserOrAdminQueue() throws Exception {
        session().createProducer(queue("produced"));
        session().createConsumer(queue("consumed"));
        session().createBrowser(queue("browsed"));
        message("plain").acknowledge(Msmq.ACK_NACK_RECEIVE).sendTo("produced");
        message("transactional").commitTo("produced");

        for (String name : List.of("produced", "consumed", "browsed", ACKS)) {
            assertThat(admin().queue(name).settings().kind()).isEqualTo(QueueKind.ANY);
        }
        assertThat(depth("produced")).isEqualTo(2);
    }

    @Everywhere
    void aMissingQueueThrowsEvenWhenTheSenderAskedForNacks() throws Exception {
        start("autoCreate=false&queue.acks.kind=any");
        Draft draft = message("order").acknowledge(15).journal(Msmq.DEADLETTER);

        assertThat(List.of(
                        refused("MQ_ERROR_QUEUE_NOT_FOUND", () -> draft.sendTo("orders")),
                        refused("MQ_ERROR_QUEUE_NOT_FOUND", () -> draft.commitTo("orders")),
                        refused("MQ_ERROR_QUEUE_NOT_FOUND", () -> session().createProducer(queue("orders"))),
                        refused("MQ_ERROR_QUEUE_NOT_FOUND", () -> session().createConsumer(queue("orders"))),
                        refused("MQ_ERROR_QUEUE_NOT_FOUND", () -> browse("orders"))))
                .hasOnlyElementsOfType(InvalidDestinationException.class);
        assertThat(drain(ACKS)).isEmpty();
        assertNoDeadLetters();
    }

    @Everywhere
    void aSenderWhoAskedForNoWordOfArrivalGetsAnExceptionAndNothingIsStored() throws Exception {
        start(QUEUES);
        send("small", "first");
        Draft draft = message("order").acknowledge(15 & ~Msmq.ACK_NEG_ARRIVAL).journal(Msmq.JOURNAL_COPY);

        assertThat(refused(WRONG_KIND, () -> draft.sendTo("strict"))).hasMessageContaining("'strict' is transactional");
        assertThat(refused(WRONG_KIND, () -> draft.commitTo("loose")))
                .hasMessageContaining("'loose' is non-transactional");
        assertThat(refused(FULL, () -> draft.sendTo("small")))
                .isInstanceOf(ResourceAllocationException.class)
                .hasMessageContaining("1 messages");

        assertThat(admin().listQueues())
                .filteredOn(queue -> queue.messages() > 0)
                .extracting(QueueInfo::name)
                .containsExactly("small");
    }

    @Everywhere
    void aSenderWhoAskedForNacksReturnsAndGetsTheClassOfTheFailure() throws Exception {
        start(QUEUES);
        send("small", "first");
        Draft draft = message("order").acknowledge(Msmq.ACK_FULL_REACH_QUEUE);

        draft.sendTo("strict");
        draft.commitTo("loose");
        draft.sendTo("small");

        assertThat(classes(drain(ACKS)))
                .containsExactly(NACK_NOT_TRANSACTIONAL_MSG, NACK_NOT_TRANSACTIONAL_Q, NACK_Q_EXCEED_QUOTA);
        assertThat(classes(drain(Msmq.SYSTEM_DEADLETTER)))
                .containsExactly(NACK_NOT_TRANSACTIONAL_MSG, NACK_Q_EXCEED_QUOTA);
        assertThat(classes(drain(Msmq.SYSTEM_DEADXACT))).containsExactly(NACK_NOT_TRANSACTIONAL_Q);
    }

    @Everywhere
    void aSenderWhoAskedOnlyForADeadLetterReturnsAndGetsOne() throws Exception {
        start(QUEUES);

        message("order").nonPersistent().journal(Msmq.DEADLETTER).sendTo("strict");

        assertThat(classOf(only(Msmq.SYSTEM_DEADLETTER))).isEqualTo(NACK_NOT_TRANSACTIONAL_MSG);
    }

    @Everywhere
    void aNonPersistentSendNeverFailsSilently() throws Exception {
        Draft draft = message("order").nonPersistent();
        draft.sendTo("orders");
        draft.sendTo("orders");
        admin().configureQueue("orders", QueueSettings.DEFAULTS.withMaxMessages(3));
        admin();

        draft.sendTo("orders");

        refused(FULL, () -> draft.sendTo("orders"));
        assertThat(depth("orders")).isEqualTo(3);
    }

    @Everywhere
    void anXaSessionIsTransactionalOnlyInsideABranch() throws Exception {
        start(QUEUES);
        XASession session = xaSession();
        XAResource resource = session.getXAResource();

        refused(WRONG_KIND, () -> message("outside").sendIn(session, "strict"));
        message("outside").sendIn(session, "loose");
        resource.start(xid(1), XAResource.TMNOFLAGS);
        message("inside").sendIn(session, "strict");
        resource.end(xid(1), XAResource.TMSUCCESS);
        resource.commit(xid(1), true);

        assertThat(text(only("strict"))).isEqualTo("inside");
        assertThat(text(only("loose"))).isEqualTo("outside");
    }

    @Everywhere
    void aQuotaInBytesCountsWhatIsUnacknowledgedAndFreesAtReceipt() throws Exception {
        start("queue.orders.maxBytes=2500");
        Draft kilobyte = message("x".repeat(1_000));
        kilobyte.sendTo("orders");
        kilobyte.sendTo("orders");
        Message inHand = next(session(Session.CLIENT_ACKNOWLEDGE).createConsumer(queue("orders")));

        refused(FULL, () -> kilobyte.sendTo("orders"));
        inHand.acknowledge();
        kilobyte.sendTo("orders");

        assertThat(admin().queue("orders").bytes()).isBetween(2_000L, 2_500L);
    }

    @Everywhere
    void aTransactionThatOverfillsAQueueIsRolledBackWhole() throws Exception {
        start(QUEUES);
        send("inbox", "request");
        Session session = transacted();
        MessageConsumer consumer = session.createConsumer(queue("inbox"));
        next(consumer);
        message("elsewhere").sendIn(session, "other");
        message("fits").sendIn(session, "small");
        message("too many").sendIn(session, "small");

        assertThat(refused(FULL, session::commit)).isInstanceOf(TransactionRolledBackException.class);

        assertThat(depth("small") + depth("other")).isZero();
        assertThat(next(consumer).getJMSRedelivered()).isTrue();
        message("its room is free again").sendTo("small");
    }

    private XAResource prepare(int number, Draft draft, String queue) throws Exception {
        XASession session = xaSession();
        XAResource resource = session.getXAResource();
        resource.start(xid(number), XAResource.TMNOFLAGS);
        draft.sendIn(session, queue);
        resource.end(xid(number), XAResource.TMSUCCESS);
        assertThat(resource.prepare(xid(number))).isEqualTo(XAResource.XA_OK);
        return resource;
    }

    @Everywhere
    void roomIsReservedAtPrepareAndFreedByRollback() throws Exception {
        start(QUEUES);
        XAResource resource = prepare(1, message("prepared"), "small");
        refused(FULL, () -> message("late").sendTo("small"));

        resource.rollback(xid(1));

        message("late").sendTo("small");
        assertThat(text(only("small"))).isEqualTo("late");
    }

    @Everywhere(restarts = true)
    void aPreparedBranchKeepsItsRoomAcrossACrashAndCommitsWhateverTheQueueHasBecome() throws Exception {
        admin().createQueue("small", QueueSettings.DEFAULTS.withMaxMessages(1));
        prepare(1, message("prepared").acknowledge(Msmq.ACK_FULL_REACH_QUEUE), "small");
        crash();
        refused(FULL, () -> message("late").sendTo("small"));
        admin().configureQueue("small", QueueSettings.DEFAULTS.withMaxBytes(1).withKind(QueueKind.NONTRANSACTIONAL));
        assertThat(drain(ACKS)).isEmpty();

        xaSession().getXAResource().commit(xid(1), false);

        assertThat(text(only("small"))).isEqualTo("prepared");
        assertThat(classOf(only(ACKS))).isEqualTo(ACK_REACH_QUEUE);
    }

    @Everywhere(restarts = true)
    void aQueueDeletedSincePrepareGivesNackQDeletedEvenIfItsNameIsInUseAgain() throws Exception {
        prepare(1, message("prepared").acknowledge(15).deadLetterQueue("failed"), "orders");
        admin().createQueue("failed");
        admin().deleteQueue("orders");
        admin().createQueue("orders");
        crash();

        xaSession().getXAResource().commit(xid(1), false);

        assertThat(classOf(only(ACKS))).isEqualTo(NACK_Q_DELETED);
        assertThat(classOf(only("failed"))).isEqualTo(NACK_Q_DELETED);
        assertThat(depth("orders")).isZero();
    }

    @Everywhere
    void eitherTimerEndingBeforeCommitGivesAReachQueueTimeoutThatIsInDoubt() throws Exception {
        Session session = transacted();
        message("reach")
                .acknowledge(15)
                .with(Msmq.TIME_TO_REACH_QUEUE, 1_000L)
                .timeToLive(60_000)
                .sendIn(session, "orders");
        message("live")
                .acknowledge(15)
                .with(Msmq.TIME_TO_REACH_QUEUE, 60_000L)
                .timeToLive(1_000)
                .sendIn(session, "orders");
        message("patient").with(Msmq.TIME_TO_REACH_QUEUE, 60_000L).sendIn(session, "orders");
        advance(1_001);

        session.commit();

        List<Message> acks = drain(ACKS);
        assertThat(texts(acks)).containsExactly("reach", "live");
        assertThat(classes(acks)).containsOnly(NACK_REACH_QUEUE_TIMEOUT);
        assertThat(properties(acks, Msmq.IN_DOUBT)).containsOnly(true);
        advance(120_000);
        assertThat(text(only("orders"))).as("what arrived in time").isEqualTo("patient");
    }

    @Everywhere
    void aMissedTimeToReachQueueThatNobodyWouldHearOfFailsTheCommit() throws Exception {
        Session session = transacted();
        message("order").with(Msmq.TIME_TO_REACH_QUEUE, 1_000L).sendIn(session, "orders");
        advance(1_001);

        assertThat(refused("MQ_ERROR_IO_TIMEOUT", session::commit)).isInstanceOf(TransactionRolledBackException.class);
        assertThat(depth("orders")).isZero();
    }

    @Everywhere(restarts = true)
    void onlyATransactionalMessageWithAJournalFlagOutlivesItsNonPersistentMode() throws Exception {
        message("express")
                .nonPersistent()
                .acknowledge(Msmq.ACK_NACK_RECEIVE)
                .journal(Msmq.DEADLETTER)
                .sendTo("orders");
        message("transactional").nonPersistent().commitTo("orders");
        message("flagged").nonPersistent().journal(Msmq.DEADLETTER).commitTo("orders");

        crash();

        Message survivor = only("orders");
        assertThat(text(survivor)).isEqualTo("flagged");
        assertThat(survivor.getJMSDeliveryMode()).isEqualTo(DeliveryMode.NON_PERSISTENT);
        assertThat(drain(ACKS)).isEmpty();
        assertNoDeadLetters();
    }

    @Everywhere
    void priorityAndTimeToLiveHoldForEachMessageOfATransaction() throws Exception {
        Session session = transacted();
        message("low").priority(0).sendIn(session, "orders");
        message("brief").priority(5).timeToLive(1_000).sendIn(session, "orders");
        message("high").priority(9).sendIn(session, "orders");
        session.commit();
        advance(1_000);

        assertThat(texts(drain("orders"))).containsExactly("high", "low");
    }
}
