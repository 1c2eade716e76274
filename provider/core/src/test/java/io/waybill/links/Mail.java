package io.waybill.links;

import io.waybill.Msmq;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import java.util.LinkedHashMap;
import java.util.Map;

/** A text message that an office is about to send. */
final class Mail {
    private final Office office;
    private final String text;
    private final Map<String, Object> properties = new LinkedHashMap<>();
    private int deliveryMode = DeliveryMode.PERSISTENT;
    private long timeToLiveMs;
    private long delayMs;

    Mail(Office office, String text) {
        this.office = office;
        this.text = text;
    }

    Mail with(String name, Object value) {
        properties.put(name, value);
        return this;
    }

    Mail acknowledge(int flags) {
        return with(Msmq.ACKNOWLEDGE, flags).with(Msmq.ADMIN_QUEUE, Office.ACKS);
    }

    Mail deadLetterQueue(String name) {
        return with(Msmq.JOURNAL, Msmq.DEADLETTER).with(Msmq.DEAD_LETTER_QUEUE, name);
    }

    Mail nonPersistent() {
        deliveryMode = DeliveryMode.NON_PERSISTENT;
        return this;
    }

    Mail timeToLive(long ms) {
        timeToLiveMs = ms;
        return this;
    }

    Mail delay(long ms) {
        delayMs = ms;
        return this;
    }

    Message sendTo(String queue) throws JMSException {
        try (JMSContext context = office.factory().createContext()) {
            return sendIn(context, queue);
        }
    }

    Message commitTo(String queue) throws JMSException {
        try (JMSContext context = office.factory().createContext(Session.SESSION_TRANSACTED)) {
            Message sent = sendIn(context, queue);
            context.commit();
            return sent;
        }
    }

    Message sendIn(JMSContext context, String queue) throws JMSException {
        Message message = context.createTextMessage(text);
        for (Map.Entry<String, Object> property : properties.entrySet()) {
            message.setObjectProperty(property.getKey(), property.getValue());
        }
        context.createProducer()
                .setDeliveryMode(deliveryMode)
                .setTimeToLive(timeToLiveMs)
                .setDeliveryDelay(delayMs)
                .send(context.createQueue(queue), message);
        return message;
    }
}
