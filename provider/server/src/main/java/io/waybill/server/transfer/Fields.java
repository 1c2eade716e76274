package io.waybill.server.transfer;

import io.waybill.error.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A JSON object that may have only the fields it is told of. A field that is null counts as absent. */
final class Fields {
    private final Map<?, ?> object;

    Fields(Map<?, ?> object, List<String> known) {
        this.object = object;
        for (Object name : object.keySet()) {
            if (!known.contains(name)) {
                throw new IllegalArgumentException("There is no field " + Text.quote(name.toString())
                        + ". The nearest is '" + Text.nearest(name.toString(), known) + "'.");
            }
        }
    }

    @Nullable
    Object any(String name) {
        return object.get(name);
    }

    @Nullable
    String text(String name) {
        return get(name, String.class, "a string");
    }

    boolean flag(String name, boolean absent) {
        return Objects.requireNonNullElse(get(name, Boolean.class, "true or false"), absent);
    }

    long number(String name, long most, long absent) {
        Object value = any(name);
        if (value == null) {
            return absent;
        }
        long number = value instanceof Integer || value instanceof Long ? ((Number) value).longValue() : -1;
        if (number < 0 || number > most) {
            throw mustBe(name, "a whole number from 0 to " + most);
        }
        return number;
    }

    /** Returns an object, which may also be written as an array of pairs. */
    Map<?, ?> object(String name) {
        if (any(name) instanceof List<?> pairs) {
            Map<String, @Nullable Object> entries = new LinkedHashMap<>();
            for (Object item : pairs) {
                if (!(item instanceof List<?> pair
                        && pair.size() == 2
                        && pair.get(0) instanceof String key
                        && !entries.containsKey(key))) {
                    throw mustBe(name, "an object");
                }
                entries.put(key, pair.get(1));
            }
            return entries;
        }
        Map<?, ?> value = get(name, Map.class, "an object");
        return value == null ? Map.of() : value;
    }

    List<?> array(String name) {
        List<?> value = get(name, List.class, "an array");
        return value == null ? List.of() : value;
    }

    private <T> @Nullable T get(String name, Class<T> type, String expected) {
        Object value = any(name);
        if (value != null && !type.isInstance(value)) {
            throw mustBe(name, expected);
        }
        return type.cast(value);
    }

    static IllegalArgumentException mustBe(String name, String expected) {
        return new IllegalArgumentException("'" + name + "' must be " + expected + ".");
    }
}
