package io.waybill.ra;

import io.waybill.jms.WaybillMetaData;
import io.waybill.jms.context.ContextSession;
import io.waybill.managed.Handle;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.QueueSession;
import jakarta.jms.Session;
import jakarta.jms.TopicSession;
import java.lang.reflect.Method;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An application's connection in a container. It borrows from the pool only while it has a session, so a bean may keep
 * one for life, and each session joins the transaction in which it is opened. A container may take its loan back at
 * the end of a request or a transaction; a session that is used after that borrows again.
 */
final class ContainerConnection extends Handle {
    private final ContainerConnectionFactory factory;
    private final Credentials credentials;
    private volatile @Nullable Lease lease;
    private volatile @Nullable ContainerSession session;
    private volatile boolean started;
    private volatile boolean hasTemporaries;

    ContainerConnection(ContainerConnectionFactory factory, Credentials credentials) {
        super("connection", factory);
        this.factory = factory;
        this.credentials = credentials;
    }

    @Override
    protected synchronized @Nullable Object handle(Method method, Object[] arguments) throws JMSException {
        return switch (method.getName()) {
            case "createSession", "createQueueSession", "createTopicSession" -> openSession();
            case "getMetaData" -> new WaybillMetaData();
            case "getClientID" -> factory.clientId();
            case "getExceptionListener" -> null;
            case "start", "stop" -> {
                setStarted(method.getName().equals("start"));
                yield null;
            }
            default ->
                throw new jakarta.jms.IllegalStateException(
                        "An application in a container may not call " + method.getName() + " on a connection.");
        };
    }

    private void setStarted(boolean value) throws JMSException {
        started = value;
        if (isLeased() && value) {
            pooled().physical().connection().start();
        } else if (isLeased()) {
            pooled().physical().stop();
        }
    }

    private boolean isLeased() {
        Lease last = lease;
        return last != null && !last.isClosed();
    }

    /** Returns what is borrowed, or last was. */
    PooledSession pooled() {
        return Objects.requireNonNull(lease).pooled();
    }

    private Object openSession() throws JMSException {
        if (session != null) {
            throw new jakarta.jms.IllegalStateException("In a container, a connection has one session at a time.");
        } else if (!isLeased()) {
            borrow();
        }
        ContainerSession opened = new ContainerSession(this, pooled().session());
        session = opened;
        return opened.as(QueueSession.class, TopicSession.class, ContextSession.class);
    }

    synchronized void renewLease() throws JMSException {
        if (!isLeased()) {
            pooled().checkReplaceable();
            borrow();
        }
    }

    private void borrow() throws JMSException {
        Lease fresh = factory.allocate(credentials);
        lease = fresh;
        hasTemporaries = false;
        fresh.heldBy(this);
        try {
            moveIn();
        } catch (JMSException failure) {
            fresh.close();
            throw failure;
        }
    }

    /** Makes the application's objects again in the pooled session that the lease now names. */
    void moveIn() throws JMSException {
        Session real = pooled().session();
        ContainerSession open = session;
        if (open != null) {
            open.moveTo(real);
        }
        if (started) {
            setStarted(true);
        }
    }

    void moveOut() {
        ContainerSession open = session;
        if (open != null) {
            open.vacate();
        }
    }

    void adopt(Destination temporary) {
        hasTemporaries = true;
        pooled().adopt(temporary);
    }

    /** A temporary destination belongs to a real connection, which is then kept until this one closes. */
    void sessionClosed() {
        session = null;
        if (!hasTemporaries) {
            giveBack();
        }
    }

    private void giveBack() {
        Lease last = lease;
        if (last != null) {
            last.close();
        }
    }

    @Override
    public void close() throws JMSException {
        ContainerSession open = session;
        if (open != null) {
            open.close();
        }
        markClosed();
        giveBack();
    }
}
