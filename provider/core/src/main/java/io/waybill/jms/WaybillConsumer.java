package io.waybill.jms;

import io.waybill.jms.context.ContextConsumer;
import io.waybill.protocol.Event;
import io.waybill.protocol.Reply;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageListener;
import jakarta.jms.QueueReceiver;
import jakarta.jms.Topic;
import jakarta.jms.TopicSubscriber;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A message consumer, on a queue or a subscription. */
final class WaybillConsumer implements QueueReceiver, TopicSubscriber, ContextConsumer {
    private final WaybillSession session;
    private final Line line;
    private final Inbox inbox;
    private final Destination destination;
    private final @Nullable String selector;
    private final boolean noLocal;
    private volatile @Nullable MessageListener listener;
    private volatile boolean closed;

    WaybillConsumer(
            WaybillSession session, Inbox inbox, Destination destination, @Nullable String selector, boolean noLocal) {
        this.session = session;
        this.line = session.line();
        this.inbox = inbox;
        this.destination = destination;
        this.selector = selector;
        this.noLocal = noLocal;
    }

    Inbox inbox() {
        return inbox;
    }

    @Nullable
    MessageListener listener() {
        return listener;
    }

    @Override
    public @Nullable Message receive() throws JMSException {
        return receiveAs(null, FOR_EVER);
    }

    @Override
    public @Nullable Message receive(long timeoutMs) throws JMSException {
        return receiveAs(null, timeoutMs);
    }

    @Override
    public @Nullable Message receiveNoWait() throws JMSException {
        return receiveAs(null, NO_WAIT);
    }

    @Override
    public <T> @Nullable T receiveBody(Class<T> type, long timeoutMs) throws JMSException {
        List<T> body = new ArrayList<>(1);
        BodyReader reader = message -> {
            T read = message.getBody(type);
            if (read == null) {
                throw new MessageFormatException("The next message has no body that is a " + type.getName() + ".");
            }
            body.add(read);
        };
        return receiveAs(reader, timeoutMs) == null ? null : body.get(0);
    }

    /** Reads a message before it is acknowledged. */
    private interface BodyReader {
        void read(Message message) throws JMSException;
    }

    private @Nullable Message receiveAs(@Nullable BodyReader reader, long timeoutMs) throws JMSException {
        checkOpen();
        if (listener != null) {
            throw Rules.illegal("This consumer has a message listener, so it cannot also be asked to receive.");
        }
        line.lock();
        try {
            Receive receive = new Receive(session, inbox, timeoutMs);
            for (Event.Delivery delivery; (delivery = receive.next()) != null; ) {
                Message message = session.handOver(delivery, false);
                if (message != null) {
                    if (reader != null) {
                        read(reader, message, delivery);
                    }
                    // Inside a listener, what is in hand is acknowledged when that listener returns.
                    if (!session.listeners().isCurrentThread()) {
                        session.settlement().consumed(inbox.size());
                    }
                    return message;
                }
            }
            return null;
        } finally {
            line.unlock();
        }
    }

    /** Where acknowledgment is automatic, a body that cannot be read leaves its message to be received again as new. */
    private void read(BodyReader reader, Message message, Event.Delivery delivery) throws JMSException {
        boolean read = false;
        line.unlock();
        try {
            reader.read(message);
            read = true;
        } finally {
            line.lock();
            if (!read && session.settlement().isAutomatic()) {
                session.settlement().unhand(delivery);
                inbox.putBack(delivery);
            }
        }
    }

    @Override
    public @Nullable String getMessageSelector() throws JMSException {
        checkOpen();
        return selector;
    }

    @Override
    public @Nullable MessageListener getMessageListener() throws JMSException {
        checkOpen();
        return listener;
    }

    @Override
    public void setMessageListener(@Nullable MessageListener newListener) throws JMSException {
        checkOpen();
        line.locked(() -> {
            listener = newListener;
            session.listeners().update(this, newListener != null);
        });
    }

    @Override
    public jakarta.jms.Queue getQueue() throws JMSException {
        checkOpen();
        return (jakarta.jms.Queue) destination;
    }

    @Override
    public Topic getTopic() throws JMSException {
        checkOpen();
        return (Topic) destination;
    }

    @Override
    public boolean getNoLocal() throws JMSException {
        checkOpen();
        return noLocal;
    }

    @Override
    public void close() {
        line.locked(() -> session.listeners().update(this, false));
        session.listeners().awaitIdle(this);
        closed = true;
        line.link.awaitClose(line.holding(() -> {
            if (inbox.isClosed()) {
                return CompletableFuture.completedFuture(Reply.DONE);
            }
            session.forget(this);
            session.settlement().flush();
            return line.ask(inbox.close());
        }));
    }

    private void checkOpen() throws JMSException {
        if (closed || session.isClosed()) {
            throw Rules.closed("consumer");
        }
    }
}
