package io.waybill.narayana;

import io.waybill.managed.SessionHandle;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import jakarta.transaction.Transaction;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** A borrowed XA session that follows the thread's transaction, or a local one that is the borrower's alone. */
final class JtaSessionHandle extends SessionHandle {
    private final ConnectionHandle connection;
    private final Session session;
    private final @Nullable PooledSession pooled;

    /** {@code pooled} is null for a local session. */
    JtaSessionHandle(ConnectionHandle connection, Session session, @Nullable PooledSession pooled) {
        super(session);
        this.connection = connection;
        this.session = session;
        this.pooled = pooled;
    }

    @Override
    protected @Nullable Object handle(Method method, Object[] arguments) throws Throwable {
        if (method.getName().startsWith("createTemporary") || method.getName().equals("setMessageListener")) {
            retire();
        }
        return super.handle(method, arguments);
    }

    @Override
    protected int mode() throws JMSException {
        if (pooled == null) {
            return session.getAcknowledgeMode();
        }
        return Transactions.current() == null ? Session.AUTO_ACKNOWLEDGE : Session.SESSION_TRANSACTED;
    }

    @Override
    protected void beforeWork() throws JMSException {
        follow(Transactions.current());
    }

    @Override
    protected void beforeListening() throws JMSException {
        follow(null);
    }

    /** Excludes {@link #giveBack}, so that a call which another thread's close overtakes cannot move the next borrower. */
    private synchronized void follow(@Nullable Transaction transaction) throws JMSException {
        checkOpen();
        if (pooled != null) {
            pooled.follow(transaction);
        } else if (transaction != null) {
            throw new IllegalStateException("This session was opened outside a JTA transaction as SESSION_TRANSACTED"
                    + " or CLIENT_ACKNOWLEDGE, and cannot join one. Open it as AUTO_ACKNOWLEDGE, or after begin().");
        }
    }

    @Override
    protected void retire() {
        connection.retire();
    }

    @Override
    protected synchronized void giveBack() {
        connection.forget(this);
        if (pooled == null) {
            closeOrRetire(session);
        } else {
            pooled.giveBack();
        }
    }
}
