package io.waybill.server.transfer;

import io.waybill.MessageClass;
import io.waybill.error.Text;
import io.waybill.jms.destination.Destinations;
import io.waybill.message.Address;
import io.waybill.message.Stamp;
import jakarta.jms.BytesMessage;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.ObjectMessage;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Makes a draft of one line of an export. A fault is an {@link IllegalArgumentException} that names the field. */
final class LineParser {
    /** The last four describe the message's stay in its old queue, and are not imported. */
    private static final List<String> FIELDS = List.of(
            "id",
            "destination",
            "timestamp",
            "expiration",
            "deliveryTime",
            "priority",
            "persistent",
            "correlationId",
            "replyTo",
            "type",
            "properties",
            "fate",
            "bodyType",
            "body",
            "redelivered",
            "deliveryCount",
            "sender",
            "source");

    private static final List<String> FATE_FIELDS =
            List.of("class", "spent", "inDoubt", "reason", "destinationQueue", "responseFormatName", "subscription");
    private static final List<String> CLASSES =
            Arrays.stream(MessageClass.values()).map(MessageClass::name).toList();

    private LineParser() {}

    /** {@code queue} and {@code nowMs} stand in for a destination and a timestamp that the line does not give. */
    static Draft parse(Map<?, ?> json, Address queue, long nowMs) throws JMSException {
        Fields line = new Fields(json, FIELDS);
        Message message = withBody(line);
        setHeaders(line, message, nowMs);
        for (Map.Entry<?, ?> property : line.object("properties").entrySet()) {
            String name = (String) property.getKey();
            message.setObjectProperty(
                    name, TypedValues.fromJson("The property " + Text.quote(name), property.getValue()));
        }
        return new Draft(
                message,
                message instanceof ObjectMessage ? bytes(line) : null,
                id(line.text("id")),
                Objects.requireNonNullElse(address(line, "destination"), queue),
                line.any("fate") == null ? null : stamp(new Fields(line.object("fate"), FATE_FIELDS)));
    }

    private static void setHeaders(Fields line, Message message, long nowMs) throws JMSException {
        message.setJMSTimestamp(line.number("timestamp", Long.MAX_VALUE, nowMs));
        message.setJMSExpiration(line.number("expiration", Long.MAX_VALUE, 0));
        message.setJMSDeliveryTime(line.number("deliveryTime", Long.MAX_VALUE, 0));
        message.setJMSPriority((int) line.number("priority", 9, Message.DEFAULT_PRIORITY));
        message.setJMSDeliveryMode(
                line.flag("persistent", true) ? DeliveryMode.PERSISTENT : DeliveryMode.NON_PERSISTENT);
        message.setJMSType(line.text("type"));
        Address replyTo = address(line, "replyTo");
        message.setJMSReplyTo(replyTo == null ? null : Destinations.of(replyTo));
        if (TypedValues.fromJson("'correlationId'", line.any("correlationId")) instanceof byte[] bytes) {
            message.setJMSCorrelationIDAsBytes(bytes);
        } else {
            message.setJMSCorrelationID(line.text("correlationId"));
        }
    }

    private static Message withBody(Fields line) throws JMSException {
        String type = Objects.requireNonNullElse(line.text("bodyType"), line.any("body") == null ? "none" : "text");
        switch (type) {
            case "text" -> {
                TextMessage text = Draft.MESSAGES.text();
                text.setText(line.text("body"));
                return text;
            }
            case "bytes" -> {
                BytesMessage bytes = Draft.MESSAGES.bytes();
                bytes.writeBytes(bytes(line));
                return bytes;
            }
            case "map" -> {
                return map(line.object("body"));
            }
            case "stream" -> {
                return stream(line.array("body"));
            }
            case "object" -> {
                return Draft.MESSAGES.object();
            }
            case "none" -> {
                if (line.any("body") != null) {
                    throw Fields.mustBe("body", "left out where 'bodyType' is none");
                }
                return Draft.MESSAGES.message();
            }
            default -> throw Fields.mustBe("bodyType", "text, bytes, map, stream, object or none");
        }
    }

    private static byte[] bytes(Fields line) {
        return TypedValues.bytes("'body'", Objects.requireNonNullElse(line.text("body"), ""));
    }

    private static Message map(Map<?, ?> entries) throws JMSException {
        MapMessage map = Draft.MESSAGES.map();
        for (Map.Entry<?, ?> entry : entries.entrySet()) {
            String name = (String) entry.getKey();
            map.setObject(name, TypedValues.fromJson("The entry " + Text.quote(name), entry.getValue()));
        }
        return map;
    }

    private static Message stream(List<?> values) throws JMSException {
        StreamMessage stream = Draft.MESSAGES.stream();
        for (Object value : values) {
            stream.writeObject(TypedValues.fromJson("A value of the stream", value));
        }
        return stream;
    }

    private static UUID id(@Nullable String text) {
        UUID id = text == null ? UUID.randomUUID() : Draft.parseId(text);
        if (id == null) {
            throw Fields.mustBe("id", "ID: and a UUID in lower case, or left out");
        }
        return id;
    }

    private static @Nullable Address address(Fields line, String name) {
        Object json = line.any(name);
        if (json == null) {
            return null;
        } else if (json instanceof String queue && !queue.isEmpty()) {
            return Address.queue(queue);
        } else if (json instanceof Map<?, ?> map && map.size() == 1 && map.get("topic") instanceof String topic) {
            return Address.topic(topic);
        }
        throw Fields.mustBe(name, "a queue's name, or {\"topic\": NAME}");
    }

    private static Stamp stamp(Fields fate) {
        String name = String.valueOf(fate.text("class"));
        if (!CLASSES.contains(name)) {
            throw Fields.mustBe("class", "a message class, such as " + Text.nearest(name, CLASSES));
        }
        return new Stamp(
                MessageClass.valueOf(name),
                fate.flag("spent", false),
                fate.flag("inDoubt", false),
                fate.text("reason"),
                fate.text("destinationQueue"),
                fate.text("responseFormatName"),
                fate.text("subscription"));
    }
}
