package io.waybill.jms.message;

import io.waybill.jms.destination.Destinations;
import io.waybill.message.Envelope;
import io.waybill.message.Headers;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.Message;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The JMS header fields of a message. Those of a received one are decoded when the first is read or written. */
abstract class MessageHeaders implements Message {
    private @Nullable Envelope undecoded;
    private @Nullable UUID id;
    private @Nullable String messageId;
    private @Nullable Object correlationId;
    private @Nullable Destination destination;
    private @Nullable Destination replyTo;
    private @Nullable String type;
    private int deliveryMode = DEFAULT_DELIVERY_MODE;
    private int priority = DEFAULT_PRIORITY;
    private long timestampMs;
    private long expirationMs;
    private long deliveryTimeMs;
    private boolean redelivered;

    final void readHeadersFrom(Envelope envelope) {
        undecoded = envelope;
    }

    final void onSend(Headers headers, Destination sentTo) {
        decode();
        setSendHeaders(headers, sentTo);
    }

    /** Returns the correlation id in the form in which it was set: a string, an array or null. */
    final @Nullable Object correlationId() {
        decode();
        return correlationId;
    }

    private void decode() {
        Envelope envelope = undecoded;
        if (envelope == null) {
            return;
        }
        Headers headers = envelope.head().headers();
        setSendHeaders(headers, Destinations.of(headers.destination()));
        if (envelope.isSpent()) {
            expirationMs = 0;
        }
        correlationId = headers.correlationId();
        replyTo = headers.replyTo() == null ? null : Destinations.of(headers.replyTo());
        type = headers.type();
        undecoded = null;
    }

    private void setSendHeaders(Headers headers, Destination sentTo) {
        id = headers.id();
        messageId = null;
        destination = sentTo;
        deliveryMode = headers.persistent() ? DeliveryMode.PERSISTENT : DeliveryMode.NON_PERSISTENT;
        priority = headers.priority();
        timestampMs = headers.timestampMs();
        expirationMs = headers.expirationMs();
        deliveryTimeMs = headers.deliveryTimeMs();
    }

    @Override
    public @Nullable String getJMSMessageID() {
        decode();
        if (messageId == null && id != null) {
            messageId = Headers.messageId(id);
        }
        return messageId;
    }

    @Override
    public void setJMSMessageID(@Nullable String value) {
        decode();
        id = null;
        messageId = value;
    }

    @Override
    public byte @Nullable [] getJMSCorrelationIDAsBytes() {
        return Conversions.correlationBytes(correlationId());
    }

    @Override
    public void setJMSCorrelationIDAsBytes(byte @Nullable [] value) {
        decode();
        correlationId = Conversions.detached(value);
    }

    @Override
    public @Nullable String getJMSCorrelationID() {
        return Headers.correlationText(correlationId());
    }

    @Override
    public void setJMSCorrelationID(@Nullable String value) {
        decode();
        correlationId = value;
    }

    @Override
    public boolean getJMSRedelivered() {
        return redelivered;
    }

    @Override
    public void setJMSRedelivered(boolean value) {
        redelivered = value;
    }

    @Override
    public @Nullable Destination getJMSDestination() {
        decode();
        return destination;
    }

    @Override
    public void setJMSDestination(@Nullable Destination value) {
        decode();
        destination = value;
    }

    @Override
    public @Nullable Destination getJMSReplyTo() {
        decode();
        return replyTo;
    }

    @Override
    public void setJMSReplyTo(@Nullable Destination value) {
        decode();
        replyTo = value;
    }

    @Override
    public @Nullable String getJMSType() {
        decode();
        return type;
    }

    @Override
    public void setJMSType(@Nullable String value) {
        decode();
        type = value;
    }

    @Override
    public int getJMSDeliveryMode() {
        decode();
        return deliveryMode;
    }

    @Override
    public void setJMSDeliveryMode(int value) {
        decode();
        deliveryMode = value;
    }

    @Override
    public int getJMSPriority() {
        decode();
        return priority;
    }

    @Override
    public void setJMSPriority(int value) {
        decode();
        priority = value;
    }

    @Override
    public long getJMSTimestamp() {
        decode();
        return timestampMs;
    }

    @Override
    public void setJMSTimestamp(long value) {
        decode();
        timestampMs = value;
    }

    @Override
    public long getJMSExpiration() {
        decode();
        return expirationMs;
    }

    @Override
    public void setJMSExpiration(long value) {
        decode();
        expirationMs = value;
    }

    @Override
    public long getJMSDeliveryTime() {
        decode();
        return deliveryTimeMs;
    }

    @Override
    public void setJMSDeliveryTime(long value) {
        decode();
        deliveryTimeMs = value;
    }
}
