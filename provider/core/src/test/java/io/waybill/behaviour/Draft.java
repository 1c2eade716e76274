package io.waybill.behaviour;

import io.waybill.Msmq;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.util.LinkedHashMap;
import java.util.Map;

/** A text message that a test is about to send. Each way of sending returns the message as it was sent. */
public final class Draft {
    /** The queue that {@link #acknowledge} names. */
    public static final String ACKS = "acks";

    private final Behaviour test;
    private final String text;
    private final Map<String, Object> properties = new LinkedHashMap<>();
    private int deliveryMode = DeliveryMode.PERSISTENT;
    private int priority = Message.DEFAULT_PRIORITY;
    private long timeToLiveMs;
    private long delayMs;
    private String correlationId;

    Draft(Behaviour test, String text) {
        this.test = test;
        this.text = text;
    }

    public Draft with(String name, Object value) {
        properties.put(name, value);
        return this;
    }

    public Draft acknowledge(int flags) {
        return with(Msmq.ACKNOWLEDGE, flags).with(Msmq.ADMIN_QUEUE, ACKS);
    }

    public Draft journal(int flags) {
        return with(Msmq.JOURNAL, flags);
    }

    public Draft deadLetterQueue(String name) {
        return journal(Msmq.DEADLETTER).with(Msmq.DEAD_LETTER_QUEUE, name);
    }

    public Draft group(String id) {
        return with("JMSXGroupID", id);
    }

    public Draft nonPersistent() {
        deliveryMode = DeliveryMode.NON_PERSISTENT;
        return this;
    }

    public Draft priority(int value) {
        priority = value;
        return this;
    }

    public Draft timeToLive(long ms) {
        timeToLiveMs = ms;
        return this;
    }

    public Draft delay(long ms) {
        delayMs = ms;
        return this;
    }

    public Draft correlationId(String id) {
        correlationId = id;
        return this;
    }

    /** Sends outside a transaction. */
    public Message sendTo(String queue) throws JMSException {
        return sendIn(test.session(), queue);
    }

    public Message publishTo(String topic) throws JMSException {
        return sendIn(test.session(), test.topic(topic));
    }

    /** Sends in a transaction of its own. */
    public Message commitTo(String queue) throws JMSException {
        try (Session session = test.transacted()) {
            Message sent = sendIn(session, queue);
            session.commit();
            return sent;
        }
    }

    public Message sendIn(Session session, String queue) throws JMSException {
        return sendIn(session, session.createQueue(queue));
    }

    public Message sendIn(Session session, Destination destination) throws JMSException {
        Message message = session.createTextMessage(text);
        message.setJMSCorrelationID(correlationId);
        for (Map.Entry<String, Object> property : properties.entrySet()) {
            message.setObjectProperty(property.getKey(), property.getValue());
        }
        try (MessageProducer producer = session.createProducer(null)) {
            producer.setDeliveryDelay(delayMs);
            producer.send(destination, message, deliveryMode, priority, timeToLiveMs);
        }
        return message;
    }
}
