package io.waybill.narayana;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.arjuna.ats.arjuna.AtomicAction;
import com.arjuna.ats.arjuna.coordinator.BasicAction;
import io.waybill.Admin;
import io.waybill.xa.Rig;
import jakarta.jms.Connection;
import jakarta.jms.IllegalStateException;
import jakarta.jms.IllegalStateRuntimeException;
import jakarta.jms.InvalidDestinationRuntimeException;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.JMSSecurityException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.ResourceAllocationException;
import jakarta.jms.Session;
import jakarta.jms.TemporaryQueue;
import jakarta.transaction.RollbackException;
import jakarta.transaction.Transaction;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Rig.Transport.class)
class PoolTest extends NarayanaFixture {
    @Test
    void aConnectionIsHeldUntilItsTransactionCompletesAndThePoolSaysWhenItIsEmpty() throws Exception {
        reopenWith("poolSize=1", "poolWait=50ms");
        transactions.begin();
        send("a");
        Transaction holder = transactions.suspend();

        assertThatThrownBy(factory::createConnection)
                .isInstanceOf(ResourceAllocationException.class)
                .hasMessageContaining("poolSize");
        transactions.resume(holder);
        send("b");
        transactions.commit();
        send("c");

        assertThat(rig.drain("out")).containsExactly("a", "b", "c");
    }

    @Test
    void aPoolOfOneSurvivesTransactionsThatTimeOutAroundEnlistment() throws Exception {
        reopenWith("poolSize=1");
        ScheduledExecutorService reaper = Executors.newSingleThreadScheduledExecutor();
        Random random = new Random(1);
        try {
            for (int i = 0; i < 100; i++) {
                transactions.begin();
                // This is the call that Narayana's own timeout thread makes, but that counts in whole seconds.
                AtomicAction action = (AtomicAction) BasicAction.Current();
                Future<Integer> reaped =
                        reaper.schedule(() -> action.cancel(), random.nextInt(1_500), TimeUnit.MICROSECONDS);
                assertThatThrownBy(() -> {
                            while (true) {
                                send("doomed");
                            }
                        })
                        .isInstanceOf(JMSRuntimeException.class);
                reaped.get();
                transactions.rollback();
            }
        } finally {
            reaper.shutdown();
        }

        send("outside");
        transactions.begin();
        send("good");
        transactions.commit();
        assertThat(rig.drain("out")).containsExactly("outside", "good");
    }

    @Test
    void aFullPoolWorksAtOnceAfterTheQueueManagerRestarts() throws Exception {
        reopenWith("poolSize=3");
        try (JMSContext first = factory.createContext();
                JMSContext second = factory.createContext()) {
            send(first, "a");
            send(second, "b");
            send("c");
        }

        rig.crashAndRestart();

        transactions.begin();
        send("d");
        transactions.commit();
        send("e");
        assertThat(rig.drain("out")).containsExactly("a", "b", "c", "d", "e");
    }

    @Test
    void workersWithAConnectionAndConsumerForEachMessageProcessEachOnceAndFlagNone() throws Exception {
        reopenWith("poolSize=2");
        List<String> texts = IntStream.range(0, 120).mapToObj(String::valueOf).toList();
        rig.send("in", texts.toArray(String[]::new));
        Callable<Void> work = () -> {
            transactions.begin();
            Message request = receive();
            assertThat(request.getJMSRedelivered()).isFalse();
            send(request.getBody(String.class));
            transactions.commit();
            return null;
        };

        ExecutorService workers = Executors.newFixedThreadPool(4);
        try {
            for (Future<Void> done : workers.invokeAll(Collections.nCopies(texts.size(), work))) {
                done.get();
            }
        } finally {
            workers.shutdown();
        }

        assertThat(rig.drain("out")).containsExactlyInAnyOrderElementsOf(texts);
        assertThat(rig.depth("in")).isZero();
    }

    @Test
    void aClosedHandleCannotReachTheNextBorrowersConnection() throws Exception {
        Connection connection = factory.createConnection();
        Session session = connection.createSession();
        MessageProducer producer = session.createProducer(session.createQueue("out"));
        Message message = session.createMessage();
        connection.close();
        connection.close();

        assertThatThrownBy(connection::start).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(session::createMessage).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(() -> producer.send(message)).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void nothingOfOneBorrowerReachesTheNext() throws Exception {
        reopenWith("poolSize=1");
        try (Connection first = factory.createConnection()) {
            first.setExceptionListener(failure -> {});
            first.start();
            Session session = first.createSession();
            session.createConsumer(session.createQueue("in"));
            session.createProducer(session.createQueue("out")).setDeliveryDelay(60_000);
        }
        rig.send("in", "request");

        try (Connection next = factory.createConnection();
                Admin admin = factory.admin()) {
            Session session = next.createSession();
            assertThat(next.getExceptionListener()).isNull();
            assertThat(admin.queue("in").consumers()).isZero();
            assertThat(session.createConsumer(session.createQueue("in")).receiveNoWait())
                    .isNull();
            session.createProducer(session.createQueue("out")).send(session.createTextMessage("prompt"));
        }
        assertThat(rig.drain("out")).containsExactly("prompt");
    }

    @Test
    void aTemporaryQueueEndsWithItsBorrower() {
        TemporaryQueue replies;
        try (JMSContext context = factory.createContext()) {
            replies = context.createTemporaryQueue();
        }

        try (JMSContext context = factory.createContext()) {
            assertThatThrownBy(() -> context.createProducer().send(replies, "late"))
                    .isInstanceOf(InvalidDestinationRuntimeException.class);
        }
    }

    @Test
    void aListenerAcknowledgesByItselfAndMayNotCloseItsOwnConnection() throws Exception {
        CompletableFuture<Exception> refusal = new CompletableFuture<>();
        try (Connection connection = factory.createConnection()) {
            Session session = connection.createSession();
            session.createConsumer(session.createQueue("in")).setMessageListener(message -> {
                try {
                    connection.close();
                    refusal.complete(null);
                } catch (JMSException refused) {
                    refusal.complete(refused);
                }
            });
            connection.start();
            rig.send("in", "request");

            assertThat(refusal.get()).isInstanceOf(IllegalStateException.class);
        }
        assertThat(rig.depth("in")).isZero();
    }

    @Test
    void anUnsharedDurableSubscriptionNeedsTheFactoryToHaveAClientId() throws Exception {
        try (JMSContext context = factory.createContext()) {
            assertThatThrownBy(() -> context.createDurableConsumer(context.createTopic("prices"), "audit"))
                    .isInstanceOf(IllegalStateRuntimeException.class);
        }
        reopenWith("clientId=auditor");
        assertThat(takeFromSubscription()).isNull();
        try (JMSContext context = rig.factory().createContext()) {
            context.createProducer().send(context.createTopic("prices"), "42");
        }

        transactions.begin();
        assertThat(takeFromSubscription()).isEqualTo("42");
        transactions.rollback();
        transactions.begin();
        assertThat(takeFromSubscription()).isEqualTo("42");
        transactions.commit();

        assertThat(takeFromSubscription()).isNull();
    }

    private String takeFromSubscription() {
        try (JMSContext context = factory.createContext()) {
            return context.createDurableConsumer(context.createTopic("prices"), "audit")
                    .receiveBodyNoWait(String.class);
        }
    }

    @Test
    void aBorrowerCannotChangeTheUserOrTheClientId() throws Exception {
        assertThatThrownBy(() -> factory.createConnection("other", "secret"))
                .isInstanceOf(JMSSecurityException.class)
                .hasMessageNotContaining("secret");
        try (Connection connection = factory.createConnection("", "")) {
            assertThatThrownBy(() -> connection.setClientID("mine")).hasMessageContaining("clientId");
        }
    }

    @Test
    void closingTheFactoryWakesAWaitingBorrowerAndRollsBackOpenWork() throws Exception {
        reopenWith("poolSize=1", "poolWait=10m");
        rig.send("in", "request");
        transactions.begin();
        send(receive().getBody(String.class));
        FutureTask<Connection> waiting = new FutureTask<>(factory::createConnection);
        Thread borrower = new Thread(waiting);
        borrower.start();
        await().until(() -> borrower.getState() == Thread.State.TIMED_WAITING);

        factory.close();

        assertThatThrownBy(waiting::get).hasCauseInstanceOf(IllegalStateException.class);
        assertThatThrownBy(transactions::commit).isInstanceOf(RollbackException.class);
        assertThat(rig.drain("out")).isEmpty();
        assertThat(rig.drain("in")).containsExactly("request");
    }
}
