package io.waybill.ra;

import io.waybill.managed.SessionHandle;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import jakarta.jms.TransactionInProgressException;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** An application's session in a container: transacted while the container has enlisted it, and otherwise automatic. */
final class ContainerSession extends SessionHandle {
    private final ContainerConnection connection;

    ContainerSession(ContainerConnection connection, Session session) {
        super(session);
        this.connection = connection;
    }

    @Override
    protected @Nullable Object handle(Method method, Object[] arguments) throws Throwable {
        if (!method.getName().equals("checkMayClose")) {
            beforeUse();
        }
        return switch (method.getName()) {
            case "commit", "rollback" -> throw notTheApplications();
            case "setMessageListener", "run" -> throw noListeners();
            case "createTemporaryQueue", "createTemporaryTopic" -> {
                Destination temporary = (Destination) forward(method, arguments);
                connection.adopt(temporary);
                yield temporary;
            }
            default -> super.handle(method, arguments);
        };
    }

    private JMSException notTheApplications() {
        return connection.pooled().isInBranch()
                ? new TransactionInProgressException("The container completes this session's transaction.")
                : new jakarta.jms.IllegalStateException(
                        "In a container, a session outside a JTA transaction acknowledges"
                                + " by itself, whatever mode was asked for. Use a JTA transaction.");
    }

    private static JMSException noListeners() {
        return new jakarta.jms.IllegalStateException(
                "A container allows no message listener. Use a message-driven bean.");
    }

    @Override
    protected int mode() {
        return connection.pooled().isInBranch() ? Session.SESSION_TRANSACTED : Session.AUTO_ACKNOWLEDGE;
    }

    @Override
    protected void beforeUse() throws JMSException {
        connection.renewLease();
    }

    @Override
    protected void beforeWork() throws JMSException {
        connection.pooled().checkEnlisted();
    }

    @Override
    protected void beforeListening() throws JMSException {
        throw noListeners();
    }

    @Override
    protected void retire() {
        connection.pooled().retire();
    }

    @Override
    protected void giveBack() {
        connection.sessionClosed();
    }
}
