package io.waybill.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.Msmq;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Future;

/** Many threads on one queue that does not fit in memory. A lost wake-up shows as a queue that never empties. */
class ConcurrencyTest extends Behaviour {
    private static final int EACH = Integer.getInteger("concurrency.messages", 700);

    private final List<Object> consumed = Collections.synchronizedList(new ArrayList<>());
    private volatile boolean finished;

    @Everywhere
    void consumersOfEveryModeThatComeAndGoConsumeEachMessageOnce() throws Exception {
        start("memoryLimit=1MiB&queue.orders.maxDeliveries=0&queue.orders.immediateDeliveries=1000000");
        List<Future<Void>> workers = new ArrayList<>();
        for (int mode = 0; mode < 4; mode++) {
            int chosen = mode;
            Connection connection = connect();
            workers.add(inBackground(() -> consume(connection, chosen)));
        }
        List<Future<Void>> senders = new ArrayList<>();
        for (int mode : List.of(Session.SESSION_TRANSACTED, Session.AUTO_ACKNOWLEDGE)) {
            Session session = connect().createSession(mode);
            senders.add(inBackground(() -> produce(session, mode)));
        }

        try {
            for (Future<Void> sender : senders) {
                sender.get();
            }
            eventually(() -> assertThat(consumed.size()).isGreaterThanOrEqualTo(2 * EACH));
        } finally {
            finished = true;
        }

        for (Future<Void> worker : workers) {
            result(worker);
        }
        assertThat(consumed).hasSize(2 * EACH).doesNotHaveDuplicates();
        assertThat(depth("orders")).isZero();
        assertThat(properties(drain(Draft.ACKS), Msmq.APP_SPECIFIC))
                .hasSize(2 * EACH / 10)
                .doesNotHaveDuplicates();
    }

    private Void produce(Session session, int mode) throws JMSException {
        Random random = new Random(mode);
        for (int i = 1; i <= EACH; i++) {
            Draft draft = message("x".repeat(random.nextInt(4_000)))
                    .with(Msmq.APP_SPECIFIC, mode * EACH + i)
                    .priority(3 + random.nextInt(3))
                    .group(random.nextInt(4) == 0 ? "g" + random.nextInt(5) : null);
            if (i % 10 == 0) {
                draft.acknowledge(Msmq.ACK_FULL_RECEIVE);
            }
            (random.nextInt(4) == 0 ? draft : draft.nonPersistent()).sendIn(session, "orders");
            if (session.getTransacted() && (i == EACH || random.nextInt(100) == 0)) {
                session.commit();
            }
        }
        return null;
    }

    private Void consume(Connection connection, int mode) throws JMSException {
        Random random = new Random(mode);
        while (!finished) {
            try (Session session = connection.createSession(mode)) {
                MessageConsumer consumer = session.createConsumer(
                        session.createQueue("orders"), random.nextInt(3) == 0 ? "JMSPriority = 4" : null);
                for (int round = random.nextInt(5); round >= 0; round--) {
                    takeSome(session, consumer, random);
                }
            }
        }
        return null;
    }

    private void takeSome(Session session, MessageConsumer consumer, Random random) throws JMSException {
        List<Message> taken = new ArrayList<>();
        Message message;
        while (random.nextInt(10) > 0
                && (message = random.nextBoolean() ? consumer.receive(10) : consumer.receiveNoWait()) != null) {
            taken.add(message);
        }
        int mode = session.getAcknowledgeMode();
        if (mode == Session.SESSION_TRANSACTED && random.nextInt(3) == 0) {
            session.rollback();
            return;
        } else if (mode == Session.CLIENT_ACKNOWLEDGE && random.nextInt(3) == 0) {
            session.recover();
            return;
        } else if (mode == Session.SESSION_TRANSACTED) {
            session.commit();
        } else if (!taken.isEmpty()) {
            taken.get(0).acknowledge();
        }
        consumed.addAll(properties(taken, Msmq.APP_SPECIFIC));
    }
}
