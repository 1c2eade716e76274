package io.waybill.server.transfer;

import io.waybill.jms.message.WaybillObjectMessage;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageEOFException;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A received message's body, read without deserialising anything.
 *
 * @param type text, bytes, map, stream, object or none
 * @param value a string, an array of bytes, a map, a list or null
 */
public record PlainBody(String type, @Nullable Object value) {
    public static PlainBody of(Message message) throws JMSException {
        if (message instanceof TextMessage text) {
            return new PlainBody("text", text.getText());
        } else if (message instanceof BytesMessage) {
            return new PlainBody("bytes", message.getBody(byte[].class));
        } else if (message instanceof MapMessage) {
            return new PlainBody("map", message.getBody(Map.class));
        } else if (message instanceof StreamMessage stream) {
            return new PlainBody("stream", values(stream));
        } else if (message instanceof WaybillObjectMessage object) {
            return new PlainBody("object", object.serialisedBody());
        }
        return new PlainBody("none", null);
    }

    private static List<@Nullable Object> values(StreamMessage stream) throws JMSException {
        List<@Nullable Object> values = new ArrayList<>();
        try {
            while (true) {
                values.add(stream.readObject());
            }
        } catch (MessageEOFException end) {
            return values;
        }
    }
}
