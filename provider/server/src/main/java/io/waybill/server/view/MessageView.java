package io.waybill.server.view;

import io.waybill.server.transfer.PlainBody;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Topic;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A received message, in the forms that the command line prints and the console shows. An object's bytes are never deserialised. */
public final class MessageView {
    private final Message message;
    private final String bodyType;
    private final @Nullable Object body;

    public MessageView(Message message) throws JMSException {
        this.message = message;
        PlainBody plain = PlainBody.of(message);
        bodyType = plain.type();
        body = plain.value();
    }

    public boolean isBinary() {
        return body instanceof byte[];
    }

    /** Returns the body for a program: its own bytes, or its text in UTF-8. */
    public byte[] bytes() {
        return body instanceof byte[] bytes ? bytes : text().getBytes(StandardCharsets.UTF_8);
    }

    /** Returns the body for a person: a map or a stream as JSON, and bytes that are not UTF-8 in Base64. */
    public String text() {
        if (body instanceof byte[] bytes) {
            try {
                return Utf8.decode(bytes);
            } catch (CharacterCodingException binary) {
                return "base64:" + Base64.getEncoder().encodeToString(bytes);
            }
        }
        return body == null ? "" : body instanceof String text ? text : Json.write(body);
    }

    public Map<String, @Nullable Object> fields() throws JMSException {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("id", message.getJMSMessageID());
        fields.put("destination", name(message.getJMSDestination()));
        fields.put("timestamp", message.getJMSTimestamp());
        fields.put("expiration", message.getJMSExpiration());
        fields.put("deliveryTime", message.getJMSDeliveryTime());
        fields.put("priority", message.getJMSPriority());
        fields.put("persistent", message.getJMSDeliveryMode() == DeliveryMode.PERSISTENT);
        fields.put("redelivered", message.getJMSRedelivered());
        fields.put("correlationId", message.getJMSCorrelationID());
        fields.put("replyTo", name(message.getJMSReplyTo()));
        fields.put("type", message.getJMSType());
        fields.put("properties", properties());
        fields.put("bodyType", bodyType);
        fields.put("body", body);
        return fields;
    }

    public Map<String, @Nullable Object> properties() throws JMSException {
        Map<String, @Nullable Object> properties = new TreeMap<>();
        for (Enumeration<?> names = message.getPropertyNames(); names.hasMoreElements(); ) {
            String name = (String) names.nextElement();
            properties.put(name, message.getObjectProperty(name));
        }
        return properties;
    }

    private static @Nullable String name(@Nullable Destination destination) throws JMSException {
        return destination instanceof jakarta.jms.Queue queue
                ? queue.getQueueName()
                : destination instanceof Topic topic ? topic.getTopicName() : null;
    }
}
