package io.waybill.ra;

import io.waybill.jms.context.Contexts;
import io.waybill.jms.errors.JmsErrors;
import io.waybill.settings.Setting;
import io.waybill.settings.WaybillUrl;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.QueueConnection;
import jakarta.jms.QueueConnectionFactory;
import jakarta.jms.TopicConnection;
import jakarta.jms.TopicConnectionFactory;
import jakarta.resource.Referenceable;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ConnectionManager;
import jakarta.resource.spi.InvalidPropertyException;
import java.io.Serializable;
import javax.naming.Reference;
import org.jspecify.annotations.Nullable;

/** The connection factory that an application looks up or has injected. */
public final class ContainerConnectionFactory
        implements ConnectionFactory, QueueConnectionFactory, TopicConnectionFactory, Referenceable, Serializable {
    private static final long serialVersionUID = 1L;

    private final WaybillManagedConnectionFactory factory;
    private final ConnectionManager manager;
    private @Nullable Reference reference;

    ContainerConnectionFactory(WaybillManagedConnectionFactory factory, ConnectionManager manager) {
        this.factory = factory;
        this.manager = manager;
    }

    WaybillUrl url() throws ResourceException {
        return factory.url();
    }

    @Nullable
    String clientId() throws JMSException {
        try {
            return ConnectionProperties.given(url().settings().get(Setting.CLIENT_ID));
        } catch (ResourceException bad) {
            throw translate(bad);
        }
    }

    Lease allocate(Credentials credentials) throws JMSException {
        try {
            return (Lease) manager.allocateConnection(factory, credentials);
        } catch (ResourceException refused) {
            throw translate(refused);
        }
    }

    /** Containers bury the client's exception, whose class and code an application may act on, under their own. */
    private static JMSException translate(ResourceException refused) {
        Throwable telling = refused;
        for (Throwable cause = refused; cause != null; cause = cause.getCause()) {
            if (cause instanceof JMSException own) {
                return own;
            } else if (cause instanceof InvalidPropertyException) {
                telling = cause;
            }
        }
        return JmsErrors.causedBy(new JMSException(telling.getMessage()), refused);
    }

    private Object connect(@Nullable String user, @Nullable String password) {
        return new ContainerConnection(this, Credentials.of(user, password))
                .as(QueueConnection.class, TopicConnection.class);
    }

    @Override
    public Connection createConnection() {
        return createConnection(null, null);
    }

    @Override
    public Connection createConnection(@Nullable String user, @Nullable String password) {
        return (Connection) connect(user, password);
    }

    @Override
    public QueueConnection createQueueConnection() {
        return createQueueConnection(null, null);
    }

    @Override
    public QueueConnection createQueueConnection(@Nullable String user, @Nullable String password) {
        return (QueueConnection) connect(user, password);
    }

    @Override
    public TopicConnection createTopicConnection() {
        return createTopicConnection(null, null);
    }

    @Override
    public TopicConnection createTopicConnection(@Nullable String user, @Nullable String password) {
        return (TopicConnection) connect(user, password);
    }

    @Override
    public JMSContext createContext() {
        return createContext(null, null);
    }

    @Override
    public JMSContext createContext(int sessionMode) {
        return createContext(null, null, sessionMode);
    }

    @Override
    public JMSContext createContext(@Nullable String user, @Nullable String password) {
        return createContext(user, password, JMSContext.AUTO_ACKNOWLEDGE);
    }

    @Override
    public JMSContext createContext(@Nullable String user, @Nullable String password, int sessionMode) {
        return Contexts.open(createConnection(user, password), sessionMode);
    }

    @Override
    public void setReference(Reference reference) {
        this.reference = reference;
    }

    @Override
    public @Nullable Reference getReference() {
        return reference;
    }

    @Override
    public String toString() {
        return "Waybill connection factory";
    }
}
