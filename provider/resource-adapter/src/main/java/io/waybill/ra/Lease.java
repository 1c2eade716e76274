package io.waybill.ra;

import io.waybill.jms.context.ContextSession;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.QueueSession;
import jakarta.jms.TopicSession;
import org.jspecify.annotations.Nullable;

/** One borrower's hold on a pooled session. It is what the container knows as a connection handle. */
public final class Lease implements AutoCloseable {
    private volatile PooledSession pooled;
    private volatile @Nullable ContainerSession session;
    private volatile boolean started;
    private volatile boolean hasTemporaries;
    private volatile boolean closed;

    Lease(PooledSession pooled) {
        this.pooled = pooled;
    }

    PooledSession pooled() {
        return pooled;
    }

    boolean isClosed() {
        return closed;
    }

    boolean hasSession() {
        return session != null;
    }

    Object openSession() throws JMSException {
        ContainerSession opened = new ContainerSession(this, pooled.session());
        session = opened;
        return opened.as(QueueSession.class, TopicSession.class, ContextSession.class);
    }

    void setStarted(boolean value) throws JMSException {
        if (value) {
            pooled.physical().connection().start();
        } else if (started) {
            pooled.physical().stop();
        }
        started = value;
    }

    void adopt(Destination temporary) {
        hasTemporaries = true;
        pooled.adopt(temporary);
    }

    /** A temporary destination belongs to a real connection, which the borrower then keeps until its own closes. */
    void sessionClosed() {
        session = null;
        if (!hasTemporaries) {
            close();
        }
    }

    /** Follows the container, which may move a handle that outlives its transaction. */
    void moveTo(PooledSession next) throws JMSException {
        if (!next.equals(pooled)) {
            pooled = next;
            ContainerSession open = session;
            if (open != null) {
                open.moveTo(next.session());
            }
            setStarted(started);
        }
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        ContainerSession open = session;
        try {
            if (open != null) {
                open.close();
            }
        } catch (JMSException stillOpen) {
            pooled.retire();
        }
        pooled.closed(this);
    }
}
