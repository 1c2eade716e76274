package io.waybill.network;

import static io.waybill.network.Rig.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waybill.Admin;
import io.waybill.Msmq;
import io.waybill.QueueSettings;
import io.waybill.WaybillConnectionFactory;
import io.waybill.protocol.Request;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.InvalidClientIDException;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.XAJMSContext;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** What an application sees when the network or the server fails. */
class OutageTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @TempDir
    Path directory;

    @Test
    void cutConnectionsDoNotSpendTheDeliveryLimitOfPrefetchedMessages() throws Exception {
        Site site = Site.inMemory(rig);
        WaybillConnectionFactory factory = site.factory("");
        Admin admin = rig.keep(factory.admin());
        admin.createQueue("work", QueueSettings.DEFAULTS.withMaxDeliveries(3));
        JMSContext context = rig.keep(factory.createContext());
        IntStream.range(0, 100).forEach(n -> context.createProducer().send(context.createQueue("work"), "" + n));

        List<String> received = new ArrayList<>();
        WaybillConnectionFactory fragile = site.factory("reconnect=false");
        for (int n = 0; n <= 20; n++) {
            try (JMSContext doomed = fragile.createContext(JMSContext.CLIENT_ACKNOWLEDGE)) {
                JMSConsumer consumer = doomed.createConsumer(doomed.createQueue("work"));
                for (int count = n < 20 ? 1 : 80; count > 0; count--) {
                    received.add(consumer.receiveBody(String.class, 20_000));
                }
                doomed.acknowledge();
                site.proxy.cut();
            }
        }
        assertThat(received).doesNotContainNull().doesNotHaveDuplicates().hasSize(100);
        assertThat(admin.queue(Msmq.SYSTEM_DEADLETTER).messages()).isZero();
    }

    @Test
    void receiveAndCloseAreBoundedWhenTheServerFallsSilent() throws Exception {
        Site site = Site.inMemory(rig);
        Connection connection = site.connect("heartbeatTimeout=1h");
        Session session = connection.createSession();
        MessageConsumer consumer = session.createConsumer(session.createQueue("empty"));
        connection.start();
        site.proxy.fallSilent();

        long startNs = System.nanoTime();
        assertThat(consumer.receive(1_000)).isNull();
        connection.close();
        assertThat(Duration.ofNanos(System.nanoTime() - startNs)).isLessThan(Duration.ofSeconds(15));
    }

    @Test
    void aClientIdIsFreeOnCloseAndSoonAfterASilentCut() throws Exception {
        Site site = Site.inMemory(rig);
        WaybillConnectionFactory factory = site.factory("clientId=only");
        for (int n = 0; n < 100; n++) {
            factory.createConnection().close();
        }
        JMSContext holder = rig.keep(site.factory("clientId=only&heartbeatTimeout=1s&reconnect=false")
                .createContext());
        holder.createDurableConsumer(holder.createTopic("news"), "all").close();
        holder.createProducer().send(holder.createTopic("news"), "kept");
        assertThatThrownBy(factory::createConnection).isInstanceOf(InvalidClientIDException.class);

        site.proxy.fallSilent();
        await().ignoreExceptions()
                .untilAsserted(() -> factory.createConnection().close());
        JMSContext heir = rig.keep(factory.createContext());
        assertThat(heir.createDurableConsumer(heir.createTopic("news"), "all").receiveBody(String.class, 20_000))
                .isEqualTo("kept");
    }

    @Test
    void listenersAndTemporaryQueuesOutliveARestartUnnoticed() throws Exception {
        Site site = new Site(rig, "waybill:file:" + directory);
        List<JMSException> complaints = new CopyOnWriteArrayList<>();
        JMSContext replier = rig.keep(site.factory("").createContext());
        JMSContext asker = rig.keep(site.factory("").createContext());
        replier.setExceptionListener(complaints::add);
        asker.setExceptionListener(complaints::add);
        Destination answers = asker.createTemporaryQueue();
        JMSConsumer hearer = asker.createConsumer(answers);
        replier.createConsumer(replier.createQueue("questions")).setMessageListener(question -> {
            try {
                replier.createProducer().send(question.getJMSReplyTo(), question.getBody(String.class));
            } catch (JMSException failure) {
                complaints.add(failure);
            }
        });

        for (int restart = 0; restart < 3; restart++) {
            site.crashAndRestart();
            String question = "after restart " + restart;
            asker.createProducer().setJMSReplyTo(answers).send(asker.createQueue("questions"), question);
            await().until(() -> question.equals(hearer.receiveBody(String.class, 100)));
        }
        assertThat(complaints).isEmpty();
    }

    @Test
    void aDifferentQueueManagerIsNotAskedAboutACommitThatWasCutOff() throws Exception {
        Site first = Site.inMemory(rig);
        Site other = Site.inMemory(rig);
        Session session = first.connect("").createSession(Session.SESSION_TRANSACTED);
        session.createProducer(session.createQueue("work")).send(session.createTextMessage("committed"));
        first.proxy.pointAt(other.port());
        first.proxy.loseReply(Request.Commit.class::isInstance);

        assertThatThrownBy(session::commit)
                .hasMessageContaining("different queue manager")
                .isInstanceOfSatisfying(
                        JMSException.class,
                        failure -> assertThat(failure.getErrorCode()).isEqualTo("OUTCOME_UNKNOWN"));
        first.proxy.pointAt(first.port());
        assertThat(Site.texts(first.factory(""), "work")).containsExactly("committed");
    }

    @Test
    void sendsJustBeforeACloseWhoseReplyIsLostArriveOnce() throws Exception {
        Site site = Site.inMemory(rig);
        Connection connection = site.connect("");
        Session session = connection.createSession();
        MessageProducer producer = session.createProducer(session.createQueue("work"));
        producer.setDeliveryMode(DeliveryMode.NON_PERSISTENT);
        for (int n = 0; n < 3; n++) {
            producer.send(session.createTextMessage("" + n));
        }
        site.proxy.loseReply(Request.CloseSession.class::isInstance);
        session.close();
        await().until(() -> site.proxy.losses() == 1);

        Session later = connection.createSession();
        later.createProducer(later.createQueue("work")).send(later.createTextMessage("last"));
        assertThat(Site.texts(site.factory(""), "work")).containsExactly("0", "1", "2", "last");
    }

    @Test
    void theExceptionListenerHearsOfALossAlthoughTheCallerThatMetItClosesAtOnce() throws Exception {
        Site site = Site.inMemory(rig);
        WaybillConnectionFactory factory = site.factory("reconnect=false");
        List<JMSException> heard = new CopyOnWriteArrayList<>();

        for (int round = 0; round < 50; round++) {
            try (Connection connection = factory.createConnection()) {
                connection.setExceptionListener(heard::add);
                site.proxy.cut();
                assertThatThrownBy(() -> {
                            while (true) {
                                connection.createSession();
                            }
                        })
                        .isInstanceOf(JMSException.class);
            }
        }

        await().untilAsserted(() -> assertThat(heard).hasSize(50));
    }

    @Test
    void withoutReconnectionTheExceptionListenerHearsOnceAndMayStartAfresh() throws Exception {
        Site site = Site.inMemory(rig);
        WaybillConnectionFactory factory = site.factory("reconnect=false");
        JMSContext first = factory.createContext();
        BlockingQueue<JMSContext> replacements = new LinkedBlockingQueue<>();
        first.setExceptionListener(lost -> {
            first.close();
            replacements.add(rig.keep(factory.createContext()));
        });
        first.createConsumer(first.createQueue("work")).setMessageListener(message -> {});
        site.proxy.cut();

        JMSContext second = replacements.take();
        second.createProducer().send(second.createQueue("work"), "resumed");
        assertThat(second.createConsumer(second.createQueue("work")).receiveBody(String.class, 20_000))
                .isEqualTo("resumed");
        assertThat(replacements).isEmpty();
    }

    @Test
    void anOutageIsAFailureOfTheResourceManagerAndNotARollback() throws Exception {
        Site site = Site.inMemory(rig);
        XAJMSContext context = rig.keep(site.factory("reconnectTimeout=200ms").createXAContext());
        XAResource resource = context.getXAResource();
        Xid xid = new Branch();
        resource.start(xid, XAResource.TMNOFLAGS);
        context.createProducer().send(context.createQueue("work"), "in doubt");
        resource.end(xid, XAResource.TMSUCCESS);
        resource.prepare(xid);
        site.proxy.shut();

        assertThatThrownBy(() -> resource.rollback(xid))
                .isInstanceOfSatisfying(
                        XAException.class,
                        failure -> assertThat(failure.errorCode).isEqualTo(XAException.XAER_RMFAIL));
        site.proxy.reopen();
        rig.keep(site.factory("").createXAContext()).getXAResource().commit(xid, false);
        assertThat(Site.texts(site.factory(""), "work")).containsExactly("in doubt");
    }
}
