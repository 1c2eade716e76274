package io.waybill.server.transfer;

import io.waybill.jms.Verbatim;
import io.waybill.jms.message.Outgoing;
import io.waybill.protocol.Limits;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import java.util.concurrent.atomic.AtomicLong;

/** Puts drafts into one queue, in a transacted session that someone else commits, and counts them. */
public final class Arrivals {
    private final Verbatim verbatim;
    private final String queue;
    private final boolean closesSoon;
    private final AtomicLong sent = new AtomicLong();
    private long expired;
    private long madePersistent;

    /** {@code closesSoon} says that the queue manager ends with the command, and would lose non-persistent messages. */
    public Arrivals(Session session, String queue, boolean closesSoon) throws JMSException {
        this.verbatim = new Verbatim(session);
        this.queue = queue;
        this.closesSoon = closesSoon;
        // Checks the name and the right before a message is read.
        session.createProducer(session.createQueue(queue)).close();
    }

    /** Returns the bytes that the message takes. */
    long add(Draft draft) throws JMSException {
        if (closesSoon && draft.message().getJMSDeliveryMode() != DeliveryMode.PERSISTENT) {
            draft.message().setJMSDeliveryMode(DeliveryMode.PERSISTENT);
            madePersistent++;
        }
        long nowMs = System.currentTimeMillis();
        Outgoing outgoing = draft.encode(nowMs);
        verbatim.send(queue, outgoing);
        expired += draft.hasExpired(nowMs) ? 1 : 0;
        sent.incrementAndGet();
        return sizeOf(outgoing);
    }

    static long sizeOf(Outgoing outgoing) {
        return (long) outgoing.head().bytes().length + outgoing.body().length;
    }

    Limits limits() {
        return verbatim.limits();
    }

    public long sent() {
        return sent.get();
    }

    public long expired() {
        return expired;
    }

    public long madePersistent() {
        return madePersistent;
    }
}
