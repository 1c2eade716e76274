package io.waybill.server.transfer;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.QueueBrowser;
import jakarta.jms.Session;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A queue of another provider, read in transactions. Closing it gives back what has not been committed. */
public final class Source implements AutoCloseable {
    private final OtherProvider provider;
    private final Connection connection;
    private final @Nullable String selector;
    private final Session session;
    private final jakarta.jms.Queue queue;
    private final MessageConsumer consumer;

    private interface Call<T extends @Nullable Object> {
        T run() throws JMSException;
    }

    /** {@code name} is a JNDI name, or failing that the queue's own. */
    public Source(OtherProvider provider, String factory, String name, @Nullable String selector) throws JMSException {
        this.provider = provider;
        this.selector = selector;
        this.connection = provider.connect(factory);
        try {
            session = connection.createSession(true, Session.SESSION_TRANSACTED);
            jakarta.jms.Queue bound = provider.lookUpQueue(name);
            queue = bound != null ? bound : session.createQueue(name);
            consumer = session.createConsumer(queue, selector);
            connection.start();
        } catch (JMSException | RuntimeException | LinkageError failure) {
            disconnect(connection);
            throw provider.failed("Cannot read the other provider's queue", failure);
        }
    }

    @Nullable
    Message receive(Duration timeout) throws JMSException {
        return this.<@Nullable Message>call(() -> consumer.receive(Math.max(timeout.toMillis(), 1)));
    }

    void commit() throws JMSException {
        call(() -> {
            session.commit();
            return true;
        });
    }

    /** Returns whether messages can be seen there, such as those of a group that another consumer holds. */
    public boolean hasMore() throws JMSException {
        return call(() -> {
            try (QueueBrowser browser = session.createBrowser(queue, selector)) {
                return browser.getEnumeration().hasMoreElements();
            }
        });
    }

    private <T extends @Nullable Object> T call(Call<T> call) throws JMSException {
        try {
            return call.run();
        } catch (JMSException | RuntimeException | LinkageError failure) {
            throw provider.failed("The other provider failed", failure);
        }
    }

    @Override
    public void close() {
        disconnect(connection);
    }

    private static void disconnect(Connection connection) {
        try {
            connection.close();
        } catch (JMSException alreadyLost) {
            // A broker rolls back a lost connection's transaction too.
        }
    }
}
