package io.waybill.jms.message;

import io.waybill.codec.Strings;
import io.waybill.message.BodyType;
import jakarta.jms.JMSException;
import jakarta.jms.TextMessage;
import org.jspecify.annotations.Nullable;

/**
 * A message whose body is a string, encoded as UTF-8. What that cannot express (an empty string, as distinct from none,
 * and half a surrogate pair) is encoded as a marker followed by UTF-16 units.
 */
public final class WaybillTextMessage extends WaybillMessage implements TextMessage {
    private @Nullable String text;

    WaybillTextMessage() {}

    @Override
    public void setText(@Nullable String value) throws JMSException {
        beginWrite();
        text = value;
    }

    @Override
    public @Nullable String getText() {
        if (text == null) {
            byte[] body = encodedBody();
            text = body.length == 0 ? null : Strings.decode(body, 0, body.length);
        }
        return text;
    }

    @Override
    BodyType bodyType() {
        return BodyType.TEXT;
    }

    @Override
    byte[] encodeBody() {
        if (text == null) {
            return NO_BODY;
        }
        return text.isEmpty() ? Strings.encodeAsUnits(text) : Strings.encode(text);
    }

    @Override
    void forgetBody() {
        text = null;
    }

    @Override
    @Nullable
    Object bodyAs(Class<?> type) throws JMSException {
        if (getText() != null) {
            checkBodyType(type, String.class);
        }
        return text;
    }
}
