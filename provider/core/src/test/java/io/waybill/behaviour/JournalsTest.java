package io.waybill.behaviour;

import static io.waybill.Msmq.SYSTEM_JOURNAL;
import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.MessageClass;
import io.waybill.Msmq;
import io.waybill.QueueSettings;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.util.List;

/** The sender's journal, a queue's journal, and what may be done to system queues. */
class JournalsTest extends Behaviour {
    @Everywhere
    void theSendersJournalGetsAPlainMessageOnArrivalAndATransactionalOneOnReceipt() throws Exception {
        Message sent = message("plain").journal(Msmq.JOURNAL_COPY).sendTo("orders");
        message("transactional").journal(Msmq.JOURNAL_COPY).commitTo("orders");
        Message copy = only(SYSTEM_JOURNAL);

        drain("orders");

        assertThat(copy.getJMSMessageID()).isEqualTo(sent.getJMSMessageID());
        assertThat(classOf(copy)).isEqualTo(MessageClass.NORMAL);
        assertThat(text(only(SYSTEM_JOURNAL))).isEqualTo("transactional");
        assertThat(drain(SYSTEM_JOURNAL)).as("copies of the copies").isEmpty();
    }

    @Everywhere
    void aQueuesJournalGetsEachConsumedMessageAndNoOther() throws Exception {
        start("queue.orders.journal=true");
        send("orders", "rejected");
        rejectNext("orders", null);
        message("consumed")
                .timeToLive(60_000)
                .acknowledge(Msmq.ACK_FULL_RECEIVE)
                .sendTo("orders");
        send("orders", "rolled back");
        try (Session session = transacted()) {
            MessageConsumer consumer = session.createConsumer(queue("orders"));
            next(consumer);
            session.commit();
            next(consumer);
        }
        admin().purgeQueue("orders");
        advance(60_000);

        assertThat(texts(drain("orders;JOURNAL"))).containsExactly("consumed");
        assertThat(classes(drain(Draft.ACKS))).containsExactly(MessageClass.ACK_RECEIVE);
    }

    @Everywhere(restarts = true)
    void aJournalSurvivesACrashAndIsDeletedWithItsQueue() throws Exception {
        admin().createQueue("orders", QueueSettings.DEFAULTS.withJournal(true));
        send("orders", "order");
        drain("orders");
        crash();
        assertThat(texts(browse(".\\private$\\ORDERS;journal"))).containsExactly("order");

        admin().deleteQueue("orders");

        refused("MQ_ERROR_QUEUE_NOT_FOUND", () -> browse("orders;JOURNAL"));
    }

    @Everywhere
    void systemQueuesAndJournalsCanBeReadBrowsedAndPurgedButNotSentToOrDeleted() throws Exception {
        start("queue.orders.journal=true");
        for (int round = 0; round < 2; round++) {
            message("consumed").journal(Msmq.JOURNAL_COPY).sendTo("orders");
            drain("orders");
            message("plain").journal(Msmq.DEADLETTER).sendTo("orders");
            message("transactional").journal(Msmq.DEADLETTER).commitTo("orders");
            admin().purgeQueue("orders");
        }

        for (String name : List.of(Msmq.SYSTEM_DEADLETTER, Msmq.SYSTEM_DEADXACT, SYSTEM_JOURNAL, "orders;JOURNAL")) {
            assertThat(browse(name)).hasSize(2);
            try (Session session = session(Session.CLIENT_ACKNOWLEDGE)) {
                next(session.createConsumer(queue(name))).acknowledge();
            }
            assertThat(admin().purgeQueue(name)).isOne();
            assertThat(refused(
                            "MQ_ERROR_UNSUPPORTED_FORMATNAME_OPERATION",
                            () -> message("intruder").sendTo(name)))
                    .isInstanceOf(InvalidDestinationException.class);
            refused("MQ_ERROR_UNSUPPORTED_FORMATNAME_OPERATION", () -> admin().deleteQueue(name));
        }
        assertThat(admin().listQueues()).allMatch(queue -> queue.messages() == 0 && queue.bytes() == 0);
    }
}
