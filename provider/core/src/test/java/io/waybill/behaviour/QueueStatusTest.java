package io.waybill.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.waybill.MessageClass;
import io.waybill.Msmq;
import io.waybill.QueueSettings;
import io.waybill.admin.ConsumerInfo;
import io.waybill.admin.QueueDetail;
import io.waybill.admin.QueueStatus;
import io.waybill.admin.Stall;
import io.waybill.admin.Stall.Cause;
import io.waybill.admin.Statistics;
import io.waybill.admin.Traffic;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;

class QueueStatusTest extends Behaviour {
    private QueueStatus status(String queue) throws JMSException {
        return admin().queueDetail(queue).status();
    }

    private Cause stall(String queue) throws JMSException {
        Stall stall = status(queue).stall();
        return stall == null ? null : stall.cause();
    }

    @Everywhere(restarts = true)
    void theOldestAgeCoversEveryPriorityInTheStoreAndLeavesOutTimeSpentDelayed() throws Exception {
        message("later").delay(100_000).sendTo("orders");
        assertThat(status("orders").oldestAge()).isNull();
        assertThat(stall("orders")).isNull();
        message("low").priority(0).sendTo("orders");
        advance(5_000);
        message("high").priority(9).sendTo("orders");
        advance(2_000);
        assertThat(status("orders").oldestAge()).hasSeconds(7);
        stop();

        assertThat(admin().queueStatuses())
                .filteredOn(queue -> queue.name().equals("orders"))
                .map(QueueStatus::oldestAge)
                .containsExactly(Duration.ofSeconds(7));
        assertThat(drain("orders", "JMSPriority = 0")).hasSize(1);
        assertThat(status("orders").oldestAge()).hasSeconds(2);
        drain("orders");
        advance(94_000);
        assertThat(status("orders").oldestAge()).hasSeconds(1);
    }

    @Everywhere
    void trafficCountsEachWayInAndOut() throws Exception {
        message("expires").timeToLive(10).sendTo("orders");
        message("delayed").delay(10).sendTo("orders");
        send("orders", "rejected", "consumed");
        advance(20);
        try (Session session = transacted()) {
            next(session.createConsumer(queue("orders")));
        }
        rejectNext("orders", "no");
        drain("orders");

        assertThat(status("orders").traffic()).isEqualTo(new Traffic(4, 2, 2, 1));
        assertThat(status("orders").lastMinute()).isEqualTo(new Traffic(4, 2, 2, 1));
    }

    @Everywhere
    void aStuckQueueSaysWhy() throws Exception {
        send("orders", "a");
        assertThat(stall("orders")).isEqualTo(Cause.NO_CONSUMER);
        admin().pauseQueue("orders");
        assertThat(stall("orders")).isEqualTo(Cause.PAUSED);
        admin().resumeQueue("orders");

        Session session = transacted();
        assertThat(session.createConsumer(queue("orders"), "kind = 'other'").receiveNoWait())
                .isNull();
        assertThat(stall("orders")).isNull();
        advance(61_000);
        assertThat(stall("orders")).isEqualTo(Cause.UNSELECTED);

        MessageConsumer consumer = session.createConsumer(queue("orders"));
        assertThat(stall("orders")).isEqualTo(Cause.NOT_RECEIVING);
        next(consumer);
        assertThat(stall("orders")).isEqualTo(Cause.UNACKNOWLEDGED);

        admin().configureQueue(
                        "orders",
                        QueueSettings.DEFAULTS.withImmediateDeliveries(1).withBackoff(Duration.ofSeconds(30)));
        session.rollback();
        assertThat(stall("orders")).isEqualTo(Cause.BACKING_OFF);
        assertThat(status("orders").stall().explanation()).contains("in 30 s");
    }

    @Everywhere
    void aDroppedConsumerLosesWhatItHeldAndCannotCommitIt() throws Exception {
        Message first = message("a").sendTo("orders");
        Session session = connect("till-7").createSession(Session.SESSION_TRANSACTED);
        MessageConsumer hung = session.createConsumer(queue("orders"), "JMSPriority = 4");
        next(hung);
        message("reply").sendIn(session, "replies");

        QueueDetail detail = admin().queueDetail("orders");
        ConsumerInfo consumer = detail.consumers().get(0);
        assertThat(detail.consumers())
                .extracting("clientId", "selector", "held")
                .containsExactly(tuple("till-7", "JMSPriority = 4", 1));
        assertThat(String.valueOf(consumer.address())).matches(transport().isRemote() ? "127.0.0.1:\\d+" : "null");
        assertThat(detail.held())
                .extracting("messageId", "consumer")
                .containsExactly(tuple(first.getJMSMessageID(), consumer));

        admin().dropConsumer("orders", consumer.id());

        assertThat(deliveryCount(only("orders"))).isEqualTo(2);
        refused("CONSUMER_DROPPED", () -> hung.receive(PATIENCE_MS));
        assertThat(refused("XA_RBROLLBACK", session::commit)).hasMessageContaining("operator");
        assertThat(drain("replies")).isEmpty();
        refused("MQ_ERROR_INVALID_PARAMETER", () -> admin().dropConsumer("orders", consumer.id()));
    }

    @Everywhere
    void statisticsCountFatesByClassAndOutliveADeletedQueue() throws Exception {
        message("a").acknowledge(Msmq.ACK_FULL_RECEIVE).sendTo("orders");
        message("b").acknowledge(Msmq.ACK_FULL_RECEIVE).sendTo("orders");
        rejectNext("orders", "no");
        drain("orders");
        admin().deleteQueue("orders");

        Statistics statistics = admin().statistics();
        assertThat(statistics.acknowledgments())
                .isEqualTo(Map.of(MessageClass.ACK_RECEIVE, 1L, MessageClass.NACK_RECEIVE_REJECTED, 1L));
        assertThat(statistics.deadLetters()).isEqualTo(Map.of(MessageClass.NACK_RECEIVE_REJECTED, 1L));
        assertThat(statistics.traffic()).isEqualTo(new Traffic(5, 1, 1, 0));
        assertThat(statistics.messages()).isEqualTo(3);
        assertThat(statistics.connections()).isEqualTo(2);
        assertThat(statistics.store().freeBytes()).isPositive();
        if (transport() != Transport.MEMORY) {
            assertThat(statistics.store().syncs()).isPositive();
            assertThat(statistics.store().syncTime())
                    .isPositive()
                    .isGreaterThanOrEqualTo(statistics.store().longestSync());
            assertThat(statistics.store().usedBytes()).isGreaterThan(100_000);
        }
    }

    @Everywhere
    void aDroppedListenersApplicationHearsOfItAndItsLateAcknowledgmentTakesNothing() throws Exception {
        send("orders", "a");
        CountDownLatch entered = new CountDownLatch(1);
        CountDownLatch released = new CountDownLatch(1);
        CompletableFuture<JMSException> heard = new CompletableFuture<>();
        Connection connection = connect();
        connection.setExceptionListener(heard::complete);
        connection.createSession().createConsumer(queue("orders")).setMessageListener(message -> {
            entered.countDown();
            await(released);
        });
        await(entered);

        admin().dropConsumer(
                        "orders",
                        admin().queueDetail("orders").consumers().get(0).id());
        released.countDown();

        assertThat(result(heard).getErrorCode()).isEqualTo("CONSUMER_DROPPED");
        connection.close();
        assertThat(only("orders").getJMSRedelivered()).isTrue();
    }
}
