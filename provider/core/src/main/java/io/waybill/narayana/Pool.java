package io.waybill.narayana;

import io.waybill.Admin;
import io.waybill.WaybillConnectionFactory;
import io.waybill.error.ErrorCode;
import io.waybill.jms.WaybillConnection;
import io.waybill.jms.errors.JmsErrors;
import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.ResourceAllocationException;
import jakarta.transaction.Transaction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Lends connections, each to one borrower at a time. One that is given back before its transaction completes is parked:
 * it still counts against the bound, and only that transaction may borrow it again.
 */
final class Pool {
    private static final long ABANDON_SECONDS = 3;

    private final WaybillConnectionFactory factory;
    private final Recovery recovery;
    private final int size;
    private final long waitMs;
    private final Semaphore places;

    private final Set<PooledConnection> open = ConcurrentHashMap.newKeySet();
    private final Deque<PooledConnection> idle = new ArrayDeque<>();
    private final List<PooledConnection> parked = new ArrayList<>();
    private boolean closed;

    Pool(WaybillConnectionFactory factory, Recovery recovery, Settings settings) {
        this.factory = factory;
        this.recovery = recovery;
        // Only one connection at a time may have a client id.
        size = settings.get(Setting.CLIENT_ID).isEmpty() ? settings.get(Setting.POOL_SIZE) : 1;
        waitMs = settings.get(Setting.POOL_WAIT).toMillis();
        places = new Semaphore(size, true);
    }

    PooledConnection borrow(@Nullable Transaction transaction) throws JMSException {
        PooledConnection own = transaction == null ? null : unpark(transaction);
        if (own != null) {
            return own;
        }
        awaitPlace();
        try {
            for (PooledConnection next = nextIdle(); next != null; next = nextIdle()) {
                if (next.isReusable()) {
                    return next;
                }
                discard(next);
            }
            return connect();
        } catch (JMSException | RuntimeException failure) {
            places.release();
            throw failure;
        }
    }

    private synchronized @Nullable PooledConnection unpark(Transaction transaction) {
        for (int i = 0; i < parked.size(); i++) {
            if (parked.get(i).isHeldOnlyBy(transaction)) {
                return parked.remove(i);
            }
        }
        return null;
    }

    private void awaitPlace() throws JMSException {
        try {
            if (!places.tryAcquire(waitMs, TimeUnit.MILLISECONDS)) {
                throw new ResourceAllocationException(
                        "All " + size + " pooled connections to " + recovery.getJndiName() + " stayed in use for "
                                + waitMs + " ms."
                                + " Close connections and complete transactions sooner, or raise 'poolWait' or"
                                + " 'poolSize'. A factory with a 'clientId' has only one connection.",
                        ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES.name());
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw JmsErrors.causedBy(new JMSException("Interrupted while waiting for a connection."), interrupted);
        }
    }

    private synchronized @Nullable PooledConnection nextIdle() throws JMSException {
        checkOpen();
        return idle.pollFirst();
    }

    private synchronized void checkOpen() throws JMSException {
        if (closed) {
            throw closedError();
        }
    }

    private static JMSException closedError() {
        return new IllegalStateException("The connection factory is closed.");
    }

    Admin admin() throws JMSException {
        checkOpen();
        return factory.admin();
    }

    private PooledConnection connect() throws JMSException {
        PooledConnection connection =
                new PooledConnection(this, (WaybillConnection) factory.createXAConnection(), recovery);
        synchronized (this) {
            if (!closed) {
                open.add(connection);
                return connection;
            }
        }
        // Connecting has opened the factory again.
        factory.close();
        throw closedError();
    }

    void giveBack(PooledConnection connection) {
        synchronized (this) {
            if (closed) {
                return;
            }
            parked.add(connection);
        }
        freeIfDone(connection);
    }

    /** Makes a parked connection available to all, unless a transaction still holds it. */
    void freeIfDone(PooledConnection connection) {
        boolean reusable = connection.isReusable();
        synchronized (this) {
            if (connection.isHeld() || !parked.remove(connection)) {
                return;
            }
            if (reusable) {
                idle.addFirst(connection);
            }
        }
        if (!reusable) {
            discard(connection);
        }
        places.release();
    }

    private void discard(PooledConnection connection) {
        open.remove(connection);
        connection.close();
    }

    void close() {
        synchronized (this) {
            if (closed) {
                return;
            }
            closed = true;
            parked.clear();
            idle.clear();
        }
        // Each waiting borrower takes this place, finds the pool closed, and passes it on.
        places.release();
        // A rollback waits for a server that is away, until the close below cuts it short.
        CompletableFuture.runAsync(() -> open.forEach(PooledConnection::abandonBranches), Recovery::inBackground)
                .completeOnTimeout(null, ABANDON_SECONDS, TimeUnit.SECONDS)
                .join();
        factory.close();
    }
}
