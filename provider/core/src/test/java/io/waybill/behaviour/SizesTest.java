package io.waybill.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waybill.Msmq;
import jakarta.jms.BytesMessage;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.ResourceAllocationException;
import jakarta.jms.Session;
import jakarta.jms.XASession;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import javax.transaction.xa.XAResource;

/** Large bodies, large transactions, and the limits on both. */
class SizesTest extends Behaviour {
    private static final String TOO_LARGE = "MQ_ERROR_INSUFFICIENT_RESOURCES";
    private static final int MIB = 1 << 20;

    /** Returns text in which every piece differs, and so a piece out of place shows. */
    private static String body(int length) {
        StringBuilder text = new StringBuilder(length + 10);
        for (int i = length; text.length() < length; i++) {
            text.append(i);
        }
        return text.substring(0, length);
    }

    private static void assertBodies(List<Message> messages, List<String> bodies) {
        // The bodies themselves would make a failure unreadable.
        assertThat(texts(messages))
                .map(String::hashCode)
                .isEqualTo(bodies.stream().map(String::hashCode).toList());
    }

    @Everywhere
    void bodiesOnEitherSideOfAPieceBoundaryArriveWholeAndInOrder() throws Exception {
        List<byte[]> bodies = new ArrayList<>();
        MessageProducer producer = session().createProducer(queue("orders"));
        for (int length : List.of(MIB, MIB + 1, 1, 2 * MIB, MIB - 1)) {
            byte[] bytes = new byte[length];
            new Random(length).nextBytes(bytes);
            bodies.add(bytes);
            BytesMessage message = session().createBytesMessage();
            message.writeBytes(bytes);
            producer.send(message, length % 2 == 0 ? DeliveryMode.PERSISTENT : DeliveryMode.NON_PERSISTENT, 4, 0);
        }

        for (List<Message> seen : List.of(browse("orders"), drain("orders"))) {
            assertThat(seen)
                    .map(message -> ByteBuffer.wrap(message.getBody(byte[].class)))
                    .isEqualTo(bodies.stream().map(ByteBuffer::wrap).toList());
        }
    }

    @Everywhere(restarts = true)
    void aLargeBodyFollowsItsMessageThroughEveryFateAndACrash() throws Exception {
        start("memoryLimit=1MiB&queue.b.journal=true");
        String body = body(3 * MIB);
        message(body)
                .acknowledge(Msmq.ACK_NACK_RECEIVE)
                .journal(Msmq.DEADLETTER)
                .delay(1_000)
                .commitTo("a,b");
        advance(1_000);
        rejectNext("a", null);
        crash();
        assertBodies(drain("b"), List.of(body));
        crash();

        for (String queue : List.of(Draft.ACKS, Msmq.SYSTEM_DEADXACT, "b;JOURNAL")) {
            assertBodies(drain(queue), List.of(body));
        }
    }

    @Everywhere
    void aMessageOverTheSizeLimitFailsCleanlyAndItsTransactionGoesOn() throws Exception {
        start("maxMessageSize=2MiB");
        Session session = transacted();
        message("before").sendIn(session, "orders");

        assertThat(refused(TOO_LARGE, () -> message(body(2 * MIB)).sendIn(session, "orders")))
                .isInstanceOf(ResourceAllocationException.class)
                .hasMessageContaining("maxMessageSize");

        message("after").sendIn(session, "orders");
        session.commit();
        assertThat(texts(drain("orders"))).containsExactly("before", "after");
    }

    @Everywhere
    void theSendThatPassesTheTransactionLimitFailsAndTheRestCanCommit() throws Exception {
        start("maxTransactionMessages=10");
        Session session = transacted();
        for (String number : numbers(10)) {
            message(number).sendIn(session, "orders");
        }

        assertThat(refused(TOO_LARGE, () -> message("too many").sendIn(session, "orders")))
                .hasMessageContaining("maxTransactionMessages");

        session.commit();
        assertThat(texts(drain("orders"))).isEqualTo(numbers(10));
    }

    @Everywhere
    void tooManyPropertiesOrAnOverlongClientIdOrSubscriptionNameIsRefusedWithTheLimit() throws Exception {
        Draft draft = message("order");
        numbers(1_001).forEach(number -> draft.with("p" + number, 1));

        assertThatThrownBy(() -> draft.sendTo("orders"))
                .isInstanceOf(JMSException.class)
                .hasMessageContaining("1000");
        assertThat(refused("CLIENT_ID_IN_USE", () -> connect("c".repeat(256)))).hasMessageContaining("255");
        assertThat(refused(
                        "MQ_ERROR_ILLEGAL_QUEUE_PATHNAME",
                        () -> session().createSharedConsumer(topic("prices"), "s".repeat(256))))
                .hasMessageContaining("255");
    }

    @Everywhere(restarts = true)
    void aTransactionFarLargerThanMemoryIsAllOrNothingAcrossACrash() throws Exception {
        start("memoryLimit=1MiB");
        List<String> bodies =
                IntStream.range(0, 80).mapToObj(i -> body(100_000 + i)).toList();
        XASession prepared = xaSession();
        Session uncommitted = transacted();
        prepared.getXAResource().start(xid(1), XAResource.TMNOFLAGS);
        for (String body : bodies) {
            message(body).sendIn(prepared, "orders");
            message(body).sendIn(uncommitted, "orders");
        }
        prepared.getXAResource().end(xid(1), XAResource.TMSUCCESS);
        prepared.getXAResource().prepare(xid(1));
        crash();
        assertThat(depth("orders")).isZero();

        xaSession().getXAResource().commit(xid(1), false);
        crash();

        assertBodies(drain("orders"), bodies);
    }

    @Everywhere
    void aTransactionThatReceivedMoreThanStaysInMemoryCanRollBackAndThenReject() throws Exception {
        List<String> bodies =
                IntStream.range(0, 22).mapToObj(i -> body(1_000_000 + i)).toList();
        for (String body : bodies) {
            (body.length() % 2 == 0 ? message(body) : message(body).nonPersistent())
                    .journal(Msmq.DEADLETTER)
                    .sendTo("orders");
        }
        Session session = transacted();
        MessageConsumer consumer = session.createConsumer(queue("orders"));
        drain(consumer);
        session.rollback();

        for (Message message : drain(consumer)) {
            Msmq.reject(message);
        }
        session.commit();

        assertBodies(drain(Msmq.SYSTEM_DEADLETTER), bodies);
    }
}
