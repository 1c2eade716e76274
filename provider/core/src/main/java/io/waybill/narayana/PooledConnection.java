package io.waybill.narayana;

import io.waybill.jms.WaybillConnection;
import jakarta.jms.ExceptionListener;
import jakarta.jms.JMSException;
import jakarta.transaction.Transaction;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** A real connection, and the XA sessions that it keeps between borrowers. */
final class PooledConnection {
    private static final int SPARE_SESSIONS = 4;

    private final Pool pool;
    private final WaybillConnection connection;
    private final Recovery recovery;
    private final List<PooledSession> sessions = new CopyOnWriteArrayList<>();
    private volatile @Nullable ExceptionListener listener;
    private volatile boolean retired;

    PooledConnection(Pool pool, WaybillConnection connection, Recovery recovery) throws JMSException {
        this.pool = pool;
        this.connection = connection;
        this.recovery = recovery;
        connection.setExceptionListener(this::report);
    }

    WaybillConnection connection() {
        return connection;
    }

    @Nullable
    ExceptionListener listener() {
        return listener;
    }

    void listen(@Nullable ExceptionListener borrowers) {
        listener = borrowers;
    }

    private void report(JMSException cause) {
        ExceptionListener borrowers = listener;
        if (borrowers != null) {
            borrowers.onException(cause);
        }
    }

    /** Keeps the connection from the next borrower. */
    void retire() {
        retired = true;
    }

    boolean isReusable() {
        return !retired && !connection.isLost();
    }

    /** Lends the session that is in {@code transaction} already, or else one that is in none. */
    PooledSession borrowSession(@Nullable Transaction transaction) throws JMSException {
        for (PooledSession session : sessions) {
            if (transaction != null && session.isIn(transaction) && session.lendTo(transaction)) {
                return session;
            }
        }
        for (PooledSession session : sessions) {
            if (session.lendTo(transaction)) {
                return session;
            }
        }
        PooledSession session = new PooledSession(this, connection.createXASession(), recovery);
        sessions.add(session);
        return session;
    }

    boolean isHeld() {
        return sessions.stream().anyMatch(session -> session.isInAnyBut(null));
    }

    boolean isHeldOnlyBy(Transaction transaction) {
        return isHeld() && sessions.stream().noneMatch(session -> session.isInAnyBut(transaction));
    }

    /** Hears that a borrower or a transaction has finished with {@code session}. */
    void released(PooledSession session) {
        if (sessions.size() > SPARE_SESSIONS && session.lendTo(null)) {
            sessions.remove(session);
            closeQuietly(session.session());
        }
        pool.freeIfDone(this);
    }

    void giveBack() {
        listener = null;
        pool.giveBack(this);
    }

    void abandonBranches() {
        sessions.forEach(PooledSession::abandonBranches);
    }

    void close() {
        closeQuietly(connection);
    }

    private void closeQuietly(AutoCloseable part) {
        try {
            part.close();
        } catch (Exception failure) {
            retire();
            System.getLogger(PooledConnection.class.getName())
                    .log(
                            System.Logger.Level.DEBUG,
                            "A pooled connection to " + recovery.getJndiName() + " closed badly.",
                            failure);
        }
    }
}
