package io.waybill.jms.message;

import io.waybill.error.Text;
import jakarta.jms.MessageFormatException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The JMS table of which type may be read as which, for properties and for map and stream bodies. A null reads as
 * {@code valueOf((String) null)} of the wanted type does, exceptions included.
 */
public final class Conversions {
    private Conversions() {}

    public static boolean toBoolean(@Nullable Object value) throws MessageFormatException {
        return value instanceof Boolean flag ? flag : Boolean.parseBoolean(text(value, "a boolean"));
    }

    public static byte toByte(@Nullable Object value) throws MessageFormatException {
        return value instanceof Byte number ? number : Byte.parseByte(text(value, "a byte"));
    }

    public static short toShort(@Nullable Object value) throws MessageFormatException {
        return value instanceof Short || value instanceof Byte
                ? ((Number) value).shortValue()
                : Short.parseShort(text(value, "a short"));
    }

    public static int toInt(@Nullable Object value) throws MessageFormatException {
        return value instanceof Integer || value instanceof Short || value instanceof Byte
                ? ((Number) value).intValue()
                : Integer.parseInt(text(value, "an int"));
    }

    public static long toLong(@Nullable Object value) throws MessageFormatException {
        return value instanceof Long || value instanceof Integer || value instanceof Short || value instanceof Byte
                ? ((Number) value).longValue()
                : Long.parseLong(text(value, "a long"));
    }

    public static float toFloat(@Nullable Object value) throws MessageFormatException {
        return value instanceof Float number ? number : Float.parseFloat(present(text(value, "a float")));
    }

    public static double toDouble(@Nullable Object value) throws MessageFormatException {
        return value instanceof Double || value instanceof Float
                ? ((Number) value).doubleValue()
                : Double.parseDouble(present(text(value, "a double")));
    }

    static char toChar(@Nullable Object value) throws MessageFormatException {
        if (present(value) instanceof Character character) {
            return character;
        }
        throw unreadable(present(value), "a char");
    }

    public static @Nullable String toText(@Nullable Object value) throws MessageFormatException {
        if (value instanceof byte[]) {
            throw unreadable(value, "a String");
        }
        return value == null ? null : value.toString();
    }

    /** Returns the array itself, which the caller must copy before an application sees it. */
    static byte @Nullable [] toBytes(@Nullable Object value) throws MessageFormatException {
        if (value == null || value instanceof byte[]) {
            return (byte[]) value;
        }
        throw unreadable(value, "a byte[]");
    }

    /** Returns a value that shares nothing changeable with {@code value}. */
    static @Nullable Object detached(@Nullable Object value) {
        return value instanceof byte[] bytes ? bytes.clone() : value;
    }

    static byte[] slice(byte[] bytes, int offset, int length) {
        return Arrays.copyOfRange(bytes, Objects.checkFromIndexSize(offset, length, bytes.length), offset + length);
    }

    /** Returns a correlation id, which is a string, an array or null, as a new array. */
    public static byte @Nullable [] correlationBytes(@Nullable Object correlationId) {
        return correlationId instanceof String text
                ? text.getBytes(StandardCharsets.UTF_8)
                : (byte[]) detached(correlationId);
    }

    /** Refuses what cannot be the name of a property or of a map's entry. */
    static void checkName(@Nullable String name) {
        if (name == null || name.isEmpty()) {
            throw new IllegalArgumentException("The name of a property or map entry may not be null or empty");
        }
    }

    /** Refuses a name or a value that no property can have. */
    public static void checkProperty(String name, @Nullable Object value) throws MessageFormatException {
        checkName(name);
        if (value != null && !fitsProperty(value)) {
            throw new MessageFormatException("The property " + Text.quote(name) + " cannot hold a "
                    + value.getClass().getTypeName() + ". Use a String, a Boolean or a boxed number");
        }
    }

    /** Refuses a value that a map, stream or bytes body cannot hold. */
    static void checkField(@Nullable Object value) throws MessageFormatException {
        if (value != null && !(fitsProperty(value) || value instanceof Character || value instanceof byte[])) {
            throw new MessageFormatException("This message's body cannot hold a "
                    + value.getClass().getTypeName() + ". Use a String, a byte[] or a boxed primitive");
        }
    }

    public static boolean fitsProperty(Object value) {
        return value instanceof String
                || value instanceof Integer
                || value instanceof Long
                || value instanceof Boolean
                || value instanceof Double
                || value instanceof Float
                || value instanceof Short
                || value instanceof Byte;
    }

    private static @Nullable String text(@Nullable Object value, String wanted) throws MessageFormatException {
        if (value == null || value instanceof String) {
            return (String) value;
        }
        throw unreadable(value, wanted);
    }

    private static <T> T present(@Nullable T value) {
        return Objects.requireNonNull(value, "The value is null or was never set");
    }

    private static MessageFormatException unreadable(Object value, String wanted) {
        return new MessageFormatException(
                "A value of type " + value.getClass().getSimpleName() + " cannot be read as " + wanted);
    }
}
