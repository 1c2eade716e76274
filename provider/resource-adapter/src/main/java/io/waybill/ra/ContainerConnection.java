package io.waybill.ra;

import io.waybill.jms.WaybillMetaData;
import io.waybill.managed.Handle;
import jakarta.jms.JMSException;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/**
 * An application's connection in a container. It borrows from the pool only while it has a session, so a bean may keep
 * one for life, and each session joins the transaction in which it is opened.
 */
final class ContainerConnection extends Handle {
    private final ContainerConnectionFactory factory;
    private final Credentials credentials;
    private volatile @Nullable Lease lease;
    private boolean started;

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
                started = method.getName().equals("start");
                Lease held = held();
                if (held != null) {
                    held.setStarted(started);
                }
                yield null;
            }
            default ->
                throw new jakarta.jms.IllegalStateException(
                        "An application in a container may not call " + method.getName() + " on a connection.");
        };
    }

    private @Nullable Lease held() {
        Lease last = lease;
        return last == null || last.isClosed() ? null : last;
    }

    private Object openSession() throws JMSException {
        Lease held = held();
        if (held == null) {
            held = factory.allocate(credentials);
            lease = held;
        } else if (held.hasSession()) {
            throw new jakarta.jms.IllegalStateException("In a container, a connection has one session at a time.");
        }
        try {
            held.setStarted(started);
            return held.openSession();
        } catch (JMSException failure) {
            held.close();
            throw failure;
        }
    }

    @Override
    public void close() {
        markClosed();
        Lease held = held();
        if (held != null) {
            held.close();
        }
    }
}
