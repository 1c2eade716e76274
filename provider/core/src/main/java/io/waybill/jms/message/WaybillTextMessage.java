package io.waybill.jms.message;

import io.waybill.message.BodyType;
import jakarta.jms.JMSException;
import jakarta.jms.TextMessage;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/**
 * A message whose body is a string, encoded as UTF-8. What that cannot express (an empty string, as distinct from none,
 * and half a surrogate pair) is encoded as a marker followed by UTF-16 units.
 */
public final class WaybillTextMessage extends WaybillMessage implements TextMessage {
    private static final byte NEVER_IN_UTF_8 = (byte) 0xFF;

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
            text = decode(encodedBody());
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
        } else if (!text.isEmpty() && isWellFormed(text)) {
            return text.getBytes(StandardCharsets.UTF_8);
        }
        byte[] units = new byte[1 + Character.BYTES * text.length()];
        ByteBuffer.wrap(units).put(NEVER_IN_UTF_8).asCharBuffer().put(text);
        return units;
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

    private static @Nullable String decode(byte[] body) {
        if (body.length == 0) {
            return null;
        }
        return body[0] == NEVER_IN_UTF_8
                ? ByteBuffer.wrap(body, 1, body.length - 1).asCharBuffer().toString()
                : new String(body, StandardCharsets.UTF_8);
    }

    private static boolean isWellFormed(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i)) && !isPairAt(text, i) && !isPairAt(text, i - 1)) {
                return false;
            }
        }
        return true;
    }

    private static boolean isPairAt(String text, int index) {
        return index >= 0 && Character.isSupplementaryCodePoint(text.codePointAt(index));
    }
}
