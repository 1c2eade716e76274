package io.waybill.network;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.waybill.Admin;
import io.waybill.Msmq;
import io.waybill.QueueInfo;
import io.waybill.QueueSettings;
import io.waybill.WaybillConnectionFactory;
import io.waybill.admin.AuditEntry;
import io.waybill.error.Text;
import io.waybill.protocol.Request;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.IllegalStateRuntimeException;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import jakarta.jms.TransactionRolledBackRuntimeException;
import jakarta.jms.XAJMSContext;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * An application that makes every kind of request, and does its work again only when told that it was rolled back. It
 * runs once for each kind of request lost, and once for each kind of reply, and must always leave the same queues.
 */
class LostFrameTest {
    private static final String LARGE = "large".repeat(500_000);
    private static final long WAIT_MS = 20_000;

    @TestFactory
    Stream<DynamicTest> nothingIsLostOrDoubled() {
        Map<String, Predicate<Request>> kinds = new LinkedHashMap<>();
        for (Class<?> kind : Request.class.getPermittedSubclasses()) {
            kinds.put(kind.getSimpleName(), kind::isInstance);
        }
        kinds.put("a streamed Send", sending(send -> send.streamed() && send.unit() == Request.Unit.NONE));
        kinds.put("a staged Send", sending(send -> send.body() == null));
        kinds.put("a transacted Send", sending(send -> send.unit() == Request.Unit.LOCAL));
        kinds.put("a branch's Send", sending(send -> send.unit() == Request.Unit.BRANCH));
        kinds.put("a later StagePiece", request -> request instanceof Request.StagePiece piece && piece.index() == 2);
        kinds.put("a one-phase XaCommit", request -> request instanceof Request.XaCommit commit && commit.onePhase());
        return kinds.entrySet().stream()
                .flatMap(kind -> Stream.of(
                        dynamicTest(
                                "losing " + kind.getKey(),
                                () -> run(kind.getKey(), proxy -> proxy.loseRequest(kind.getValue()))),
                        dynamicTest(
                                "losing the reply to " + kind.getKey(),
                                () -> run(
                                        "the reply to " + kind.getKey(), proxy -> proxy.loseReply(kind.getValue())))));
    }

    private static Predicate<Request> sending(Predicate<Request.Send> matches) {
        return request -> request instanceof Request.Send send && matches.test(send);
    }

    private static void run(String lost, Consumer<Proxy> fault) throws Exception {
        try (Rig rig = new Rig()) {
            Site site = Site.inMemory(rig);
            fault.accept(site.proxy);
            WaybillConnectionFactory factory = site.factory("");
            Admin admin = rig.keep(factory.admin());
            admin.createQueue("orders");
            admin.configureQueue("orders", QueueSettings.DEFAULTS.withMaxDeliveries(50));
            admin.pauseQueue("orders");
            admin.resumeQueue("orders");
            assertThat(admin.auditLog()).extracting(AuditEntry::action).containsOnlyOnce("pause 'orders'");

            send(factory);
            sendInTransactions(factory);
            sendInBranches(factory);
            assertThat(Site.texts(factory, "orders"))
                    .containsExactly(
                            "persistent",
                            "streamed 0",
                            "streamed 1",
                            "streamed 2",
                            LARGE,
                            "committed 0",
                            "committed 1",
                            "two phases",
                            "one phase");

            consume(factory, admin);
            subscribe(factory, admin);
            admin.deleteQueue("orders");
            assertThat(admin.listQueues()).extracting(QueueInfo::name).doesNotContain("orders");
            Rig.await().until(() -> site.proxy.losses() == 1);
        } catch (Exception | AssertionError failure) {
            throw new AssertionError("After losing " + lost + ": " + Text.quote(failure.toString()), failure);
        }
    }

    private static void send(WaybillConnectionFactory factory) {
        try (JMSContext context = factory.createContext()) {
            Queue orders = context.createQueue("orders");
            context.createProducer().send(orders, "persistent");
            for (int n = 0; n < 3; n++) {
                context.createProducer()
                        .setDeliveryMode(DeliveryMode.NON_PERSISTENT)
                        .send(orders, "streamed " + n);
            }
            context.createProducer().send(orders, LARGE);
        }
    }

    private static void sendInTransactions(WaybillConnectionFactory factory) {
        try (JMSContext context = factory.createContext(JMSContext.SESSION_TRANSACTED)) {
            Queue orders = context.createQueue("orders");
            context.createProducer().send(orders, "rolled back");
            context.rollback();
            againIfUndone(() -> {
                context.createProducer().send(orders, "committed 0").send(orders, "committed 1");
                context.commit();
            });
        }
    }

    private static void sendInBranches(WaybillConnectionFactory factory) throws XAException {
        try (XAJMSContext context = factory.createXAContext()) {
            XAResource resource = context.getXAResource();
            branch(context, "rolled back", resource::rollback);
            branch(context, "two phases", xid -> {
                resource.prepare(xid);
                assertThat(resource.recover(XAResource.TMSTARTRSCAN)).hasSize(1);
                resource.commit(xid, false);
            });
            branch(context, "one phase", xid -> resource.commit(xid, true));
            assertThat(resource.recover(XAResource.TMSTARTRSCAN)).isEmpty();
        }
    }

    private interface Completion {
        void complete(Xid xid) throws XAException;
    }

    private static void branch(XAJMSContext context, String text, Completion completion) throws XAException {
        Xid xid = new Branch();
        context.getXAResource().start(xid, XAResource.TMNOFLAGS);
        try {
            try {
                context.createProducer().send(context.createQueue("orders"), text);
            } finally {
                context.getXAResource().end(xid, XAResource.TMSUCCESS);
            }
            completion.complete(xid);
        } catch (XAException refused) {
            assertThat(refused.errorCode).isEqualTo(XAException.XA_RBROLLBACK);
            branch(context, text, completion);
        }
    }

    private static void consume(WaybillConnectionFactory factory, Admin admin) throws JMSException {
        try (JMSContext context = factory.createContext(JMSContext.CLIENT_ACKNOWLEDGE)) {
            Queue orders = context.createQueue("orders");
            JMSConsumer consumer = context.createConsumer(orders);
            againIfUndone(() -> {
                assertThat(consumer.receiveBody(String.class, WAIT_MS)).isEqualTo("persistent");
                context.acknowledge();
            });
            againIfUndone(() -> {
                Message message = consumer.receive(WAIT_MS);
                Msmq.reject(message, "No stock.");
                context.acknowledge();
            });
            // This one gets the rest only once the first has given back what it prefetched.
            try (JMSContext other = factory.createContext(JMSContext.SESSION_TRANSACTED)) {
                JMSConsumer rival = other.createConsumer(orders);
                againIfUndone(() -> {
                    IntStream.range(0, 7)
                            .forEach(n -> assertThat(rival.receive(WAIT_MS)).isNotNull());
                    other.commit();
                });
            }
        }
        assertThat(admin.queue("orders").messages()).isZero();
    }

    private static void subscribe(WaybillConnectionFactory factory, Admin admin) throws JMSException {
        try (Connection connection = factory.createConnection()) {
            connection.setClientID("subscriber");
            Session session = connection.createSession();
            session.createDurableConsumer(session.createTopic("news"), "all").close();
            session.unsubscribe("all");
            session.createTemporaryQueue().delete();
            session.createProducer(session.createQueue("orders")).send(session.createTextMessage("purged"));
        }
        assertThat(admin.purgeQueue("orders")).isEqualTo(1);
        assertThat(admin.listQueues()).extracting(QueueInfo::name).noneMatch(name -> name.startsWith("SUBSCRIPTION"));
    }

    private interface Work {
        void run() throws JMSException;
    }

    /** One frame is lost, so the second try must succeed. */
    private static void againIfUndone(Work work) {
        try {
            try {
                work.run();
            } catch (TransactionRolledBackRuntimeException | IllegalStateRuntimeException undone) {
                work.run();
            }
        } catch (JMSException failure) {
            throw new AssertionError(failure);
        }
    }
}
