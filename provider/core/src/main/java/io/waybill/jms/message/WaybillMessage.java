package io.waybill.jms.message;

import io.waybill.error.Text;
import io.waybill.jms.errors.JmsErrors;
import io.waybill.message.BodyType;
import io.waybill.message.Envelope;
import io.waybill.message.ReceivedProperties;
import io.waybill.message.Requests;
import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageNotReadableException;
import jakarta.jms.MessageNotWriteableException;
import java.util.Collections;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A message without a body, and what all messages share: properties, read-only modes and acknowledgment. */
public sealed class WaybillMessage extends MessageHeaders
        permits WaybillTextMessage, WaybillBytesMessage, WaybillMapMessage, WaybillStreamMessage, WaybillObjectMessage {
    /** Every type of message reads this as "no body". */
    static final byte[] NO_BODY = new byte[0];

    private Origin origin = Origin.BROWSED;
    private int deliveryCount;
    private boolean bodyReadOnly;

    // A received message's properties come from its envelope, and are read-only, until they are cleared.
    private @Nullable Envelope received;
    private @Nullable Map<String, @Nullable Object> properties;

    // Null when the body has changed since it was last encoded.
    private byte @Nullable [] encoded = NO_BODY;

    WaybillMessage() {}

    final void onReceive(Envelope envelope, byte[] body, int count, Origin deliveredBy) {
        readHeadersFrom(envelope);
        setJMSRedelivered(count > 1);
        received = envelope;
        encoded = body;
        deliveryCount = count;
        origin = deliveredBy;
        bodyReadOnly = true;
    }

    /** Returns this received message as its queue held it. */
    public Envelope envelope() {
        return Objects.requireNonNull(received, "The message was not received, or its properties have been cleared");
    }

    @Override
    public void acknowledge() throws JMSException {
        origin.acknowledge();
    }

    /** Marks this received message as rejected; see {@link io.waybill.Msmq#reject(Message, String)}. */
    public void reject(@Nullable String reason) throws JMSException {
        origin.reject(reason);
    }

    BodyType bodyType() {
        return BodyType.NONE;
    }

    /** Encodes a body that has changed. */
    byte[] encodeBody() {
        return NO_BODY;
    }

    /** Drops the decoded body and any position in it. */
    void forgetBody() {}

    /** Returns the body as {@link #getBody} does, or null if there is none. */
    @Nullable
    Object bodyAs(Class<?> type) throws JMSException {
        return null;
    }

    /** Returns the body's bytes, which nobody may change. */
    final byte[] encodedBody() {
        if (encoded == null) {
            encoded = encodeBody();
        }
        return encoded;
    }

    /** Must precede each change to the body. */
    final void beginWrite() throws MessageNotWriteableException {
        if (bodyReadOnly) {
            throw new MessageNotWriteableException(
                    "The message's body is read-only. Call clearBody() to write a new one");
        }
        encoded = null;
    }

    final void checkReadable() throws MessageNotReadableException {
        if (!bodyReadOnly) {
            throw new MessageNotReadableException("The message's body is being written. Call reset() to read it");
        }
    }

    final void makeBodyReadOnly() {
        bodyReadOnly = true;
    }

    static void checkBodyType(Class<?> wanted, Class<?> actual) throws MessageFormatException {
        if (!wanted.isAssignableFrom(actual)) {
            throw new MessageFormatException(
                    "The message's body is a " + actual.getTypeName() + ", not a " + wanted.getTypeName());
        }
    }

    static MessageFormatException damagedBody(RuntimeException cause) {
        return JmsErrors.causedBy(
                new MessageFormatException("The message's body cannot be read. " + cause.getMessage()), cause);
    }

    @Override
    public void clearBody() {
        forgetBody();
        encoded = NO_BODY;
        bodyReadOnly = false;
    }

    @Override
    public <T> @Nullable T getBody(Class<T> type) throws JMSException {
        return type.cast(bodyAs(type));
    }

    @Override
    @SuppressWarnings("rawtypes")
    public boolean isBodyAssignableTo(Class type) throws JMSException {
        try {
            bodyAs(type);
            return true;
        } catch (MessageFormatException unassignable) {
            return false;
        }
    }

    /** Returns what a send takes from the properties. A received message's requests and provider's fields stay behind. */
    final SentProperties sentProperties() {
        if (received != null) {
            return new SentProperties(received.head().headers().properties(), Requests.NONE);
        }
        return properties == null ? SentProperties.NONE : SentProperties.of(properties);
    }

    @Override
    public void clearProperties() {
        received = null;
        properties = null;
    }

    @Override
    public boolean propertyExists(@Nullable String name) {
        if (name == null) {
            return false;
        } else if (received != null) {
            return getObjectProperty(name) != null
                    || received.head().headers().properties().containsKey(name);
        }
        return properties != null && properties.containsKey(name);
    }

    @Override
    public Enumeration<String> getPropertyNames() {
        if (received != null) {
            return Collections.enumeration(ReceivedProperties.names(received));
        }
        return Collections.enumeration(properties == null ? List.of() : List.copyOf(properties.keySet()));
    }

    @Override
    public @Nullable Object getObjectProperty(@Nullable String name) {
        if (name == null) {
            return null;
        } else if (received != null) {
            return ReceivedProperties.get(received, deliveryCount, name);
        }
        return properties == null ? null : properties.get(name);
    }

    @Override
    public void setObjectProperty(String name, @Nullable Object value) throws JMSException {
        Conversions.checkProperty(name, value);
        if (received != null) {
            throw new MessageNotWriteableException("Cannot set " + Text.quote(name)
                    + ": a received message's properties are read-only until clearProperties() is called");
        }
        if (properties == null) {
            properties = new LinkedHashMap<>();
        }
        properties.put(name, value);
    }

    @Override
    public boolean getBooleanProperty(String name) throws JMSException {
        return Conversions.toBoolean(getObjectProperty(name));
    }

    @Override
    public void setBooleanProperty(String name, boolean value) throws JMSException {
        setObjectProperty(name, value);
    }

    @Override
    public byte getByteProperty(String name) throws JMSException {
        return Conversions.toByte(getObjectProperty(name));
    }

    @Override
    public void setByteProperty(String name, byte value) throws JMSException {
        setObjectProperty(name, value);
    }

    @Override
    public short getShortProperty(String name) throws JMSException {
        return Conversions.toShort(getObjectProperty(name));
    }

    @Override
    public void setShortProperty(String name, short value) throws JMSException {
        setObjectProperty(name, value);
    }

    @Override
    public int getIntProperty(String name) throws JMSException {
        return Conversions.toInt(getObjectProperty(name));
    }

    @Override
    public void setIntProperty(String name, int value) throws JMSException {
        setObjectProperty(name, value);
    }

    @Override
    public long getLongProperty(String name) throws JMSException {
        return Conversions.toLong(getObjectProperty(name));
    }

    @Override
    public void setLongProperty(String name, long value) throws JMSException {
        setObjectProperty(name, value);
    }

    @Override
    public float getFloatProperty(String name) throws JMSException {
        return Conversions.toFloat(getObjectProperty(name));
    }

    @Override
    public void setFloatProperty(String name, float value) throws JMSException {
        setObjectProperty(name, value);
    }

    @Override
    public double getDoubleProperty(String name) throws JMSException {
        return Conversions.toDouble(getObjectProperty(name));
    }

    @Override
    public void setDoubleProperty(String name, double value) throws JMSException {
        setObjectProperty(name, value);
    }

    @Override
    public @Nullable String getStringProperty(String name) throws JMSException {
        return Conversions.toText(getObjectProperty(name));
    }

    @Override
    public void setStringProperty(String name, @Nullable String value) throws JMSException {
        setObjectProperty(name, value);
    }

    /** Leaves out the body and the properties, which may be large or private. */
    @Override
    public String toString() {
        return Text.printable(
                getClass().getSimpleName() + "[" + getJMSMessageID() + " to " + getJMSDestination() + "]");
    }
}
