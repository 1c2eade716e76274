package io.waybill.narayana;

import io.waybill.jms.context.ContextSession;
import io.waybill.managed.Handle;
import io.waybill.managed.SessionHandle;
import jakarta.jms.ExceptionListener;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import jakarta.transaction.Transaction;
import java.lang.reflect.Method;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A borrowed connection. Closing it leaves the real one stopped, with nothing of the borrower's on it. */
final class ConnectionHandle extends Handle {
    private final PooledConnection pooled;
    private final Set<SessionHandle> sessions = ConcurrentHashMap.newKeySet();

    ConnectionHandle(PooledConnection pooled) {
        super("connection", pooled.connection());
        this.pooled = pooled;
    }

    @Override
    protected @Nullable Object handle(Method method, Object[] arguments) throws Throwable {
        return switch (method.getName()) {
            case "createSession" -> createSession(method, arguments);
            case "getExceptionListener" -> pooled.listener();
            case "setExceptionListener" -> {
                pooled.listen((ExceptionListener) arguments[0]);
                yield null;
            }
            case "setClientID" ->
                throw new IllegalStateException(
                        "A pooled connection's client id cannot be set. Give the setting 'clientId' in the URL.");
            default -> {
                if (method.getName().endsWith("ConnectionConsumer")) {
                    retire();
                }
                yield forward(method, arguments);
            }
        };
    }

    private static boolean acknowledgesByItself(Object[] arguments) {
        if (arguments.length == 0) {
            return true;
        }
        int mode = (int) arguments[arguments.length - 1];
        return !Boolean.TRUE.equals(arguments[0])
                && (mode == Session.AUTO_ACKNOWLEDGE || mode == Session.DUPS_OK_ACKNOWLEDGE);
    }

    private Object createSession(Method method, Object[] arguments) throws Throwable {
        Transaction transaction = Transactions.current();
        SessionHandle session;
        if (transaction != null || acknowledgesByItself(arguments)) {
            PooledSession borrowed = pooled.borrowSession(transaction);
            session = new JtaSessionHandle(this, borrowed.session(), borrowed);
        } else {
            session = new JtaSessionHandle(this, (Session) forward(method, arguments), null);
        }
        sessions.add(session);
        return session.as(Session.class, ContextSession.class);
    }

    /** Has the real connection closed after this borrower, who has left something on it that only that removes. */
    void retire() {
        pooled.retire();
    }

    void forget(SessionHandle session) {
        sessions.remove(session);
    }

    @Override
    public void close() throws JMSException {
        for (SessionHandle session : sessions) {
            session.checkMayClose();
        }
        for (SessionHandle session : sessions) {
            session.close();
        }
        if (markClosed()) {
            try {
                pooled.connection().stop();
            } catch (JMSException lost) {
                retire();
            }
            pooled.giveBack();
        }
    }
}
