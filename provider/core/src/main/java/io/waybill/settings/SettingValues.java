package io.waybill.settings;

import io.waybill.error.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads the value of a setting. Each method throws {@link IllegalArgumentException} with the key and what it takes. */
public final class SettingValues {
    private static final Map<String, Long> BYTE_UNITS = Map.of(
            "", 1L, "b", 1L, "k", 1L << 10, "kib", 1L << 10, "m", 1L << 20, "mib", 1L << 20, "g", 1L << 30, "gib",
            1L << 30);
    private static final Map<String, Long> TIME_UNITS =
            Map.of("", 1L, "ms", 1L, "s", 1_000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);
    private static final long LONGEST_MS = 36_500 * 86_400_000L;

    private SettingValues() {}

    /** Returns the known key that {@code key} spells, in any letter case. */
    public static String key(String what, String key, Collection<String> known) {
        for (String candidate : known) {
            if (candidate.equalsIgnoreCase(key.strip())) {
                return candidate;
            }
        }
        throw new IllegalArgumentException(
                "Unknown " + what + " " + Text.quote(key) + ". The nearest is '" + Text.nearest(key, known) + "'.");
    }

    public static boolean flag(String key, String value) {
        return switch (value.strip().toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw bad(key, value, "true or false");
        };
    }

    public static long number(String key, String value, long least, long most) {
        return scaled(key, value, Map.of("", 1L), least, most, "a whole number" + range(least, most));
    }

    public static long bytes(String key, String value, long least, long most) {
        return scaled(
                key,
                value,
                BYTE_UNITS,
                least,
                most,
                "a number of bytes" + range(least, most) + ", or of KiB, MiB or GiB");
    }

    public static Duration duration(String key, String value) {
        return Duration.ofMillis(
                scaled(key, value, TIME_UNITS, 0, LONGEST_MS, "a time such as 500ms, 30s, 5m, 2h or 1d"));
    }

    public static <E extends Enum<E>> E choice(String key, String value, Class<E> type) {
        List<String> names = new ArrayList<>();
        for (E constant : type.getEnumConstants()) {
            if (constant.name().equalsIgnoreCase(value.strip())) {
                return constant;
            }
            names.add(constant.name().toLowerCase(Locale.ROOT));
        }
        throw bad(key, value, "one of " + names + "; the nearest is '" + Text.nearest(value, names) + "'");
    }

    /** Splits at commas, and drops the spaces around each item. */
    public static List<String> list(String value) {
        List<String> items = new ArrayList<>();
        for (String item : value.split(",", -1)) {
            if (!item.isBlank()) {
                items.add(item.strip());
            }
        }
        return List.copyOf(items);
    }

    public static IllegalArgumentException bad(String key, String value, String expected) {
        return new IllegalArgumentException(
                "The setting '" + key + "' cannot be " + Text.quote(value) + ": it takes " + expected + ".");
    }

    private static String range(long least, long most) {
        return " from " + least + (most == Long.MAX_VALUE ? "" : " to " + most);
    }

    private static long scaled(
            String key, String value, Map<String, Long> units, long least, long most, String expected) {
        String text = value.strip().toLowerCase(Locale.ROOT);
        int digits = 0;
        while (digits < text.length() && Character.isDigit(text.charAt(digits))) {
            digits++;
        }
        Long unit = units.get(text.substring(digits).strip());
        if (unit != null && digits > 0 && digits <= 18) {
            long count = Long.parseLong(text, 0, digits, 10);
            if (count <= most / unit && count * unit >= least) {
                return count * unit;
            }
        }
        throw bad(key, value, expected);
    }
}
