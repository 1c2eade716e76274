package io.waybill.jms.context;

import static io.waybill.jms.context.Unchecked.get;
import static io.waybill.jms.context.Unchecked.optional;
import static io.waybill.jms.context.Unchecked.run;

import io.waybill.error.ErrorCode;
import io.waybill.jms.errors.JmsErrors;
import io.waybill.jms.message.Conversions;
import io.waybill.message.Headers;
import jakarta.jms.BytesMessage;
import jakarta.jms.CompletionListener;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageProducer;
import java.io.Serializable;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Options, headers and properties for sends. It holds no resource, so one may be made for each message. */
final class WaybillJmsProducer implements JMSProducer {
    private final WaybillContext context;
    private int deliveryMode = Message.DEFAULT_DELIVERY_MODE;
    private int priority = Message.DEFAULT_PRIORITY;
    private long timeToLiveMs = Message.DEFAULT_TIME_TO_LIVE;
    private long delayMs = Message.DEFAULT_DELIVERY_DELAY;
    private boolean disableMessageId;
    private boolean disableTimestamp;
    private @Nullable CompletionListener listener;
    private @Nullable Object correlationId;
    private @Nullable String type;
    private @Nullable Destination replyTo;
    private @Nullable Map<String, @Nullable Object> properties;

    WaybillJmsProducer(WaybillContext context) {
        this.context = context;
    }

    @Override
    public JMSProducer send(@Nullable Destination destination, @Nullable Message message) {
        try {
            MessageProducer producer = context.producer();
            if (message == null) {
                throw new MessageFormatException("The message is null");
            } else if (destination == null) {
                throw new InvalidDestinationException(
                        "The destination is null", ErrorCode.MQ_ERROR_ILLEGAL_QUEUE_PATHNAME.name());
            }
            applyTo(message);
            // The two "disable" options are hints, which Waybill does not take.
            producer.setDeliveryDelay(delayMs);
            if (listener == null) {
                producer.send(destination, message, deliveryMode, priority, timeToLiveMs);
            } else {
                producer.send(destination, message, deliveryMode, priority, timeToLiveMs, listener);
            }
            return this;
        } catch (JMSException failure) {
            throw JmsErrors.unchecked(failure);
        }
    }

    private void applyTo(Message message) throws JMSException {
        if (properties != null) {
            for (Map.Entry<String, @Nullable Object> property : properties.entrySet()) {
                message.setObjectProperty(property.getKey(), property.getValue());
            }
        }
        if (correlationId instanceof String text) {
            message.setJMSCorrelationID(text);
        } else if (correlationId instanceof byte[] bytes) {
            message.setJMSCorrelationIDAsBytes(bytes);
        }
        if (type != null) {
            message.setJMSType(type);
        }
        if (replyTo != null) {
            message.setJMSReplyTo(replyTo);
        }
    }

    @Override
    public JMSProducer send(Destination destination, @Nullable String body) {
        return send(destination, context.createTextMessage(body));
    }

    @Override
    public JMSProducer send(Destination destination, @Nullable Map<String, Object> body) {
        MapMessage message = context.createMapMessage();
        if (body != null) {
            body.forEach((name, value) -> run(() -> message.setObject(name, value)));
        }
        return send(destination, message);
    }

    @Override
    public JMSProducer send(Destination destination, byte @Nullable [] body) {
        BytesMessage message = context.createBytesMessage();
        if (body != null) {
            run(() -> message.writeBytes(body));
        }
        return send(destination, message);
    }

    @Override
    public JMSProducer send(Destination destination, @Nullable Serializable body) {
        return send(destination, context.createObjectMessage(body));
    }

    @Override
    public JMSProducer setDeliveryMode(int value) {
        check(value == DeliveryMode.PERSISTENT || value == DeliveryMode.NON_PERSISTENT, value, "a DeliveryMode");
        deliveryMode = value;
        return this;
    }

    @Override
    public JMSProducer setPriority(int value) {
        check(value >= 0 && value <= 9, value, "a priority from 0 to 9");
        priority = value;
        return this;
    }

    private static void check(boolean valid, int value, String expected) {
        if (!valid) {
            throw new JMSRuntimeException(value + " is not " + expected, ErrorCode.MQ_ERROR_INVALID_PARAMETER.name());
        }
    }

    @Override
    public JMSProducer setJMSCorrelationIDAsBytes(byte @Nullable [] value) {
        correlationId = value == null ? null : value.clone();
        return this;
    }

    @Override
    public byte @Nullable [] getJMSCorrelationIDAsBytes() {
        return Conversions.correlationBytes(correlationId);
    }

    @Override
    public JMSProducer setJMSCorrelationID(@Nullable String value) {
        correlationId = value;
        return this;
    }

    @Override
    public @Nullable String getJMSCorrelationID() {
        return Headers.correlationText(correlationId);
    }

    @Override
    public int getDeliveryMode() {
        return deliveryMode;
    }

    @Override
    public int getPriority() {
        return priority;
    }

    @Override
    public JMSProducer setTimeToLive(long value) {
        timeToLiveMs = value;
        return this;
    }

    @Override
    public long getTimeToLive() {
        return timeToLiveMs;
    }

    @Override
    public JMSProducer setDeliveryDelay(long value) {
        delayMs = value;
        return this;
    }

    @Override
    public long getDeliveryDelay() {
        return delayMs;
    }

    @Override
    public JMSProducer setDisableMessageID(boolean value) {
        disableMessageId = value;
        return this;
    }

    @Override
    public boolean getDisableMessageID() {
        return disableMessageId;
    }

    @Override
    public JMSProducer setDisableMessageTimestamp(boolean value) {
        disableTimestamp = value;
        return this;
    }

    @Override
    public boolean getDisableMessageTimestamp() {
        return disableTimestamp;
    }

    @Override
    public JMSProducer setAsync(@Nullable CompletionListener value) {
        listener = value;
        return this;
    }

    @Override
    public @Nullable CompletionListener getAsync() {
        return listener;
    }

    @Override
    public JMSProducer setJMSType(@Nullable String value) {
        type = value;
        return this;
    }

    @Override
    public @Nullable String getJMSType() {
        return type;
    }

    @Override
    public JMSProducer setJMSReplyTo(@Nullable Destination value) {
        replyTo = value;
        return this;
    }

    @Override
    public @Nullable Destination getJMSReplyTo() {
        return replyTo;
    }

    private Map<String, @Nullable Object> properties() {
        if (properties == null) {
            properties = new LinkedHashMap<>();
        }
        return properties;
    }

    @Override
    public JMSProducer clearProperties() {
        properties().clear();
        return this;
    }

    @Override
    public boolean propertyExists(String name) {
        return properties().containsKey(name);
    }

    @Override
    public Set<String> getPropertyNames() {
        return Collections.unmodifiableSet(properties().keySet());
    }

    @Override
    public @Nullable Object getObjectProperty(String name) {
        return properties().get(name);
    }

    @Override
    public JMSProducer setProperty(String name, @Nullable Object value) {
        run(() -> Conversions.checkProperty(name, value));
        properties().put(name, value);
        return this;
    }

    @Override
    public JMSProducer setProperty(String name, boolean value) {
        return setProperty(name, (Object) value);
    }

    @Override
    public boolean getBooleanProperty(String name) {
        return get(() -> Conversions.toBoolean(getObjectProperty(name)));
    }

    @Override
    public JMSProducer setProperty(String name, byte value) {
        return setProperty(name, (Object) value);
    }

    @Override
    public byte getByteProperty(String name) {
        return get(() -> Conversions.toByte(getObjectProperty(name)));
    }

    @Override
    public JMSProducer setProperty(String name, short value) {
        return setProperty(name, (Object) value);
    }

    @Override
    public short getShortProperty(String name) {
        return get(() -> Conversions.toShort(getObjectProperty(name)));
    }

    @Override
    public JMSProducer setProperty(String name, int value) {
        return setProperty(name, (Object) value);
    }

    @Override
    public int getIntProperty(String name) {
        return get(() -> Conversions.toInt(getObjectProperty(name)));
    }

    @Override
    public JMSProducer setProperty(String name, long value) {
        return setProperty(name, (Object) value);
    }

    @Override
    public long getLongProperty(String name) {
        return get(() -> Conversions.toLong(getObjectProperty(name)));
    }

    @Override
    public JMSProducer setProperty(String name, float value) {
        return setProperty(name, (Object) value);
    }

    @Override
    public float getFloatProperty(String name) {
        return get(() -> Conversions.toFloat(getObjectProperty(name)));
    }

    @Override
    public JMSProducer setProperty(String name, double value) {
        return setProperty(name, (Object) value);
    }

    @Override
    public double getDoubleProperty(String name) {
        return get(() -> Conversions.toDouble(getObjectProperty(name)));
    }

    @Override
    public JMSProducer setProperty(String name, @Nullable String value) {
        return setProperty(name, (Object) value);
    }

    @Override
    public @Nullable String getStringProperty(String name) {
        return optional(() -> Conversions.toText(getObjectProperty(name)));
    }
}
