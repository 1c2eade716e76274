package io.waybill.settings;

import io.waybill.error.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;

/** Checked values for some settings; the rest have their defaults. {@link #toString()} hides secrets. */
public final class Settings {
    public static final Settings DEFAULTS = new Settings(new TreeMap<>());

    private final Map<String, String> given;

    private Settings(Map<String, String> given) {
        this.given = given;
    }

    /** Returns a copy with one more value, or throws {@link IllegalArgumentException} naming a bad key or value. */
    public Settings with(String key, String value) {
        return with(Map.of(key, value));
    }

    /** Returns a copy with more values, each checked as {@link #with(String, String)} checks one. */
    public Settings with(Map<String, String> values) {
        Map<String, String> changed = new TreeMap<>(given);
        for (Map.Entry<String, String> value : values.entrySet()) {
            Setting<?> setting = Setting.named(value.getKey());
            String fullKey = setting.spell(value.getKey());
            setting.parse(fullKey, value.getValue());
            changed.put(fullKey, value.getValue());
        }
        return new Settings(changed);
    }

    /** Returns these settings, overridden by those given in {@code others}. */
    public Settings with(Settings others) {
        Map<String, String> merged = new TreeMap<>(given);
        merged.putAll(others.given);
        return new Settings(merged);
    }

    /** Returns a copy in which {@code setting} has its default. */
    public Settings without(Setting<?> setting) {
        Map<String, String> rest = new TreeMap<>(given);
        rest.remove(setting.key());
        return new Settings(rest);
    }

    public <T> T get(Setting<T> setting) {
        String value = given.get(setting.key());
        return value == null ? setting.fallback() : setting.parse(setting.key(), value);
    }

    public boolean has(Setting<?> setting) {
        return given.containsKey(setting.key());
    }

    /** Returns the members of a family by name. */
    public <T> Map<String, T> members(Setting<T> family) {
        Map<String, T> members = new TreeMap<>();
        given.forEach((key, value) -> {
            String name = family.memberIn(key);
            if (name != null) {
                members.put(name, family.parse(key, value));
            }
        });
        return members;
    }

    /** Returns the keys given here for a queue manager that have another value in {@code running}. */
    public List<String> conflictsWith(Settings running) {
        List<String> conflicts = new ArrayList<>();
        given.forEach((key, value) -> {
            Setting<?> setting = Setting.named(key);
            String other = running.given.get(key);
            Object current = other == null ? setting.fallback() : setting.parse(key, other);
            if (setting.scope() == Setting.Scope.QUEUE_MANAGER
                    && !setting.parse(key, value).equals(current)) {
                conflicts.add(key);
            }
        });
        return conflicts;
    }

    /** Returns what was given, secrets included. */
    public Map<String, String> toMap() {
        return Collections.unmodifiableMap(given);
    }

    /** Returns what was given, with asterisks for each secret. */
    public Map<String, String> withoutSecrets() {
        Map<String, String> shown = new TreeMap<>(given);
        shown.replaceAll((key, value) -> Setting.named(key).isSecret() ? "***" : value);
        return shown;
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner("&");
        withoutSecrets().forEach((key, value) -> text.add(key + "=" + value));
        return Text.printable(text.toString());
    }
}
