package io.waybill.jms;

import io.waybill.error.ErrorCode;
import io.waybill.jms.destination.Destinations;
import io.waybill.jms.message.Outgoing;
import io.waybill.message.Address;
import jakarta.jms.CompletionListener;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageFormatException;
import jakarta.jms.QueueSender;
import jakarta.jms.Topic;
import jakarta.jms.TopicPublisher;
import org.jspecify.annotations.Nullable;

/** A message producer, with a destination of its own or none. */
final class WaybillProducer implements QueueSender, TopicPublisher {
    private final WaybillSession session;
    private final @Nullable Destination destination;
    private int deliveryMode = Message.DEFAULT_DELIVERY_MODE;
    private int priority = Message.DEFAULT_PRIORITY;
    private long timeToLiveMs = Message.DEFAULT_TIME_TO_LIVE;
    private long delayMs = Message.DEFAULT_DELIVERY_DELAY;
    private boolean disableMessageId;
    private boolean disableTimestamp;
    private volatile boolean closed;

    WaybillProducer(WaybillSession session, @Nullable Destination destination) {
        this.session = session;
        this.destination = destination;
    }

    private Destination own() throws JMSException {
        checkOpen();
        if (destination == null) {
            throw new UnsupportedOperationException("This producer has no destination, so each send must name one.");
        }
        return destination;
    }

    private Destination named(@Nullable Destination named) throws JMSException {
        checkOpen();
        if (destination != null) {
            throw new UnsupportedOperationException("This producer has a destination, so a send cannot name one.");
        }
        if (named == null) {
            throw new InvalidDestinationException(
                    "The destination is null.", ErrorCode.MQ_ERROR_ILLEGAL_QUEUE_PATHNAME.name());
        }
        return named;
    }

    private static CompletionListener required(@Nullable CompletionListener listener) {
        if (listener == null) {
            throw new IllegalArgumentException("The CompletionListener is null.");
        }
        return listener;
    }

    private void sendTo(
            Destination to,
            @Nullable Message message,
            int mode,
            int rank,
            long lifeMs,
            @Nullable CompletionListener listener)
            throws JMSException {
        if (message == null) {
            throw new MessageFormatException("The message is null.");
        }
        Address address = Destinations.addressOf(to);
        Outgoing outgoing = session.messages()
                .encode(
                        message,
                        to,
                        address,
                        checkMode(mode),
                        checkPriority(rank),
                        lifeMs,
                        delayMs,
                        session.nextId(),
                        System.currentTimeMillis());
        session.sender().send(address, outgoing, message, listener);
    }

    private static int checkMode(int mode) throws JMSException {
        if (mode != DeliveryMode.PERSISTENT && mode != DeliveryMode.NON_PERSISTENT) {
            throw Rules.badArgument(mode + " is not a delivery mode. Use DeliveryMode.PERSISTENT or NON_PERSISTENT.");
        }
        return mode;
    }

    private static int checkPriority(int rank) throws JMSException {
        if (rank < 0 || rank > 9) {
            throw Rules.badArgument("A priority is from 0 to 9, not " + rank + ".");
        }
        return rank;
    }

    @Override
    public void send(Message message) throws JMSException {
        sendTo(own(), message, deliveryMode, priority, timeToLiveMs, null);
    }

    @Override
    public void send(Message message, int mode, int rank, long lifeMs) throws JMSException {
        sendTo(own(), message, mode, rank, lifeMs, null);
    }

    @Override
    public void send(Destination to, Message message) throws JMSException {
        sendTo(named(to), message, deliveryMode, priority, timeToLiveMs, null);
    }

    @Override
    public void send(Destination to, Message message, int mode, int rank, long lifeMs) throws JMSException {
        sendTo(named(to), message, mode, rank, lifeMs, null);
    }

    @Override
    public void send(Message message, CompletionListener listener) throws JMSException {
        sendTo(own(), message, deliveryMode, priority, timeToLiveMs, required(listener));
    }

    @Override
    public void send(Message message, int mode, int rank, long lifeMs, CompletionListener listener)
            throws JMSException {
        sendTo(own(), message, mode, rank, lifeMs, required(listener));
    }

    @Override
    public void send(Destination to, Message message, CompletionListener listener) throws JMSException {
        sendTo(named(to), message, deliveryMode, priority, timeToLiveMs, required(listener));
    }

    @Override
    public void send(Destination to, Message message, int mode, int rank, long lifeMs, CompletionListener listener)
            throws JMSException {
        sendTo(named(to), message, mode, rank, lifeMs, required(listener));
    }

    @Override
    public void send(jakarta.jms.Queue queue, Message message) throws JMSException {
        send((Destination) queue, message);
    }

    @Override
    public void send(jakarta.jms.Queue queue, Message message, int mode, int rank, long lifeMs) throws JMSException {
        send((Destination) queue, message, mode, rank, lifeMs);
    }

    @Override
    public void publish(Message message) throws JMSException {
        send(message);
    }

    @Override
    public void publish(Message message, int mode, int rank, long lifeMs) throws JMSException {
        send(message, mode, rank, lifeMs);
    }

    @Override
    public void publish(Topic topic, Message message) throws JMSException {
        send(topic, message);
    }

    @Override
    public void publish(Topic topic, Message message, int mode, int rank, long lifeMs) throws JMSException {
        send(topic, message, mode, rank, lifeMs);
    }

    @Override
    public @Nullable Destination getDestination() throws JMSException {
        checkOpen();
        return destination;
    }

    @Override
    public jakarta.jms.@Nullable Queue getQueue() throws JMSException {
        return (jakarta.jms.Queue) getDestination();
    }

    @Override
    public @Nullable Topic getTopic() throws JMSException {
        return (Topic) getDestination();
    }

    @Override
    public void setDisableMessageID(boolean value) throws JMSException {
        checkOpen();
        disableMessageId = value;
    }

    @Override
    public boolean getDisableMessageID() throws JMSException {
        checkOpen();
        return disableMessageId;
    }

    @Override
    public void setDisableMessageTimestamp(boolean value) throws JMSException {
        checkOpen();
        disableTimestamp = value;
    }

    @Override
    public boolean getDisableMessageTimestamp() throws JMSException {
        checkOpen();
        return disableTimestamp;
    }

    @Override
    public void setDeliveryMode(int mode) throws JMSException {
        checkOpen();
        deliveryMode = checkMode(mode);
    }

    @Override
    public int getDeliveryMode() throws JMSException {
        checkOpen();
        return deliveryMode;
    }

    @Override
    public void setPriority(int rank) throws JMSException {
        checkOpen();
        priority = checkPriority(rank);
    }

    @Override
    public int getPriority() throws JMSException {
        checkOpen();
        return priority;
    }

    @Override
    public void setTimeToLive(long lifeMs) throws JMSException {
        checkOpen();
        timeToLiveMs = lifeMs;
    }

    @Override
    public long getTimeToLive() throws JMSException {
        checkOpen();
        return timeToLiveMs;
    }

    @Override
    public void setDeliveryDelay(long delay) throws JMSException {
        checkOpen();
        delayMs = delay;
    }

    @Override
    public long getDeliveryDelay() throws JMSException {
        checkOpen();
        return delayMs;
    }

    @Override
    public void close() throws JMSException {
        if (!closed) {
            session.awaitCompletions("close its producer");
            closed = true;
        }
    }

    private void checkOpen() throws JMSException {
        if (closed || session.isClosed()) {
            throw Rules.closed("producer");
        }
    }
}
