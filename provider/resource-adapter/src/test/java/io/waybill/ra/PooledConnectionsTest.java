package io.waybill.ra;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.timeout;
import static org.mockito.Mockito.verify;

import io.waybill.Admin;
import io.waybill.WaybillConnectionFactory;
import io.waybill.xa.Rig;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSProducer;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import jakarta.resource.spi.ConnectionEventListener;
import jakarta.resource.spi.ManagedConnection;
import jakarta.resource.spi.security.PasswordCredential;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import javax.security.auth.Subject;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource
class PooledConnectionsTest extends Container {
    @Test
    void aLostConnectionIsReportedInvalidAndNeverMatched() throws Exception {
        managed.setUrl(rig.url("reconnect=false"));
        send("out", "before");
        ManagedConnection pooled = allocated.get(0);
        ConnectionEventListener pool = mock(ConnectionEventListener.class);
        pooled.addConnectionEventListener(pool);
        assertThat(managed.matchManagedConnections(Set.of(pooled), null, null)).isSameAs(pooled);
        assertThat(managed.getInvalidConnections(Set.of(pooled))).isEmpty();

        rig.crashAndRestart();

        verify(pool, timeout(Rig.PATIENCE_MS)).connectionErrorOccurred(any());
        assertThat(managed.getInvalidConnections(Set.of(pooled))).containsExactly(pooled);
        assertThat(managed.matchManagedConnections(Set.of(pooled), null, null)).isNull();
        pooled.destroy();
        send("out", "after");
        assertThat(rig.drain("out")).containsExactly("before", "after");
    }

    @Test
    void recoveryFailsAtOnceWhileTheServerIsDownAndThenCommitsAnotherConnectionsBranch() throws Exception {
        Xid xid = new com.arjuna.ats.jta.xa.XidImple(new com.arjuna.ats.arjuna.common.Uid());
        try (JMSContext jms = factory.createContext()) {
            JMSProducer producer = jms.createProducer();
            XAResource working = allocated.get(0).getXAResource();
            working.start(xid, XAResource.TMNOFLAGS);
            producer.send(jms.createQueue("out"), "in doubt");
            working.end(xid, XAResource.TMSUCCESS);
            working.prepare(xid);
        }
        managed.setUrl(rig.url("connectTimeout=1h", "reconnectTimeout=1h"));
        rig.crash();

        ManagedConnection forRecovery = managed.createManagedConnection(new Subject(), null);
        ((AutoCloseable) forRecovery.getConnection(new Subject(), null)).close();
        XAResource resource = forRecovery.getXAResource();
        if (transport == Rig.Transport.TCP) {
            assertThatThrownBy(() -> resource.commit(xid, false))
                    .hasFieldOrPropertyWithValue("errorCode", XAException.XAER_RMFAIL);
        }
        rig.start();

        resource.commit(resource.recover(XAResource.TMSTARTRSCAN)[0], false);
        assertThat(rig.drain("out")).containsExactly("in doubt");
    }

    @Test
    void twoConnectionsOfOneUserShareABranchAndAnotherUsersDoesNot() throws Exception {
        transactions.begin();
        send("out", "a");
        send("out", "b");
        assertThat(allocated.get(0).getXAResource().isSameRM(allocated.get(1).getXAResource()))
                .isTrue();
        transactions.commit();

        factory.createContext("ann", "secret").createProducer();
        assertThat(allocated.get(0).getXAResource().isSameRM(allocated.get(2).getXAResource()))
                .isFalse();
        assertThat(rig.drain("out")).containsExactly("a", "b");
    }

    @Test
    void theContainersCredentialsOutrankTheApplicationsUnlessTheyAreEmpty() throws Exception {
        for (String offered : List.of("container", "")) {
            Subject subject = new Subject();
            PasswordCredential credential = new PasswordCredential(offered, new char[0]);
            credential.setManagedConnectionFactory(managed);
            subject.getPrivateCredentials().add(credential);

            ManagedConnection connection =
                    managed.createManagedConnection(subject, Credentials.of("ann", "env:literal"));

            assertThat(connection.getMetaData().getUserName()).isEqualTo(offered.isEmpty() ? "ann" : offered);
            assertThat(managed.matchManagedConnections(Set.of(connection), null, Credentials.of("ann", "other")))
                    .isNull();
        }
    }

    @Test
    void aSessionThatTheContainerHasNotEnlistedRefusesToWorkBesideTheTransaction() throws Exception {
        try (JMSContext jms = factory.createContext()) {
            Queue out = jms.createQueue("out");
            transactions.begin();

            assertThatThrownBy(() -> jms.createProducer().send(out, "stray"))
                    .hasMessageContaining("inside the transaction");
        }
        assertThat(rig.drain("out")).isEmpty();
    }

    @Test
    void aProducerKeepsItsSettingsWhenTheContainerMovesItsHandle() throws Exception {
        Lease[] handle = new Lease[1];
        ManagedConnection first = managed.createManagedConnection(null, null);
        ConnectionFactory spied = (ConnectionFactory) managed.createConnectionFactory(
                (maker, request) -> handle[0] = (Lease) first.getConnection(null, request));
        Session session = spied.createConnection().createSession();
        MessageProducer producer = session.createProducer(session.createQueue("out"));
        producer.setPriority(7);

        ManagedConnection second = managed.createManagedConnection(null, null);
        second.associateConnection(handle[0]);
        first.destroy();
        second.getLocalTransaction().begin();
        producer.send(session.createTextMessage("undone"));
        second.getLocalTransaction().rollback();
        producer.send(session.createTextMessage("moved"));

        assertThat(producer.getPriority()).isEqualTo(7);
        assertThat(rig.drain("out")).containsExactly("moved");
    }

    @Test
    void nothingOfABorrowerOutlastsTheCleanup() throws Exception {
        JMSContext jms = factory.createContext();
        Queue replies = jms.createTemporaryQueue();
        jms.createConsumer(replies);

        allocated.get(0).cleanup();

        assertThat(managed.getInvalidConnections(Set.copyOf(allocated))).isEmpty();
        try (JMSContext other = rig.factory().createContext()) {
            assertThatThrownBy(() -> other.createProducer().send(replies, "late"))
                    .hasCauseInstanceOf(InvalidDestinationException.class);
        }
    }

    @Test
    void aContextWhoseConnectionTheContainerTookBackBorrowsAnotherUnlessItsTransactionIsOver() throws Exception {
        try (JMSContext jms = factory.createContext();
                Admin admin = rig.factory().admin()) {
            Queue out = jms.createQueue("out");
            JMSConsumer consumer = jms.createConsumer(out);
            allocated.get(0).cleanup();
            assertThat(admin.queue("out").consumers()).isZero();

            jms.createProducer().send(out, "again");
            assertThat(consumer.receiveBody(String.class, Rig.PATIENCE_MS)).isEqualTo("again");

            transactions.begin();
            transactions.getTransaction().rollback();
            allocated.get(1).destroy();
            assertThatThrownBy(() -> jms.createProducer().send(out, "late"))
                    .hasMessageContaining("transaction is over");
            transactions.suspend();
        }
        assertThat(allocated).hasSize(2);
    }

    @Test
    void aTemporaryQueueOutlivesItsSessionAsItsConnectionDoes() throws Exception {
        try (Connection connection = factory.createConnection()) {
            Queue replies;
            try (Session session = connection.createSession()) {
                replies = session.createTemporaryQueue();
                session.createProducer(replies).send(session.createTextMessage("answer"));
            }
            connection.start();

            assertThat(connection.createSession().createConsumer(replies).receive(Rig.PATIENCE_MS))
                    .isNotNull();
        }
    }

    @Test
    void aFactoryWithAClientIdServesSeveralBorrowersAtOnce() throws Exception {
        managed.setClientId("auditor");
        try (JMSContext first = factory.createContext();
                JMSContext second = factory.createContext()) {
            Topic prices = first.createTopic("prices");
            JMSConsumer subscriber = first.createDurableConsumer(prices, "audit");
            second.createProducer().send(prices, "42");
            allocated.get(1).cleanup();
            allocated.get(1).destroy();

            assertThat(subscriber.receiveBody(String.class, Rig.PATIENCE_MS)).isEqualTo("42");
        }
    }

    @Test
    void whatAContainerForbidsIsRefusedWithTheReason() throws Exception {
        try (Connection connection = factory.createConnection()) {
            Session session = connection.createSession(Session.SESSION_TRANSACTED);
            MessageConsumer consumer = session.createConsumer(session.createQueue("in"));

            assertThat(session.getTransacted()).isFalse();
            assertThatThrownBy(session::commit).hasMessageContaining("Use a JTA transaction");
            assertThatThrownBy(connection::createSession).hasMessageContaining("one session");
            assertThatThrownBy(() -> connection.setClientID("mine")).hasMessageContaining("setClientID");
            assertThatThrownBy(() -> consumer.setMessageListener(message -> {}))
                    .hasMessageContaining("message-driven bean");
        }
    }

    @Test
    void anEmbeddedQueueManagerLastsUntilTheAdapterStops() throws Exception {
        String url = "waybill:mem:" + UUID.randomUUID();
        managed.setUrl(url);
        send("out", "first");
        send("out", "second");
        for (ManagedConnection connection : allocated) {
            connection.destroy();
        }
        assertThat(takeFrom(url)).isEqualTo("first");

        adapter.stop();

        assertThat(takeFrom(url)).isNull();
    }

    private static String takeFrom(String url) {
        try (WaybillConnectionFactory own = new WaybillConnectionFactory(url);
                JMSContext jms = own.createContext()) {
            return jms.createConsumer(jms.createQueue("out")).receiveBodyNoWait(String.class);
        }
    }
}
