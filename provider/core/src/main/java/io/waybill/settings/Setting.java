package io.waybill.settings;

import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * One setting, and the catalogue of them all. A key that ends in a dot is a family: {@code list.} stands for every
 * {@code list.NAME}.
 */
public final class Setting<T> {
    /** Who reads a setting. */
    public enum Scope {
        CLIENT,
        QUEUE_MANAGER,
        BOTH
    }

    private static final Map<String, Setting<?>> ALL = new LinkedHashMap<>();
    private static final long MIB = 1 << 20;

    public static final Setting<String> USER = text("user", Scope.CLIENT);
    public static final Setting<String> PASSWORD = secret("password", Scope.CLIENT);
    public static final Setting<String> CLIENT_ID = text("clientId", Scope.CLIENT);
    public static final Setting<List<String>> TRUSTED_PACKAGES = list("trustedPackages", Scope.CLIENT);
    public static final Setting<Integer> PREFETCH = count("prefetch", Scope.CLIENT, 1_000, 0, 100_000);

    public static final Setting<String> NAME = text("name", Scope.QUEUE_MANAGER);
    public static final Setting<Boolean> AUTO_CREATE = flag("autoCreate", Scope.QUEUE_MANAGER, true);
    public static final Setting<List<String>> DISTRIBUTION_LIST = list("list.", Scope.QUEUE_MANAGER);
    public static final Setting<Long> MEMORY_LIMIT =
            bytes("memoryLimit", Math.min(Runtime.getRuntime().maxMemory() / 4, 256 * MIB), MIB, Long.MAX_VALUE);
    public static final Setting<Long> DISK_RESERVE = bytes("diskReserve", 256 * MIB, 0, Long.MAX_VALUE);
    public static final Setting<Long> MAX_MESSAGE_SIZE = bytes("maxMessageSize", 100 * MIB, 1_024, 1_024 * MIB);
    public static final Setting<Integer> MAX_TRANSACTION_MESSAGES =
            count("maxTransactionMessages", Scope.QUEUE_MANAGER, 100_000, 1, 5_000_000);
    public static final Setting<Duration> TRANSACTION_TIMEOUT =
            duration("transactionTimeout", Scope.QUEUE_MANAGER, Duration.ofMinutes(5));
    public static final Setting<Duration> REQUEST_RETENTION =
            duration("requestRetention", Scope.QUEUE_MANAGER, Duration.ofHours(1));

    private final String key;
    private final Scope scope;
    private final T fallback;
    private final boolean secret;
    private final BiFunction<String, String, T> parser;

    private Setting(String key, Scope scope, T fallback, boolean secret, BiFunction<String, String, T> parser) {
        this.key = key;
        this.scope = scope;
        this.fallback = fallback;
        this.secret = secret;
        this.parser = parser;
        ALL.put(key, this);
    }

    /** Returns the keys of all settings and families. */
    public static Set<String> keys() {
        return Collections.unmodifiableSet(ALL.keySet());
    }

    /** Returns the setting or family that {@code key} names, or throws {@link IllegalArgumentException}. */
    public static Setting<?> named(String key) {
        int dot = key.indexOf('.');
        String family = dot < 0 || dot == key.length() - 1 ? key.replace(".", "") : key.substring(0, dot + 1);
        boolean member = ALL.containsKey(family.strip().toLowerCase(Locale.ROOT));
        return Objects.requireNonNull(ALL.get(SettingValues.key("setting", member ? family : key, ALL.keySet())));
    }

    public String key() {
        return key;
    }

    public Scope scope() {
        return scope;
    }

    boolean isFamily() {
        return key.endsWith(".");
    }

    boolean isSecret() {
        return secret;
    }

    T fallback() {
        return fallback;
    }

    T parse(String fullKey, String value) {
        return parser.apply(fullKey, value);
    }

    private static Setting<String> text(String key, Scope scope) {
        return new Setting<>(key, scope, "", false, (name, value) -> value.strip());
    }

    private static Setting<String> secret(String key, Scope scope) {
        return new Setting<>(key, scope, "", true, (name, value) -> value);
    }

    private static Setting<List<String>> list(String key, Scope scope) {
        return new Setting<>(key, scope, List.of(), false, (name, value) -> SettingValues.list(value));
    }

    private static Setting<Boolean> flag(String key, Scope scope, boolean fallback) {
        return new Setting<>(key, scope, fallback, false, SettingValues::flag);
    }

    private static Setting<Duration> duration(String key, Scope scope, Duration fallback) {
        return new Setting<>(key, scope, fallback, false, SettingValues::duration);
    }

    private static Setting<Integer> count(String key, Scope scope, int fallback, int least, int most) {
        return new Setting<>(
                key, scope, fallback, false, (name, value) -> (int) SettingValues.number(name, value, least, most));
    }

    private static Setting<Long> bytes(String key, long fallback, long least, long most) {
        return new Setting<>(
                key,
                Scope.QUEUE_MANAGER,
                fallback,
                false,
                (name, value) -> SettingValues.bytes(name, value, least, most));
    }
}
