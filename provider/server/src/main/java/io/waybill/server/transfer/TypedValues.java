package io.waybill.server.transfer;

import io.waybill.error.Text;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * JMS values in JSON. A string, a boolean, an int and null stand as they are; any other is {@code {"TYPE": "TEXT"}},
 * which survives tools that hold each JSON number in a double.
 */
final class TypedValues {
    private static final List<String> TYPES =
            List.of("byte", "short", "int", "long", "float", "double", "char", "bytes");

    private TypedValues() {}

    static @Nullable Object toJson(@Nullable Object value) {
        if (value == null || value instanceof String || value instanceof Boolean || value instanceof Integer) {
            return value;
        } else if (value instanceof byte[]) {
            return Map.of("bytes", value);
        }
        String type = value instanceof Character
                ? "char"
                : value.getClass().getSimpleName().toLowerCase(Locale.ROOT);
        return Map.of(type, value.toString());
    }

    /** Reads a value, or refuses it as {@code what}. */
    static @Nullable Object fromJson(String what, @Nullable Object json) {
        if (json instanceof Map<?, ?> typed && typed.size() == 1) {
            Map.Entry<?, ?> only = typed.entrySet().iterator().next();
            if (TYPES.contains(only.getKey())
                    && (only.getValue() instanceof String || only.getValue() instanceof Number)) {
                return parse(what, (String) only.getKey(), only.getValue().toString());
            }
        }
        if (json instanceof Map || json instanceof List) {
            throw new IllegalArgumentException(what + " must be a string, a number, a boolean, null, or one of " + TYPES
                    + " written as in {\"long\": \"7\"}.");
        } else if (json instanceof Number && !(json instanceof Integer)) {
            return parse(what, json instanceof Double ? "double" : "long", json.toString());
        }
        return json;
    }

    private static Object parse(String what, String type, String text) {
        try {
            return switch (type) {
                case "byte" -> Byte.valueOf(text);
                case "short" -> Short.valueOf(text);
                case "int" -> Integer.valueOf(text);
                case "long" -> Long.valueOf(text);
                case "float" -> inRange(Float.valueOf(text), text);
                case "double" -> inRange(Double.valueOf(text), text);
                case "char" -> character(text);
                default -> bytes(what, text);
            };
        } catch (NumberFormatException bad) {
            throw new IllegalArgumentException(what + " is " + Text.quote(text) + ", which is no " + type + ".", bad);
        }
    }

    private static Number inRange(Number number, String text) {
        if (Double.isInfinite(number.doubleValue()) && !text.endsWith("Infinity")) {
            throw new NumberFormatException();
        }
        return number;
    }

    private static Character character(String text) {
        if (text.length() != 1) {
            throw new NumberFormatException();
        }
        return text.charAt(0);
    }

    static byte[] bytes(String what, String base64) {
        try {
            return Base64.getDecoder().decode(base64);
        } catch (IllegalArgumentException bad) {
            throw new IllegalArgumentException(what + " is not Base64: " + bad.getMessage() + ".", bad);
        }
    }
}
