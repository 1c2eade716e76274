package io.waybill.codec;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/**
 * Turns a string into bytes and back without changing it. That is UTF-8, except for a string with half a surrogate pair,
 * which UTF-8 cannot hold: it becomes the byte 0xFF and then its big-endian UTF-16 units.
 */
public final class Strings {
    private static final byte NEVER_IN_UTF_8 = (byte) 0xFF;

    private Strings() {}

    public static byte[] encode(String text) {
        return isWellFormed(text) ? text.getBytes(StandardCharsets.UTF_8) : encodeAsUnits(text);
    }

    /** Returns the form that has at least one byte even for an empty string. */
    public static byte[] encodeAsUnits(String text) {
        byte[] units = new byte[1 + Character.BYTES * text.length()];
        ByteBuffer.wrap(units).put(NEVER_IN_UTF_8).asCharBuffer().put(text);
        return units;
    }

    public static String decode(byte[] bytes, int offset, int length) {
        return length > 0 && bytes[offset] == NEVER_IN_UTF_8
                ? ByteBuffer.wrap(bytes, offset + 1, length - 1).asCharBuffer().toString()
                : new String(bytes, offset, length, StandardCharsets.UTF_8);
    }

    public static boolean isWellFormed(String text) {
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
