package io.waybill.behaviour;

import static io.waybill.Msmq.SYSTEM_DEADXACT;
import static io.waybill.behaviour.Draft.ACKS;
import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.MessageClass;
import io.waybill.Msmq;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import jakarta.jms.XASession;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.transaction.xa.XAResource;

/** Rejection, the delivery limit and back-off. */
class PoisonTest extends Behaviour {
    private Session session;
    private MessageConsumer consumer;

    private void consume() throws JMSException {
        session = transacted();
        consumer = session.createConsumer(queue("orders"));
    }

    private Message failNext() throws JMSException {
        Message message = next(consumer);
        session.rollback();
        return message;
    }

    @Everywhere
    void aRejectionTakesEffectAtAcknowledgeForThatMessageAloneWithItsReason() throws Exception {
        for (String text : List.of("good", "bad", "also good")) {
            message(text).acknowledge(Msmq.ACK_FULL_RECEIVE).commitTo("orders");
        }
        List<Message> received = drain(session(Session.CLIENT_ACKNOWLEDGE).createConsumer(queue("orders")));
        Msmq.reject(received.get(1), "No such customer.");
        assertThat(drain(ACKS)).isEmpty();

        received.get(2).acknowledge();

        List<Message> acks = drain(ACKS);
        assertThat(classes(acks))
                .containsExactly(
                        MessageClass.ACK_RECEIVE, MessageClass.NACK_RECEIVE_REJECTED, MessageClass.ACK_RECEIVE);
        assertThat(acks.get(1).getStringProperty(Msmq.REASON)).isEqualTo("No such customer.");
        assertThat(only(SYSTEM_DEADXACT).getStringProperty(Msmq.REASON)).isEqualTo("No such customer.");
    }

    @Everywhere
    void aRollbackUndoesARejection() throws Exception {
        send("orders", "order");
        consume();
        Msmq.reject(next(consumer));

        session.rollback();
        next(consumer);
        session.commit();

        assertThat(depth("orders")).isZero();
        assertNoDeadLetters();
    }

    @Everywhere
    void aListenerCanRejectUnderAutomaticAcknowledgment() throws Exception {
        send("orders", "good", "bad", "good");

        session(Session.AUTO_ACKNOWLEDGE).createConsumer(queue("orders")).setMessageListener(listener(message -> {
            if (text(message).equals("bad")) {
                Msmq.reject(message);
            }
        }));

        eventually(() -> assertThat(depth("orders")).isZero());
        assertThat(text(only(SYSTEM_DEADXACT))).isEqualTo("bad");
    }

    @Everywhere(restarts = true)
    void aRejectionInAPreparedBranchSurvivesACrash() throws Exception {
        send("orders", "order");
        XASession xa = xaSession();
        xa.getXAResource().start(xid(1), XAResource.TMNOFLAGS);
        Msmq.reject(next(xa.createConsumer(queue("orders"))), "Out of stock.");
        xa.getXAResource().end(xid(1), XAResource.TMSUCCESS);
        xa.getXAResource().prepare(xid(1));
        crash();

        xaSession().getXAResource().commit(xid(1), false);

        assertThat(only(SYSTEM_DEADXACT).getStringProperty(Msmq.REASON)).isEqualTo("Out of stock.");
    }

    @Everywhere
    void rejectThrowsForAMessageThatIsAcknowledgedOrOnlyBrowsed() throws Exception {
        send("orders", "automatic", "committed", "browsed");
        Message automatic = next(session().createConsumer(queue("orders")));
        consume();
        Message committed = next(consumer);
        session.commit();

        for (Message message : List.of(automatic, committed, browse("orders").get(0))) {
            refused("ILLEGAL_STATE", () -> Msmq.reject(message));
        }
        assertNoDeadLetters();
    }

    @Everywhere
    void fiveDeliveriesFollowAtOnceAndFiveAfterDoublingWaitsAndThenTheMessageIsRejected() throws Exception {
        message("poison").acknowledge(Msmq.ACK_FULL_RECEIVE).commitTo("orders");
        send("orders", "behind");
        consume();
        int count = 0;
        while (count < 5) {
            Message message = failNext();
            assertThat(text(message)).isEqualTo("poison");
            assertThat(deliveryCount(message)).isEqualTo(++count);
        }
        Message behind = next(consumer);
        session.commit();
        assertThat(text(behind)).isEqualTo("behind");
        assertThat(behind.getJMSRedelivered()).isFalse();

        for (long waitMs = 1_000; waitMs <= 16_000; waitMs *= 2) {
            advance(waitMs - 1);
            assertThat(consumer.receiveNoWait()).as("before %d ms", waitMs).isNull();
            advance(1);
            assertThat(deliveryCount(failNext())).isEqualTo(++count);
        }

        assertThat(classOf(only(ACKS))).isEqualTo(MessageClass.NACK_RECEIVE_REJECTED);
        Message letter = only(SYSTEM_DEADXACT);
        assertThat(letter.getStringProperty(Msmq.REASON)).contains("10 deliveries");
        assertThat(letter.getStringProperty(Msmq.DESTINATION_QUEUE)).isEqualTo("orders");
    }

    @Everywhere
    void aListenerThatThrowsSpendsTheLimitWhileGoodMessagesFlow() throws Exception {
        start("queue.orders.maxDeliveries=3&queue.orders.immediateDeliveries=1&queue.orders.backoff=10s");
        send("orders", "poison", "good");
        List<String> seen = new CopyOnWriteArrayList<>();
        session(Session.AUTO_ACKNOWLEDGE).createConsumer(queue("orders")).setMessageListener(message -> {
            seen.add(text(message) + deliveryCount(message));
            assertThat(text(message)).isEqualTo("good");
        });
        eventually(() -> assertThat(seen).containsExactly("poison1", "good1"));

        eventually(() -> {
            advance(10_000);
            assertThat(depth(SYSTEM_DEADXACT)).isOne();
        });

        assertThat(seen).containsExactly("poison1", "good1", "poison2", "poison3");
    }

    @Everywhere
    void laterMessagesOfItsGroupWaitForAMessageThatIsBackingOff() throws Exception {
        start("queue.orders.immediateDeliveries=1");
        message("a1").group("a").sendTo("orders");
        message("a2").group("a").sendTo("orders");
        message("b1").group("b").sendTo("orders");
        message("free").sendTo("orders");
        consume();
        failNext();

        assertThat(texts(drain(consumer))).containsExactly("b1", "free");
        advance(1_000);
        assertThat(texts(drain(consumer))).containsExactly("a1", "a2");
    }

    @Everywhere
    void whileTenMessagesAreWaitingTheQueueHandsOutNoNewOne() throws Exception {
        send("orders", numbers(30));
        consume();
        Set<String> tried = new LinkedHashSet<>();
        for (int second = 0; second < 20; second++) {
            for (Message message; (message = consumer.receiveNoWait()) != null; session.rollback()) {
                tried.add(text(message));
            }
            advance(1_000);
        }
        assertThat(tried).containsExactlyElementsOf(numbers(10));
        assertNoDeadLetters();

        advance(16_000);

        List<String> recovered = new ArrayList<>();
        for (Message message; (message = consumer.receiveNoWait()) != null; session.commit()) {
            recovered.add(text(message));
        }
        assertThat(recovered).isEqualTo(numbers(30));
    }

    @Everywhere
    void aLimitOfOneWaitingMessageGivesStrictOrder() throws Exception {
        start("queue.orders.maxWaiting=1&queue.orders.immediateDeliveries=1&queue.orders.maxDeliveries=2");
        send("orders", "poison", "second", "third");
        consume();
        failNext();
        assertThat(drain("orders")).isEmpty();
        advance(1_000);
        assertThat(text(next(consumer))).isEqualTo("poison");
        assertThat(drain("orders")).isEmpty();

        session.rollback();

        assertThat(texts(drain(consumer))).containsExactly("second", "third");
    }

    @Everywhere
    void aRetriedTransactionOfSeveralMessagesGetsThemAllUnderStrictOrder() throws Exception {
        start("queue.orders.maxWaiting=1&queue.orders.immediateDeliveries=1");
        send("orders", "first", "second");
        consume();
        next(consumer);
        failNext();

        advance(1_000);

        assertThat(texts(drain(consumer))).containsExactly("first", "second");
    }

    @Everywhere(restarts = true)
    void backOffAndStrictOrderSurviveARestart() throws Exception {
        start("queue.orders.maxWaiting=1&queue.orders.immediateDeliveries=1&queue.orders.backoff=1m");
        send("orders", "first", "second");
        consume();
        failNext();
        crash();

        advance(59_999);
        assertThat(drain("orders")).isEmpty();
        advance(1);
        assertThat(text(only("orders"))).isEqualTo("first");
        assertThat(text(only("orders"))).isEqualTo("second");
    }

    @Everywhere
    void aWaitingMessageStillExpiresAndFreesItsQueue() throws Exception {
        start("queue.orders.maxWaiting=1&queue.orders.immediateDeliveries=1&queue.orders.backoff=10m");
        message("brief").timeToLive(60_000).acknowledge(Msmq.ACK_NACK_RECEIVE).sendTo("orders");
        send("orders", "behind");
        consume();
        failNext();

        advance(60_000);

        assertThat(classOf(only(ACKS))).isEqualTo(MessageClass.NACK_RECEIVE_TIMEOUT);
        assertThat(text(next(consumer))).isEqualTo("behind");
    }

    @Everywhere
    void aPoisonLetterInTheApplicationsQueueMovesToTheSystemOne() throws Exception {
        start("queue.orders.maxDeliveries=1&queue.failed.maxDeliveries=1");
        message("poison").deadLetterQueue("failed").commitTo("orders");

        for (String queue : List.of("orders", "failed")) {
            try (Session failing = transacted()) {
                next(failing.createConsumer(queue(queue)));
            }
        }

        assertThat(text(only(SYSTEM_DEADXACT))).isEqualTo("poison");
    }
}
