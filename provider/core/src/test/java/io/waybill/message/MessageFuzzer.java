package io.waybill.message;

import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.jms.message.Messages;
import io.waybill.jms.message.Origin;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageEOFException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.StreamMessage;
import java.util.Arrays;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * A Jazzer target: any bytes are refused as malformed, or are an envelope that can be read in full and sent on. The same
 * bytes are then read as a text, bytes, map and stream body, which may fail only as JMS allows.
 */
public final class MessageFuzzer {
    private static final Messages MESSAGES = new Messages(List.of());
    private static final UUID ID = new UUID(1, 2);

    private interface Read {
        void next() throws JMSException;
    }

    private MessageFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        Envelope envelope = validOrNull(input);
        if (envelope != null) {
            checkFieldsReadInPlace(envelope.head());
            readEverything(envelope);
            byte[] again = encode(envelope);
            require(Arrays.equals(again, encode(Envelope.read(new Decoder(again)))), "An envelope changes on its way");
        }
        try {
            if (envelope != null) {
                readHeaders(MESSAGES.received(envelope, new byte[0], 1, Origin.BROWSED));
            }
            readBodies(input);
        } catch (JMSException unexpected) {
            throw new AssertionError(unexpected);
        }
    }

    static Envelope validOrNull(byte[] input) {
        try {
            Envelope envelope = Envelope.read(new Decoder(input));
            envelope.head().validate();
            return envelope;
        } catch (Refusal refusal) {
            if (refusal.code() != ErrorCode.MALFORMED) {
                throw refusal;
            }
            return null;
        }
    }

    static byte[] encode(Envelope envelope) {
        Encoder out = new Encoder(0);
        envelope.write(out, true);
        return out.toByteArray();
    }

    private static void checkFieldsReadInPlace(Head head) {
        Headers headers = head.headers();
        Object group = headers.properties().get(Head.GROUP_ID);
        require(
                head.persistent() == headers.persistent()
                        && head.priority() == headers.priority()
                        && head.bodyType() == headers.bodyType()
                        && head.timeToLiveMs() == headers.timeToLiveMs()
                        && head.delayMs() == headers.delayMs()
                        && head.requests().equals(headers.requests())
                        && (group == null
                                ? head.groupId() == null
                                : group.toString().equals(head.groupId())),
                "A field read in place differs from the decoded one");
        Head.encode(headers).validate();
    }

    private static void readEverything(Envelope envelope) {
        for (String name : ReceivedProperties.names(envelope)) {
            ReceivedProperties.get(envelope, 1, name);
        }
        for (String name : ReceivedProperties.MSMQ_FIELDS) {
            ReceivedProperties.get(envelope, 1, name);
        }
        for (Lookup.Field field : Lookup.Field.values()) {
            field.of(envelope.head());
        }
        require(envelope.size() > 0 && envelope.body().pieces() >= 0, "A size is negative");
    }

    private static void readHeaders(Message message) throws JMSException {
        message.getJMSDestination();
        message.getJMSReplyTo();
        message.getJMSCorrelationID();
        message.getJMSCorrelationIDAsBytes();
        for (Enumeration<?> names = message.getPropertyNames(); names.hasMoreElements(); ) {
            message.getStringProperty((String) names.nextElement());
        }
    }

    private static void readBodies(byte[] body) throws JMSException {
        String text = received(BodyType.TEXT, body).getBody(String.class);
        require((text == null) == (body.length == 0), "A text body is lost");
        BytesMessage bytes = (BytesMessage) received(BodyType.BYTES, body);
        StreamMessage stream = (StreamMessage) received(BodyType.STREAM, body);
        StreamMessage pieces = (StreamMessage) received(BodyType.STREAM, body);
        MapMessage map = (MapMessage) received(BodyType.MAP, body);
        require(timesReadable(bytes::readUTF, body.length + 1) <= body.length, "A bytes body never ends");
        require(timesReadable(stream::readObject, body.length + 1) <= body.length, "A stream never ends");
        require(
                timesReadable(() -> pieces.readBytes(new byte[3]), body.length + 1) <= body.length,
                "A field never ends");
        timesReadable(() -> map.getBody(Map.class), 1);
    }

    private static int timesReadable(Read read, int most) throws JMSException {
        for (int count = 0; count < most; count++) {
            try {
                read.next();
            } catch (MessageEOFException | MessageFormatException allowed) {
                return count;
            }
        }
        return most;
    }

    private static Message received(BodyType type, byte[] body) {
        Head head = Head.encode(
                new Headers(ID, type, true, 4, 0, 0, 0, Address.queue("q"), null, null, null, Requests.NONE, Map.of()));
        return MESSAGES.received(new Envelope(head, Body.inline(body), null, null, ID), body, 1, Origin.BROWSED);
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new AssertionError(otherwise);
        }
    }
}
