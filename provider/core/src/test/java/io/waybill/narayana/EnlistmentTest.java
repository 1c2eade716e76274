package io.waybill.narayana;

import static io.waybill.xa.Rig.PATIENCE_MS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.arjuna.ats.internal.jta.transaction.arjunacore.TransactionImple;
import io.waybill.Msmq;
import io.waybill.xa.Rig;
import jakarta.jms.Connection;
import jakarta.jms.IllegalStateRuntimeException;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.TransactionRolledBackRuntimeException;
import jakarta.transaction.RollbackException;
import jakarta.transaction.Synchronization;
import jakarta.transaction.Transaction;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import javax.transaction.xa.XAException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Which transaction a send or a receive belongs to. */
@ParameterizedClass
@EnumSource(Rig.Transport.class)
class EnlistmentTest extends NarayanaFixture {
    @Test
    void workOnConnectionsThatWereClosedSinceCommitsWithTheTransaction() throws Exception {
        rig.send("in", "request");
        transactions.begin();
        transactions.getTransaction().enlistResource(new Participant());
        send(receive().getBody(String.class));
        assertThat(rig.drain("out")).isEmpty();

        transactions.commit();

        assertThat(rig.drain("out")).containsExactly("request");
        assertThat(rig.depth("in")).isZero();
    }

    @Test
    void anotherResourcesVetoUndoesTheSendAndTheReceive() throws Exception {
        rig.send("in", "request");
        transactions.begin();
        send(receive().getBody(String.class));
        transactions.getTransaction().enlistResource(new Participant() {
            @Override
            void whenPreparing() throws XAException {
                throw new XAException(XAException.XA_RBINTEGRITY);
            }
        });

        assertThatThrownBy(transactions::commit).isInstanceOf(RollbackException.class);

        assertThat(rig.drain("out")).isEmpty();
        assertThat(receive().getIntProperty("JMSXDeliveryCount")).isEqualTo(2);
    }

    @Test
    void connectionsUsedInTurnAreOneResourceSoThatCommitNeedsOnePhase() throws Exception {
        transactions.begin();
        send("a");
        send("b");

        assertThat(((TransactionImple) transactions.getTransaction()).getResources())
                .hasSize(1);
        transactions.commit();
        assertThat(rig.drain("out")).containsExactly("a", "b");
    }

    @Test
    void connectionsOpenAtOnceCommitTogether() throws Exception {
        transactions.begin();
        try (JMSContext first = factory.createContext()) {
            send(first, "a");
            send("b");
        }
        assertThat(rig.drain("out")).isEmpty();

        transactions.commit();

        assertThat(rig.drain("out")).containsExactlyInAnyOrder("a", "b");
    }

    @Test
    void aLongLivedSessionFollowsItsThreadFromTransactionToTransaction() throws Exception {
        rig.send("in", "a", "b", "c");
        try (Connection connection = factory.createConnection()) {
            connection.start();
            Session session = connection.createSession();
            MessageConsumer consumer = session.createConsumer(session.createQueue("in"));
            MessageProducer producer = session.createProducer(session.createQueue("out"));

            producer.send(consumer.receive(PATIENCE_MS));
            transactions.begin();
            producer.send(consumer.receive(PATIENCE_MS));
            transactions.rollback();
            producer.send(consumer.receive(PATIENCE_MS));
            transactions.begin();
            producer.send(consumer.receive(PATIENCE_MS));
            transactions.commit();
        }

        assertThat(rig.drain("out")).containsExactly("a", "b", "c");
        assertThat(rig.depth("in")).isZero();
    }

    @Test
    void workWhileATransactionIsSuspendedIsNotPartOfIt() throws Exception {
        try (JMSContext context = factory.createContext()) {
            transactions.begin();
            send(context, "outer");
            Transaction outer = transactions.suspend();
            send(context, "outside");
            transactions.begin();
            send(context, "inner");
            transactions.commit();
            transactions.resume(outer);
            send(context, "resumed");
            transactions.rollback();
        }

        assertThat(rig.drain("out")).containsExactly("outside", "inner");
    }

    @Test
    void anInnerRollbackLeavesTheSuspendedTransactionWhole() throws Exception {
        try (JMSContext context = factory.createContext()) {
            transactions.begin();
            send(context, "outer");
            Transaction outer = transactions.suspend();
            transactions.begin();
            send(context, "inner");
            transactions.rollback();
            transactions.resume(outer);
            send(context, "resumed");
            transactions.commit();
        }

        assertThat(rig.drain("out")).containsExactly("outer", "resumed");
    }

    @Test
    void synchronizationsCanSendBeforeAndAfterTheCommit() throws Exception {
        reopenWith("poolSize=1", "poolWait=0s");
        transactions.begin();
        transactions.getTransaction().registerSynchronization(new Synchronization() {
            @Override
            public void beforeCompletion() {
                send("before");
            }

            @Override
            public void afterCompletion(int status) {
                send("after");
            }
        });
        transactions.commit();

        assertThat(rig.drain("out")).containsExactly("before", "after");
    }

    @Test
    void aLocalSessionKeepsItsModeAndRefusesToWorkInsideATransaction() throws Exception {
        try (JMSContext local = factory.createContext(JMSContext.SESSION_TRANSACTED)) {
            send(local, "rolled back");
            local.rollback();
            send(local, "committed");
            local.commit();

            transactions.begin();
            assertThatThrownBy(() -> send(local, "neither")).isInstanceOf(IllegalStateRuntimeException.class);
        }

        assertThat(rig.drain("out")).containsExactly("committed");
    }

    @Test
    void aSessionOpenedInsideATransactionJoinsItWhateverItsMode() throws Exception {
        transactions.begin();
        try (JMSContext context = factory.createContext(JMSContext.SESSION_TRANSACTED)) {
            send(context, "a");
        }
        transactions.commit();

        assertThat(rig.drain("out")).containsExactly("a");
    }

    @Test
    void aRejectionTakesEffectAtCommitAlthoughTheConnectionWasClosed() throws Exception {
        rig.send("in", "poison");
        transactions.begin();
        Msmq.reject(receive());
        assertThat(rig.drain(Msmq.SYSTEM_DEADLETTER)).isEmpty();

        transactions.commit();

        assertThat(rig.drain(Msmq.SYSTEM_DEADLETTER)).containsExactly("poison");
    }

    @Test
    void aTransactionMarkedForRollbackTakesNoWork() throws Exception {
        transactions.begin();
        transactions.setRollbackOnly();

        assertThatThrownBy(() -> send("a")).isInstanceOf(TransactionRolledBackRuntimeException.class);
        assertThat(rig.drain("out")).isEmpty();
    }

    @Test
    void aTimeoutRedeliversRefusesTheLateSendAndSparesAPatientTransaction() throws Exception {
        rig.send("in", "request");
        transactions.setTransactionTimeout(30);
        transactions.begin();
        send("patient");
        Transaction patient = transactions.suspend();
        transactions.setTransactionTimeout(1);
        transactions.begin();

        try (JMSContext context = factory.createContext()) {
            JMSConsumer consumer = context.createConsumer(context.createQueue("in"));
            assertThat(consumer.receiveBody(String.class, PATIENCE_MS)).isEqualTo("request");
            // The rollback frees the message while this waits, which must not take it outside the transaction.
            assertThatThrownBy(() -> consumer.receive(PATIENCE_MS)).isInstanceOf(JMSRuntimeException.class);
            assertThatThrownBy(() -> send(context, "late")).isInstanceOf(TransactionRolledBackRuntimeException.class);
            assertThatThrownBy(() -> send("late")).isInstanceOf(TransactionRolledBackRuntimeException.class);
            assertThatThrownBy(transactions::commit).isInstanceOf(RollbackException.class);
            send(context, "afterwards");
        }
        rig.advance(Duration.ofSeconds(20));
        transactions.resume(patient);
        transactions.commit();

        assertThat(rig.drain("out")).containsExactly("afterwards", "patient");
        assertThat(receive().getJMSRedelivered()).isTrue();
    }

    @Test
    void aReceiveInATransactionHandedToAnotherThreadTakesNothingOnceTheFirstRollsItBack() throws Exception {
        try (JMSContext context = factory.createContext()) {
            JMSConsumer consumer = context.createConsumer(context.createQueue("in"));
            transactions.begin();
            send(context, "a");
            Transaction handedOver = transactions.suspend();
            FutureTask<Message> receive = new FutureTask<>(() -> {
                transactions.resume(handedOver);
                return consumer.receive(PATIENCE_MS);
            });
            Thread second = new Thread(receive);
            second.start();
            await().until(() -> second.getState() == Thread.State.TIMED_WAITING);

            handedOver.rollback();
            rig.send("in", "request");

            assertThatThrownBy(receive::get).hasCauseInstanceOf(TransactionRolledBackRuntimeException.class);
        }
        assertThat(rig.drain("in")).containsExactly("request");
    }

    @Test
    void aTransactionThatLosesTheQueueManagerIsReportedAsRolledBack() throws Exception {
        reopenWith("reconnectTimeout=100ms");
        transactions.begin();
        send("a");
        rig.crash();

        assertThatThrownBy(transactions::commit).isInstanceOf(RollbackException.class);
    }

    @Test
    void aCommitThatFindsTheQueueManagerDownFinishesSoonAfterItReturns() throws Exception {
        reopenWith("reconnectTimeout=100ms");
        transactions.begin();
        transactions.getTransaction().enlistResource(new Participant() {
            @Override
            void whenCommitting() {
                rig.crash();
            }
        });
        send("a");
        transactions.commit();

        rig.start();

        await().until(() -> rig.depth("out") == 1);
        assertThat(rig.drain("out")).containsExactly("a");
    }
}
