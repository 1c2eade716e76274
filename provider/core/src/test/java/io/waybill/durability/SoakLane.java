package io.waybill.durability;

import io.waybill.Msmq;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSProducer;
import jakarta.jms.Topic;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.BooleanSupplier;

/** One kind of traffic in a soak: it sends numbered messages and receives them again, in order and exactly once. */
final class SoakLane {
    private static final long PATIENCE_MS = 120_000;

    enum Kind {
        SINGLE(1, 0, 1_024),
        ACKNOWLEDGED(1, 0, 1_024),
        /** Its standing backlog takes the messages through H2. */
        BACKLOGGED(100, 20_000, 1_024),
        NON_PERSISTENT(200, 0, 1_024),
        PUBLISHED(20, 200, 4_096),
        LARGE(1, 2, 1_500_000),
        REMOTE(50, 1_000, 1_024);

        final int batch;
        final int standing;
        final int bytes;

        Kind(int batch, int standing, int bytes) {
            this.batch = batch;
            this.standing = standing;
            this.bytes = bytes;
        }

        boolean isTransacted() {
            return batch > 1 && this != NON_PERSISTENT;
        }
    }

    final Kind kind;
    private long sent;
    private long received;

    SoakLane(Kind kind) {
        this.kind = kind;
    }

    long received() {
        return received;
    }

    long receivedBytes() {
        return received * kind.bytes;
    }

    /** Works as fast as it can while {@code going} holds. With {@code drain} it then receives its backlog too. */
    void run(ConnectionFactory factory, BooleanSupplier going, boolean drain) {
        int mode = kind.isTransacted() ? JMSContext.SESSION_TRANSACTED : JMSContext.AUTO_ACKNOWLEDGE;
        try (JMSContext context = factory.createContext(mode)) {
            String name = kind.name();
            Destination to = kind == Kind.PUBLISHED ? context.createTopic(name) : context.createQueue(name);
            JMSConsumer consumer = to instanceof Topic topic
                    ? context.createSharedDurableConsumer(topic, name)
                    : context.createConsumer(to);
            JMSConsumer news = kind == Kind.ACKNOWLEDGED ? context.createConsumer(context.createQueue("news")) : null;
            JMSProducer producer = producer(context);
            while (going.getAsBoolean()) {
                for (int i = 0; i < kind.batch; i++) {
                    producer.send(to, body(sent++, kind.bytes));
                }
                commit(context);
                receiveDownTo(kind.standing, context, consumer);
                if (news != null && news.receive(PATIENCE_MS) == null) {
                    throw new IllegalStateException("No acknowledgment came for message " + received);
                }
            }
            if (drain) {
                receiveDownTo(0, context, consumer);
            }
        }
    }

    private JMSProducer producer(JMSContext context) {
        JMSProducer producer = context.createProducer();
        if (kind == Kind.NON_PERSISTENT) {
            producer.setDeliveryMode(DeliveryMode.NON_PERSISTENT);
        } else if (kind == Kind.ACKNOWLEDGED) {
            producer.setProperty(Msmq.ACKNOWLEDGE, Msmq.ACK_FULL_RECEIVE).setProperty(Msmq.ADMIN_QUEUE, "news");
        } else if (kind == Kind.REMOTE) {
            // Never reached, but it puts each message in the index of times.
            producer.setTimeToLive(86_400_000);
        }
        return producer;
    }

    private void receiveDownTo(int left, JMSContext context, JMSConsumer consumer) {
        for (; sent - received > left; received++) {
            if (!Arrays.equals(consumer.receiveBody(byte[].class, PATIENCE_MS), body(received, kind.bytes))) {
                throw new IllegalStateException(kind + ": message " + received + " is missing, late or changed");
            }
        }
        commit(context);
    }

    private void commit(JMSContext context) {
        if (kind.isTransacted()) {
            context.commit();
        }
    }

    static byte[] body(long number, int length) {
        byte[] body = new byte[length];
        Arrays.fill(body, (byte) number);
        return ByteBuffer.wrap(body).putLong(number).array();
    }
}
