package io.waybill.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waybill.Msmq;
import jakarta.jms.Connection;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import jakarta.jms.XASession;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;

/** What comes again after a failure, how it is flagged, and what is charged to it. */
class RedeliveryTest extends Behaviour {
    @Everywhere(restarts = true)
    void underAutoAcknowledgeOnlyTheLastMessageCanComeAgain() throws Exception {
        send("orders", numbers(200));
        MessageConsumer consumer = session().createConsumer(queue("orders"));
        for (int i = 0; i < 100; i++) {
            next(consumer);
        }

        crash();

        List<String> rest = texts(drain("orders"));
        assertThat(rest).isIn(numbers(200).subList(99, 200), numbers(200).subList(100, 200));
    }

    @Everywhere(restarts = true)
    void aListenerThatIsCutOffSeesOnlyItsPresentMessageAgain() throws Exception {
        send("orders", numbers(100));
        CountDownLatch crashed = new CountDownLatch(1);
        session(Session.AUTO_ACKNOWLEDGE).createConsumer(queue("orders")).setMessageListener(message -> {
            if (text(message).equals("50")) {
                manager().crash();
                crashed.countDown();
            }
        });
        await(crashed);

        stop();

        List<Message> rest = drain("orders");
        assertThat(texts(rest)).isEqualTo(numbers(100).subList(50, 100));
        assertThat(rest.get(0).getJMSRedelivered()).isTrue();
    }

    @Everywhere(restarts = true)
    void aCrashFlagsAllThatWasOutstandingButChargesOnlyTheOldest() throws Exception {
        start("queue.orders.maxDeliveries=1");
        send("orders", numbers(20));
        assertThat(drain(transacted().createConsumer(queue("orders")))).hasSize(20);

        crash();

        List<Message> again = drain("orders");
        assertThat(texts(again)).isEqualTo(numbers(20).subList(1, 20));
        assertThat(again).map(Message::getJMSRedelivered).containsOnly(true);
        assertThat(text(only(Msmq.SYSTEM_DEADXACT))).isEqualTo("0");
    }

    @Everywhere(restarts = true)
    void repeatedCrashesDoNotSpendTheLimitOfMessagesThatWereOnlyPrefetched() throws Exception {
        start("queue.orders.maxDeliveries=3");
        send("orders", numbers(30));
        List<Message> received = new ArrayList<>();
        for (int round = 0; round < 5; round++) {
            MessageConsumer consumer = session(Session.CLIENT_ACKNOWLEDGE).createConsumer(queue("orders"));
            received.add(next(consumer));
            received.add(next(consumer));
            received.get(received.size() - 1).acknowledge();
            crash();
        }

        received.addAll(drain("orders"));

        assertThat(texts(received)).isEqualTo(numbers(30));
        assertNoDeadLetters();
    }

    @Everywhere
    void closingWithoutAcknowledgingFlagsWhatWasReceivedAndNothingThatWasOnlyPrefetched() throws Exception {
        send("orders", numbers(10));
        try (Connection connection = connect()) {
            MessageConsumer consumer =
                    connection.createSession(Session.CLIENT_ACKNOWLEDGE).createConsumer(queue("orders"));
            for (int i = 0; i < 3; i++) {
                next(consumer);
            }
        }

        List<Message> again = drain("orders");

        assertThat(texts(again)).isEqualTo(numbers(10));
        assertThat(again).map(Behaviour::deliveryCount).containsExactly(2, 2, 2, 1, 1, 1, 1, 1, 1, 1);
        assertThat(again)
                .allSatisfy(message -> assertThat(message.getJMSRedelivered()).isEqualTo(deliveryCount(message) > 1));
    }

    @Everywhere
    void recoverStartsAgainAtTheFirstUnacknowledgedMessage() throws Exception {
        send("orders", numbers(6));
        Session session = session(Session.CLIENT_ACKNOWLEDGE);
        MessageConsumer consumer = session.createConsumer(queue("orders"));
        next(consumer).acknowledge();
        next(consumer);
        next(consumer);

        session.recover();

        assertThat(drain(consumer))
                .map(message -> text(message) + "x" + deliveryCount(message))
                .containsExactly("1x2", "2x2", "3x1", "4x1", "5x1");
    }

    @Everywhere
    void aClosedConsumersMessagesStayWithItsSession() throws Exception {
        send("orders", "held", "prefetched");
        Session session = transacted();
        try (MessageConsumer consumer = session.createConsumer(queue("orders"))) {
            next(consumer);
        }
        assertThat(text(only("orders"))).isEqualTo("prefetched");

        session.commit();

        assertThat(depth("orders")).isZero();
    }

    @Everywhere(restarts = true)
    void theDeliveryCountSurvivesARestartAndACrashNeverLowersIt() throws Exception {
        send("orders", "order");
        Session session = transacted();
        MessageConsumer consumer = session.createConsumer(queue("orders"));
        for (int count = 1; count <= 4; count++) {
            assertThat(deliveryCount(next(consumer))).isEqualTo(count);
            session.rollback();
        }
        stop();
        assertThat(deliveryCount(next(transacted().createConsumer(queue("orders")))))
                .isEqualTo(5);

        crash();
        advance(1_000);

        assertThat(deliveryCount(only("orders"))).isEqualTo(6);
    }

    @Everywhere
    void stoppingAndStartingATransactedListenerChargesNothing() throws Exception {
        start("queue.orders.maxDeliveries=1");
        send("orders", numbers(400));
        List<String> committed = new CopyOnWriteArrayList<>();
        while (committed.size() < 400) {
            CountDownLatch some = new CountDownLatch(Math.min(20, 400 - committed.size()));
            try (Connection connection = connect()) {
                Session session = connection.createSession(Session.SESSION_TRANSACTED);
                session.createConsumer(queue("orders")).setMessageListener(listener(message -> {
                    session.commit();
                    committed.add(text(message));
                    some.countDown();
                }));
                await(some);
            }
        }

        assertThat(committed).isEqualTo(numbers(400));
        assertNoDeadLetters();
    }

    @Everywhere
    void dupsOkAcknowledgesAllThatWasReceivedWithoutFurtherCalls() throws Exception {
        send("orders", numbers(300));
        MessageConsumer consumer = session(Session.DUPS_OK_ACKNOWLEDGE).createConsumer(queue("orders"));

        for (int i = 0; i < 100; i++) {
            next(consumer);
        }

        eventually(() -> assertThat(depth("orders")).isEqualTo(200));
    }

    @Everywhere
    void aBlockedListenerDoesNotStarveAnother() throws Exception {
        CountDownLatch others = new CountDownLatch(20);
        for (int i = 0; i < 2; i++) {
            connect().createSession().createConsumer(queue("orders")).setMessageListener(message -> {
                if (text(message).equals("slow")) {
                    await(others);
                } else if (!text(message).equals("warm")) {
                    others.countDown();
                }
            });
        }
        send("orders", Collections.nCopies(100, "warm"));
        eventually(() -> assertThat(depth("orders")).isZero());

        send("orders", Stream.concat(Stream.of("slow"), numbers(20).stream()).toList());

        await(others);
    }

    @Everywhere
    void aWaitingConsumerAndReceiveNoWaitGetWhatAnIdleConsumerPrefetched() throws Exception {
        MessageConsumer busy = connect().createSession().createConsumer(queue("orders"));
        for (boolean waits : List.of(true, false)) {
            send("orders", numbers(30));
            MessageConsumer idle = connect().createSession().createConsumer(queue("orders"));
            List<Message> received = new ArrayList<>();
            while (received.size() < 30) {
                received.add(received.size() < 10 ? next(idle) : waits ? next(busy) : busy.receiveNoWait());
            }

            assertThat(received)
                    .doesNotContainNull()
                    .map(Message::getJMSRedelivered)
                    .containsOnly(false);
            assertThat(texts(received)).containsExactlyInAnyOrderElementsOf(numbers(30));
        }
    }

    @Everywhere
    void aHigherPriorityOvertakesWhatIsPrefetched() throws Exception {
        send("orders", numbers(50));
        MessageConsumer consumer = session().createConsumer(queue("orders"));
        for (int i = 0; i < 10; i++) {
            next(consumer);
        }

        message("urgent").priority(9).sendTo("orders");
        advance(0);

        assertThat(texts(drain(consumer))).hasSize(41).startsWith("urgent", "10");
    }

    @Everywhere
    void aSlowListenersMessagesAreEachConsumedOrExpiredNeverBoth() throws Exception {
        for (String number : numbers(30)) {
            message("x".repeat(200_000))
                    .with(Msmq.LABEL, number)
                    .acknowledge(Msmq.ACK_FULL_RECEIVE)
                    .timeToLive(50_000)
                    .sendTo("orders");
        }
        message("last").with(Msmq.LABEL, "last").sendTo("orders");
        BlockingQueue<Object> consumed = new LinkedBlockingQueue<>();
        connect().createSession().createConsumer(queue("orders")).setMessageListener(listener(message -> {
            advance(10_000);
            consumed.add(property(message, Msmq.LABEL));
        }));
        eventually(() -> assertThat(consumed).contains("last"));

        List<Object> received = properties(drain(Draft.ACKS, "JMS_MSMQ_ClassName = 'ACK_RECEIVE'"), Msmq.LABEL);
        List<Object> expired = properties(drain(Draft.ACKS), Msmq.LABEL);

        assertThat(consumed).containsAll(received).hasSize(received.size() + 1);
        assertThat(expired).isNotEmpty();
        assertThat(Stream.concat(received.stream(), expired.stream())).containsExactlyInAnyOrderElementsOf(numbers(30));
    }

    @Everywhere
    void anXaSessionOutsideABranchAcknowledgesByItself() throws Exception {
        send("orders", "first", "second");
        try (XASession session = xaSession()) {
            next(session.createConsumer(queue("orders")));
        }

        assertThat(text(only("orders"))).isEqualTo("second");
    }

    @Everywhere
    void afterItsBranchTimedOutAnXaSessionTakesNoWorkUntilItsNextStart() throws Exception {
        send("inbox", "request", "other");
        XASession session = xaSession();
        XAResource resource = session.getXAResource();
        MessageConsumer consumer = session.createConsumer(queue("inbox"));
        resource.setTransactionTimeout(1);
        resource.start(xid(1), XAResource.TMNOFLAGS);
        next(consumer);
        message("early").sendIn(session, "replies");
        advance(1_000);

        refused("XA_RBTIMEOUT", () -> message("late").sendIn(session, "replies"));
        assertThatThrownBy(() -> resource.end(xid(1), XAResource.TMSUCCESS))
                .hasFieldOrPropertyWithValue("errorCode", XAException.XA_RBTIMEOUT);
        resource.rollback(xid(1));
        refused("XA_RBTIMEOUT", () -> message("later").sendIn(session, "replies"));
        refused("XA_RBTIMEOUT", consumer::receiveNoWait);

        resource.start(xid(2), XAResource.TMNOFLAGS);
        message("again " + text(next(consumer))).sendIn(session, "replies");
        resource.end(xid(2), XAResource.TMSUCCESS);
        resource.commit(xid(2), true);
        assertThat(text(only("replies"))).isEqualTo("again request");
    }
}
