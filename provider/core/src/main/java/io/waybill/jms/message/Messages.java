package io.waybill.jms.message;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.jms.destination.Destinations;
import io.waybill.jms.errors.JmsErrors;
import io.waybill.message.Address;
import io.waybill.message.Envelope;
import io.waybill.message.Head;
import io.waybill.message.Headers;
import jakarta.jms.BytesMessage;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.ObjectMessage;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import java.util.List;
import java.util.UUID;

/** Makes messages, new and received, and encodes them for sending. Safe for several threads. */
public final class Messages {
    private final TrustedClasses trusted;

    public Messages(List<String> trustedPackages) {
        trusted = new TrustedClasses(trustedPackages);
    }

    public Message message() {
        return new WaybillMessage();
    }

    public TextMessage text() {
        return new WaybillTextMessage();
    }

    public BytesMessage bytes() {
        return new WaybillBytesMessage();
    }

    public MapMessage map() {
        return new WaybillMapMessage();
    }

    public StreamMessage stream() {
        return new WaybillStreamMessage();
    }

    public ObjectMessage object() {
        return new WaybillObjectMessage(trusted);
    }

    /** Returns a new message with the body of any provider's. An object is deserialised by that provider. */
    public Message withBodyOf(Message foreign) throws JMSException {
        return ForeignMessages.copyBody(foreign, this);
    }

    /** Returns a read-only view of a delivered message, which decodes nothing until it is asked. */
    public WaybillMessage received(Envelope envelope, byte[] body, int deliveryCount, Origin origin) {
        WaybillMessage message = switch (envelope.head().bodyType()) {
            case NONE -> new WaybillMessage();
            case TEXT -> new WaybillTextMessage();
            case BYTES -> new WaybillBytesMessage();
            case MAP -> new WaybillMapMessage();
            case STREAM -> new WaybillStreamMessage();
            case OBJECT -> new WaybillObjectMessage(trusted);
        };
        message.onReceive(envelope, body, deliveryCount, origin);
        return message;
    }

    /** Returns a read-only view of a browsed message's headers and properties alone. */
    public Message withoutBody(Envelope envelope, int deliveryCount) {
        WaybillMessage message = new WaybillMessage();
        message.onReceive(envelope, new byte[0], deliveryCount, Origin.BROWSED);
        return message;
    }

    /** Checks and encodes a message of any provider, and sets on it the headers that JMS has a send set. */
    public Outgoing encode(
            Message message,
            Destination destination,
            Address address,
            int deliveryMode,
            int priority,
            long timeToLiveMs,
            long delayMs,
            UUID id,
            long nowMs)
            throws JMSException {
        WaybillMessage own = message instanceof WaybillMessage same ? same : ForeignMessages.copy(message, this);
        try {
            SentProperties properties = own.sentProperties();
            Destination replyTo = own.getJMSReplyTo();
            Headers headers = new Headers(
                    id,
                    own.bodyType(),
                    deliveryMode == DeliveryMode.PERSISTENT,
                    priority,
                    nowMs,
                    Math.max(timeToLiveMs, 0),
                    Math.max(delayMs, 0),
                    address,
                    replyTo == null ? null : Destinations.addressOf(replyTo),
                    own.correlationId(),
                    own.getJMSType(),
                    properties.requests(),
                    properties.carried());
            Outgoing outgoing = new Outgoing(withinLimits(headers), own.encodedBody(), properties.requests(), null);
            own.onSend(headers, destination);
            if (!(message instanceof WaybillMessage)) {
                ForeignMessages.copySendHeaders(own, message);
            }
            return outgoing;
        } catch (Refusal refusal) {
            throw JmsErrors.translate(refusal);
        }
    }

    private static Head withinLimits(Headers headers) {
        int count = headers.properties().size();
        if (count > Head.MAX_PROPERTIES) {
            throw new Refusal(
                    ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES,
                    "The message has " + count + " properties, and the limit is " + Head.MAX_PROPERTIES
                            + ". Put the data in its body");
        }
        Head head = Head.encode(headers);
        if (head.bytes().length > Head.MAX_BYTES) {
            throw new Refusal(
                    ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES,
                    "The message's headers and properties take " + head.bytes().length + " bytes, and the limit is "
                            + Head.MAX_BYTES + ". Put the data in its body");
        }
        return head;
    }
}
