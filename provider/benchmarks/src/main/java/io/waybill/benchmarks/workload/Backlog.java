package io.waybill.benchmarks.workload;

import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import java.util.BitSet;
import javax.naming.NamingException;
import org.jspecify.annotations.Nullable;

/** One queue that is filled and drained in transactions. Its messages are numbered from 0. */
final class Backlog {
    private static final int BATCH = 500;

    final Queue queue;
    private final Trial trial;
    private final Payload payload;
    private final Session session;

    Backlog(Trial trial) throws JMSException, NamingException {
        this(trial, "backlog");
    }

    Backlog(Trial trial, String name) throws JMSException, NamingException {
        this.trial = trial;
        queue = trial.queue(name);
        payload = new Payload(trial);
        session = trial.session(Session.SESSION_TRANSACTED);
    }

    static String correlationId(long number) {
        return "order-" + number;
    }

    /** Sends the numbers from {@code first} up to {@code end}. */
    void fill(int first, int end, boolean correlated) throws JMSException {
        try (MessageProducer producer = session.createProducer(queue)) {
            for (int number = first; number < end; number++) {
                Message message = payload.create(session, number);
                if (correlated) {
                    message.setJMSCorrelationID(correlationId(number));
                }
                producer.send(message);
                commitAfter(number - first + 1);
            }
            session.commit();
        }
    }

    /** Receives exactly the numbers below {@code end} that are not {@code gone}, in order. */
    void drain(int end, BitSet gone, Trial.Task afterFirst) throws Exception {
        try (MessageConsumer consumer = session.createConsumer(queue)) {
            int received = 0;
            for (int number = gone.nextClearBit(0); number < end; number = gone.nextClearBit(number + 1)) {
                expect(consumer.receive(trial.effort().patienceMs()), number);
                if (received == 0) {
                    afterFirst.run();
                }
                commitAfter(++received);
            }
            session.commit();
            if (consumer.receiveNoWait() != null) {
                throw new IllegalStateException("more messages arrived than were sent");
            }
        }
    }

    void drain(int end) throws Exception {
        drain(end, new BitSet(), () -> {});
    }

    void expect(@Nullable Message message, long number) throws JMSException {
        if (message == null) {
            throw new IllegalStateException("message " + number + " did not arrive");
        }
        long found = payload.read(message);
        if (found != number) {
            throw new IllegalStateException("message " + found + " arrived in place of " + number);
        }
    }

    private void commitAfter(int messages) throws JMSException {
        if (messages % BATCH == 0) {
            session.commit();
            trial.progressed();
        }
    }
}
