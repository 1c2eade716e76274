package io.waybill.jms.context;

import static io.waybill.jms.context.Unchecked.get;
import static io.waybill.jms.context.Unchecked.optional;
import static io.waybill.jms.context.Unchecked.run;

import io.waybill.error.ErrorCode;
import jakarta.jms.BytesMessage;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionMetaData;
import jakarta.jms.Destination;
import jakarta.jms.ExceptionListener;
import jakarta.jms.IllegalStateRuntimeException;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import jakarta.jms.Session;
import jakarta.jms.StreamMessage;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TemporaryTopic;
import jakarta.jms.TextMessage;
import jakarta.jms.Topic;
import java.io.Serializable;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A connection and one session. The session is opened at first use, so that {@code setClientID} can come first. */
class WaybillContext implements JMSContext {
    private final SharedConnection shared;
    private final int sessionMode;
    private final AtomicBoolean closed = new AtomicBoolean();
    private volatile @Nullable Session session;
    private volatile boolean autoStart = true;
    private volatile boolean holdsConnection = true;
    private @Nullable MessageProducer producer;

    WaybillContext(SharedConnection shared, int sessionMode) {
        checkMode(sessionMode);
        this.shared = shared;
        this.sessionMode = sessionMode;
        shared.retain();
    }

    static void checkMode(int sessionMode) {
        if (sessionMode < SESSION_TRANSACTED || sessionMode > DUPS_OK_ACKNOWLEDGE) {
            throw new JMSRuntimeException(
                    sessionMode + " is not a session mode. Use one of the constants of JMSContext",
                    ErrorCode.MQ_ERROR_INVALID_PARAMETER.name());
        }
    }

    Session openSession(Connection connection) throws JMSException {
        return connection.createSession(sessionMode);
    }

    final SharedConnection shared() {
        checkOpen();
        return shared;
    }

    final Session session() {
        checkOpen();
        Session current = session;
        return current != null ? current : firstSession();
    }

    /** Returns the one classic producer behind all of this context's {@code JMSProducer}s. */
    final MessageProducer producer() throws JMSException {
        Session current = session();
        if (producer == null) {
            producer = current.createProducer(null);
        }
        return producer;
    }

    private synchronized Session firstSession() {
        Session current = session;
        if (current == null) {
            current = get(() -> openSession(connection()));
            session = current;
            if (!holdsConnection) {
                shared.retain();
                holdsConnection = true;
            }
        }
        return current;
    }

    /** Lets the connection close with the other contexts on it, for as long as this one has no session. */
    final synchronized void letGoIfUnused() {
        if (session == null && holdsConnection) {
            holdsConnection = false;
            run(shared::release);
        }
    }

    private Connection connection() {
        return shared().connection();
    }

    private void checkOpen() {
        if (closed.get()) {
            throw new IllegalStateRuntimeException("The context is closed", ErrorCode.ILLEGAL_STATE.name());
        }
    }

    private JMSConsumer consumer(Unchecked.Call<MessageConsumer> create) {
        MessageConsumer consumer = get(create);
        if (autoStart) {
            start();
        }
        return new WaybillJmsConsumer(consumer);
    }

    @Override
    public void close() {
        Session current = session;
        if (closed.get()) {
            return;
        } else if (current != null) {
            run(((ContextSession) current)::checkMayClose);
        }
        try {
            // The context counts as open until this returns: a listener that is still running may go on using it.
            if (current != null) {
                run(current::close);
            }
        } finally {
            if (closed.compareAndSet(false, true) && holdsConnection) {
                run(shared::release);
            }
        }
    }

    @Override
    public JMSContext createContext(int mode) {
        return new WaybillContext(shared(), mode);
    }

    @Override
    public JMSProducer createProducer() {
        session();
        return new WaybillJmsProducer(this);
    }

    @Override
    public void setAutoStart(boolean value) {
        checkOpen();
        autoStart = value;
    }

    @Override
    public boolean getAutoStart() {
        checkOpen();
        return autoStart;
    }

    @Override
    public @Nullable String getClientID() {
        return optional(connection()::getClientID);
    }

    @Override
    public void setClientID(String clientId) {
        run(() -> connection().setClientID(clientId));
    }

    @Override
    public ConnectionMetaData getMetaData() {
        return get(connection()::getMetaData);
    }

    @Override
    public @Nullable ExceptionListener getExceptionListener() {
        return optional(connection()::getExceptionListener);
    }

    @Override
    public void setExceptionListener(@Nullable ExceptionListener listener) {
        run(() -> connection().setExceptionListener(listener));
    }

    @Override
    public void start() {
        run(connection()::start);
    }

    @Override
    public void stop() {
        run(connection()::stop);
    }

    @Override
    public boolean getTransacted() {
        return get(session()::getTransacted);
    }

    @Override
    public int getSessionMode() {
        return get(session()::getAcknowledgeMode);
    }

    @Override
    public void commit() {
        run(session()::commit);
    }

    @Override
    public void rollback() {
        run(session()::rollback);
    }

    @Override
    public void recover() {
        run(session()::recover);
    }

    @Override
    public void acknowledge() {
        run(((ContextSession) session())::acknowledge);
    }

    @Override
    public Message createMessage() {
        return get(session()::createMessage);
    }

    @Override
    public BytesMessage createBytesMessage() {
        return get(session()::createBytesMessage);
    }

    @Override
    public MapMessage createMapMessage() {
        return get(session()::createMapMessage);
    }

    @Override
    public StreamMessage createStreamMessage() {
        return get(session()::createStreamMessage);
    }

    @Override
    public ObjectMessage createObjectMessage() {
        return get(session()::createObjectMessage);
    }

    @Override
    public TextMessage createTextMessage() {
        return get(session()::createTextMessage);
    }

    @Override
    public TemporaryQueue createTemporaryQueue() {
        return get(session()::createTemporaryQueue);
    }

    @Override
    public TemporaryTopic createTemporaryTopic() {
        return get(session()::createTemporaryTopic);
    }

    @Override
    public ObjectMessage createObjectMessage(@Nullable Serializable object) {
        return get(() -> session().createObjectMessage(object));
    }

    @Override
    public TextMessage createTextMessage(@Nullable String text) {
        return get(() -> session().createTextMessage(text));
    }

    @Override
    public Queue createQueue(String name) {
        return get(() -> session().createQueue(name));
    }

    @Override
    public Topic createTopic(String name) {
        return get(() -> session().createTopic(name));
    }

    @Override
    public QueueBrowser createBrowser(Queue queue) {
        return get(() -> session().createBrowser(queue));
    }

    @Override
    public QueueBrowser createBrowser(Queue queue, @Nullable String selector) {
        return get(() -> session().createBrowser(queue, selector));
    }

    @Override
    public void unsubscribe(String name) {
        run(() -> session().unsubscribe(name));
    }

    @Override
    public JMSConsumer createConsumer(Destination destination) {
        return consumer(() -> session().createConsumer(destination));
    }

    @Override
    public JMSConsumer createConsumer(Destination destination, @Nullable String selector) {
        return consumer(() -> session().createConsumer(destination, selector));
    }

    @Override
    public JMSConsumer createConsumer(Destination destination, @Nullable String selector, boolean noLocal) {
        return consumer(() -> session().createConsumer(destination, selector, noLocal));
    }

    @Override
    public JMSConsumer createDurableConsumer(Topic topic, String name) {
        return consumer(() -> session().createDurableConsumer(topic, name));
    }

    @Override
    public JMSConsumer createDurableConsumer(Topic topic, String name, @Nullable String selector, boolean noLocal) {
        return consumer(() -> session().createDurableConsumer(topic, name, selector, noLocal));
    }

    @Override
    public JMSConsumer createSharedConsumer(Topic topic, String name) {
        return consumer(() -> session().createSharedConsumer(topic, name));
    }

    @Override
    public JMSConsumer createSharedConsumer(Topic topic, String name, @Nullable String selector) {
        return consumer(() -> session().createSharedConsumer(topic, name, selector));
    }

    @Override
    public JMSConsumer createSharedDurableConsumer(Topic topic, String name) {
        return consumer(() -> session().createSharedDurableConsumer(topic, name));
    }

    @Override
    public JMSConsumer createSharedDurableConsumer(Topic topic, String name, @Nullable String selector) {
        return consumer(() -> session().createSharedDurableConsumer(topic, name, selector));
    }
}
