package io.waybill.narayana;

import io.waybill.jms.context.ContextConsumer;
import io.waybill.jms.context.ContextSession;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import jakarta.transaction.Transaction;
import java.lang.reflect.Method;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A borrowed XA session, or a local one that is the borrower's alone. */
final class SessionHandle extends Handle {
    private final ConnectionHandle connection;
    private final Session session;
    private final @Nullable PooledSession pooled;
    private final Set<Part> parts = ConcurrentHashMap.newKeySet();

    /** {@code pooled} is null for a local session. */
    SessionHandle(ConnectionHandle connection, Session session, @Nullable PooledSession pooled) {
        super("session", session);
        this.connection = connection;
        this.session = session;
        this.pooled = pooled;
    }

    @Override
    @Nullable
    Object handle(Method method, Object[] arguments) throws Throwable {
        return switch (method.getName()) {
            case "getTransacted" -> mode() == Session.SESSION_TRANSACTED;
            case "getAcknowledgeMode" -> mode();
            case "createTemporaryQueue", "createTemporaryTopic", "setMessageListener" -> {
                connection.retire();
                yield forward(method, arguments);
            }
            default -> {
                Object result = forward(method, arguments);
                yield result instanceof AutoCloseable real ? adopt(real, method.getReturnType()) : result;
            }
        };
    }

    private int mode() throws JMSException {
        if (pooled == null) {
            return session.getAcknowledgeMode();
        }
        return Transactions.current() == null ? Session.AUTO_ACKNOWLEDGE : Session.SESSION_TRANSACTED;
    }

    private Object adopt(AutoCloseable real, Class<?> type) {
        Part part = new Part(type.getSimpleName(), real);
        parts.add(part);
        return real instanceof ContextConsumer ? part.as(type, ContextConsumer.class) : part.as(type);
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

    void checkMayClose() throws JMSException {
        ((ContextSession) session).checkMayClose();
    }

    @Override
    void close() throws JMSException {
        checkMayClose();
        // Closing a consumer waits for its listener, which may use the rest of the session until it returns.
        for (Part part : parts) {
            if (part.real instanceof MessageConsumer) {
                closeOrRetire(part::close);
            }
        }
        if (!markClosed()) {
            return;
        }
        for (Part part : parts) {
            closeOrRetire(part::close);
        }
        giveBack();
    }

    private synchronized void giveBack() {
        connection.forget(this);
        if (pooled == null) {
            closeOrRetire(session);
        } else {
            pooled.giveBack();
        }
    }

    private void closeOrRetire(AutoCloseable part) {
        try {
            part.close();
        } catch (Exception stillOpen) {
            connection.retire();
        }
    }

    /** A producer, consumer or browser. */
    private final class Part extends Handle {
        private final AutoCloseable real;

        Part(String kind, AutoCloseable real) {
            super(kind, real);
            this.real = real;
        }

        @Override
        @Nullable
        Object handle(Method method, Object[] arguments) throws Throwable {
            String name = method.getName();
            if (name.equals("send") || name.startsWith("receive")) {
                follow(Transactions.current());
            } else if (name.equals("setMessageListener")) {
                follow(null);
            }
            return forward(method, arguments);
        }

        @Override
        void close() throws JMSException {
            try {
                real.close();
            } catch (JMSException | RuntimeException refused) {
                throw refused;
            } catch (Exception undeclared) {
                throw new AssertionError(undeclared);
            }
            markClosed();
            parts.remove(this);
        }
    }
}
