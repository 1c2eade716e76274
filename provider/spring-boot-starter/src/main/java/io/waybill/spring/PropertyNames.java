package io.waybill.spring;

import io.waybill.settings.Setting;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Finds the setting that a property names, in any of Boot's spellings. A queue's or user's name stays as written. */
final class PropertyNames {
    static final String PREFIX = "waybill";
    static final String URL = "url";

    private PropertyNames() {}

    /** Returns the full key for what follows {@code waybill.}, or null if it is neither the URL nor a setting. */
    static @Nullable String keyOf(String property) {
        if (squeezed(property).equals(URL)) {
            return URL;
        }
        for (String key : Setting.keys()) {
            Setting<?> setting = Setting.named(key);
            String found = setting.isFamily()
                    ? memberKey(setting, property)
                    : squeezed(key).equals(squeezed(property)) ? key : null;
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    private static @Nullable String memberKey(Setting<?> family, String property) {
        String[] ends = family.keyOf("\0").split("\0", -1);
        int start = ends[0].length();
        if (!property.regionMatches(true, 0, ends[0], 0, start)) {
            return null;
        }
        // A name may hold dots, and an environment variable turns maxBytes into max.bytes.
        for (int end = property.length(); end > start; end = property.lastIndexOf('.', end - 1)) {
            if (squeezed(property.substring(end)).equals(squeezed(ends[1]))) {
                return family.keyOf(property.substring(start, end));
            }
        }
        return null;
    }

    private static String squeezed(String name) {
        return name.replaceAll("[-_.]", "").toLowerCase(Locale.ROOT);
    }
}
