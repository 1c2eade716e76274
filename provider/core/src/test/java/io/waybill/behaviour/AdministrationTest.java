package io.waybill.behaviour;

import static io.waybill.MessageClass.ACK_RECEIVE;
import static io.waybill.MessageClass.NACK_Q_DELETED;
import static io.waybill.MessageClass.NACK_Q_PURGED;
import static io.waybill.behaviour.Draft.ACKS;
import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.Msmq;
import io.waybill.QueueInfo;
import io.waybill.QueueKind;
import io.waybill.QueueSettings;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

/** Creating, configuring, listing, purging and deleting queues. */
class AdministrationTest extends Behaviour {
    @Everywhere(restarts = true)
    void aQueueAndItsSettingsOutliveACrashAndADeletedOneStaysGone() throws Exception {
        QueueSettings settings = QueueSettings.DEFAULTS
                .withKind(QueueKind.TRANSACTIONAL)
                .withMaxBytes(10_000)
                .withBackoff(Duration.ofSeconds(3))
                .withDeadLetterQueue("parked");
        admin().createQueue("orders");
        admin().configureQueue("orders", settings);
        send("orders", "order");
        send("gone", "order");
        admin().deleteQueue("gone");
        QueueInfo before = admin().queue("orders");

        crash();

        assertThat(admin().queue("orders"))
                .isEqualTo(before)
                .extracting(QueueInfo::settings)
                .isEqualTo(settings);
        refused("MQ_ERROR_QUEUE_NOT_FOUND", () -> admin().queue("gone"));
        assertThat(drain("gone")).isEmpty();
    }

    @Everywhere
    void anOperationOnTheWrongQueueFailsWithMsmqsCode() throws Exception {
        admin().createQueue("orders");

        refused("MQ_ERROR_QUEUE_EXISTS", () -> admin().createQueue("orders"));
        refused("MQ_ERROR_QUEUE_EXISTS", () -> admin().createQueue(".\\private$\\ORDERS"));
        refused("MQ_ERROR_QUEUE_NOT_FOUND", () -> admin().purgeQueue("missing"));
        refused("MQ_ERROR_QUEUE_NOT_FOUND", () -> admin().deleteQueue("missing"));
        refused("MQ_ERROR_QUEUE_NOT_FOUND", () -> admin().configureQueue("missing", QueueSettings.DEFAULTS));
        admin().close();
        refused("ILLEGAL_STATE", () -> admin().listQueues());
    }

    @Everywhere
    void theListCountsDelayedAndUnacknowledgedMessagesAndConsumers() throws Exception {
        send("orders", "in hand", "ready");
        message("delayed").delay(1_000).sendTo("orders");
        next(transacted().createConsumer(queue("orders")));
        session().createTemporaryQueue();
        session().createSharedDurableConsumer(topic("prices"), "audit").close();

        List<QueueInfo> queues = admin().listQueues();

        assertThat(queues)
                .extracting(queue -> queue.name() + " " + queue.messages() + " " + queue.consumers())
                .containsExactly(
                        "SUBSCRIPTION$;audit 0 0",
                        "SYSTEM$;DEADLETTER 0 0",
                        "SYSTEM$;DEADXACT 0 0",
                        "SYSTEM$;JOURNAL 0 0",
                        "orders 3 1");
    }

    @Everywhere
    void aPurgeTakesWhatIsPrefetchedAndWhatIsInHandOnlyIfItIsGivenBack() throws Exception {
        for (String text : numbers(6)) {
            message(text).acknowledge(Msmq.ACK_NACK_RECEIVE).sendTo("orders");
        }
        Session session = transacted();
        MessageConsumer consumer = session.createConsumer(queue("orders"));
        next(consumer);
        next(consumer);

        assertThat(admin().purgeQueue("orders")).isEqualTo(4);
        assertThat(texts(drain(ACKS))).containsExactlyInAnyOrder("2", "3", "4", "5");
        send("orders", "after");
        session.rollback();

        assertThat(texts(drain(ACKS))).containsExactly("0", "1");
        assertThat(texts(drain(consumer))).containsExactly("after");
    }

    @Everywhere(restarts = true)
    void aMessageInHandWhenItsQueueWasPurgedOrDeletedMeetsThatFateAfterACrash() throws Exception {
        for (String queue : List.of("purged", "deleted")) {
            message(queue).acknowledge(Msmq.ACK_NACK_RECEIVE).sendTo(queue);
            next(transacted().createConsumer(queue(queue)));
        }
        admin().purgeQueue("purged");
        admin().deleteQueue("deleted");

        crash();

        eventually(() -> assertThat(classes(browse(ACKS))).containsExactlyInAnyOrder(NACK_Q_PURGED, NACK_Q_DELETED));
        assertThat(depth("purged")).isZero();
    }

    @Everywhere
    void deletingAQueueEndsItsConsumersWithAnError() throws Exception {
        MessageConsumer waiting = session(Session.AUTO_ACKNOWLEDGE).createConsumer(queue("orders"));
        Future<JMSException> thrown = inBackground(() -> refused("MQ_ERROR_QUEUE_DELETED", waiting::receive));
        CompletableFuture<JMSException> reported = new CompletableFuture<>();
        connection().setExceptionListener(reported::complete);
        session(Session.AUTO_ACKNOWLEDGE).createConsumer(queue("orders")).setMessageListener(message -> {});

        admin().deleteQueue("orders");

        assertThat(result(thrown)).isInstanceOf(InvalidDestinationException.class);
        assertThat(result(reported)).hasMessageContaining("'orders' was deleted");
    }

    @Everywhere
    void deletingAQueueEndsItsConnectionConsumerWithAnError() throws Exception {
        CompletableFuture<JMSException> reported = new CompletableFuture<>();
        connection().setExceptionListener(reported::complete);
        connection().createConnectionConsumer(queue("orders"), null, () -> null, 1);

        admin().deleteQueue("orders");

        assertThat(result(reported)).hasMessageContaining("'orders' was deleted");
    }

    @Everywhere
    void aTransactionMayCommitWhatItTookFromAQueueThatIsDeletedSince() throws Exception {
        message("order").acknowledge(Msmq.ACK_FULL_RECEIVE).sendTo("orders");
        Session session = transacted();
        next(session.createConsumer(queue("orders")));
        admin().deleteQueue("orders");

        session.commit();

        assertThat(classOf(only(ACKS))).isEqualTo(ACK_RECEIVE);
    }
}
