package io.waybill.ra;

import jakarta.jms.JMSException;
import org.jspecify.annotations.Nullable;

/** One connection's hold on a pooled session. It is what the container knows as a connection handle. */
public final class Lease implements AutoCloseable {
    private volatile PooledSession pooled;
    private volatile @Nullable ContainerConnection holder;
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

    void heldBy(ContainerConnection connection) {
        holder = connection;
    }

    /** Follows the container, which may move a handle that outlives its transaction. */
    void moveTo(PooledSession next) throws JMSException {
        ContainerConnection connection = holder;
        boolean moved = !next.equals(pooled);
        pooled = next;
        if (moved && connection != null && !closed) {
            connection.moveIn();
        }
    }

    /** Ends the loan, for the application or for the container. */
    @Override
    public void close() {
        ContainerConnection connection = holder;
        if (!closed && connection != null) {
            connection.moveOut();
        }
        closed = true;
        pooled.closed(this);
    }
}
