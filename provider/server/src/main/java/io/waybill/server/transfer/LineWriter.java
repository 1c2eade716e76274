package io.waybill.server.transfer;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.jr.ob.JSON;
import io.waybill.Msmq;
import io.waybill.codec.Strings;
import io.waybill.jms.message.WaybillMessage;
import io.waybill.message.Address;
import io.waybill.message.Envelope;
import io.waybill.message.Headers;
import io.waybill.message.ReceivedProperties;
import io.waybill.message.Requests;
import io.waybill.message.Stamp;
import io.waybill.message.Transit;
import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes a message as one line of ASCII, which {@link LineParser} turns into the same message again. */
public final class LineWriter {
    private static final JSON WRITER = JSON.builder(JsonFactory.builder()
                    .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
                    .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
                    .disable(StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
                    .build())
            .enable(JSON.Feature.WRITE_NULL_PROPERTIES)
            .build();

    private LineWriter() {}

    public static void write(WaybillMessage message, OutputStream out) throws JMSException, IOException {
        Envelope envelope = message.envelope();
        Headers headers = envelope.head().headers();
        PlainBody body = body(message);
        Map<String, @Nullable Object> line = new LinkedHashMap<>();
        line.put("id", message.getJMSMessageID());
        line.put("destination", address(headers.destination()));
        line.put("timestamp", headers.timestampMs());
        line.put("expiration", headers.expirationMs());
        line.put("deliveryTime", headers.deliveryTimeMs());
        line.put("priority", headers.priority());
        line.put("persistent", headers.persistent());
        line.put("correlationId", TypedValues.toJson(headers.correlationId()));
        line.put("replyTo", address(headers.replyTo()));
        line.put("type", headers.type());
        line.put("properties", typed(asSent(message, headers)));
        line.put("fate", fate(envelope.stamp()));
        line.put("deliveryCount", message.getObjectProperty(ReceivedProperties.DELIVERY_COUNT));
        line.put("sender", envelope.sender());
        line.put("source", envelope.source().toString());
        line.put("bodyType", body.type());
        line.put("body", typed(body.value()));
        line.values().removeIf(value -> value == null);
        WRITER.write(line, out);
        out.write('\n');
    }

    private static PlainBody body(WaybillMessage message) throws JMSException {
        Transit transit = message.envelope().transit();
        if (transit != null
                && transit.seal() != null
                && !transit.seal().wrappings().isEmpty()) {
            throw unexportable(message, "Its body is encrypted for another queue manager.");
        }
        try {
            return PlainBody.of(message);
        } catch (MessageFormatException damaged) {
            throw unexportable(message, Sentences.of(damaged));
        }
    }

    private static JMSException unexportable(WaybillMessage message, String why) {
        return new JMSException(
                "Cannot export " + message.getJMSMessageID() + ". " + why + " Leave it out with --selector.");
    }

    /** Returns the properties with the requests among them, as the sender set them. */
    private static Map<String, @Nullable Object> asSent(WaybillMessage message, Headers headers) {
        Map<String, @Nullable Object> properties = new LinkedHashMap<>(headers.properties());
        for (String name : ReceivedProperties.MSMQ_FIELDS) {
            Object value = ReceivedProperties.PROVIDER_FIELDS.contains(name) ? null : message.getObjectProperty(name);
            if (value != null) {
                properties.put(name, value);
            }
        }
        Requests requests = headers.requests();
        if (requests.connectorType() != null) {
            properties.put(Msmq.CLASS, requests.connectorClass().value());
            properties.put(Msmq.RESPONSE_FORMAT_NAME, requests.responseFormatName());
        }
        return properties;
    }

    private static @Nullable Object typed(@Nullable Object values) {
        if (values instanceof Map<?, ?> map) {
            return typedEntries(map);
        }
        return values instanceof List<?> list
                ? list.stream().map(TypedValues::toJson).toList()
                : values;
    }

    /** Parsers refuse half a surrogate pair in a field's name, so a map with such a name is an array of pairs. */
    private static Object typedEntries(Map<?, ?> map) {
        Map<String, @Nullable Object> typed = new LinkedHashMap<>();
        map.forEach((name, value) -> typed.put((String) name, TypedValues.toJson(value)));
        return typed.keySet().stream().allMatch(Strings::isWellFormed)
                ? typed
                : typed.entrySet().stream()
                        .map(entry -> Arrays.asList(entry.getKey(), entry.getValue()))
                        .toList();
    }

    private static @Nullable Object address(@Nullable Address address) {
        if (address == null) {
            return null;
        }
        return address.isTopic() ? Map.of("topic", address.name()) : address.name();
    }

    private static @Nullable Object fate(@Nullable Stamp stamp) {
        if (stamp == null) {
            return null;
        }
        Map<String, @Nullable Object> fate = new LinkedHashMap<>();
        fate.put("class", stamp.messageClass().name());
        fate.put("spent", stamp.spent());
        fate.put("inDoubt", stamp.inDoubt());
        fate.put("reason", stamp.reason());
        fate.put("destinationQueue", stamp.destinationQueue());
        fate.put("responseFormatName", stamp.responseFormatName());
        fate.put("subscription", stamp.subscription());
        fate.values().removeIf(value -> value == null);
        return fate;
    }
}
