package io.waybill.settings;

import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * One setting, and the catalogue of them all. A key with {@code NAME} in it is a family: {@code user.NAME.roles} stands
 * for that key of every user. A name may hold dots, and keeps its letter case.
 */
public final class Setting<T> {
    /** Who reads a setting. */
    public enum Scope {
        CLIENT,
        QUEUE_MANAGER,
        BOTH
    }

    private static final Map<String, Setting<?>> ALL = new LinkedHashMap<>();
    private static final String MEMBER = "NAME";
    private static final long MIB = 1 << 20;

    public static final Setting<String> USER = text("user", Scope.CLIENT);
    public static final Setting<String> PASSWORD = secret("password", Scope.CLIENT);
    public static final Setting<String> CLIENT_ID = text("clientId", Scope.CLIENT);
    public static final Setting<List<String>> TRUSTED_PACKAGES = list("trustedPackages", Scope.CLIENT);
    public static final Setting<Integer> PREFETCH = count("prefetch", Scope.CLIENT, 1_000, 0, 100_000);
    public static final Setting<Integer> POOL_SIZE = count("poolSize", Scope.CLIENT, 64, 1, 10_000);
    public static final Setting<Duration> POOL_WAIT = duration("poolWait", Scope.CLIENT, Duration.ofSeconds(30));

    public static final Setting<String> NAME = text("name", Scope.QUEUE_MANAGER);
    public static final Setting<Boolean> AUTO_CREATE = flag("autoCreate", Scope.QUEUE_MANAGER, true);
    public static final Setting<List<String>> DISTRIBUTION_LIST = list("list.NAME", Scope.QUEUE_MANAGER);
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
    public static final Setting<Duration> DEAD_LETTER_RETENTION =
            duration("deadLetterRetention", Scope.QUEUE_MANAGER, Duration.ZERO);
    public static final Setting<Duration> JOURNAL_RETENTION =
            duration("journalRetention", Scope.QUEUE_MANAGER, Duration.ZERO);

    public static final Setting<Duration> CONNECT_TIMEOUT =
            duration("connectTimeout", Scope.CLIENT, Duration.ofSeconds(15));
    public static final Setting<Boolean> RECONNECT = flag("reconnect", Scope.CLIENT, true);
    public static final Setting<Duration> RECONNECT_TIMEOUT =
            duration("reconnectTimeout", Scope.CLIENT, Duration.ofMinutes(5));
    public static final Setting<Integer> OWN_SOCKETS = count("ownSockets", Scope.CLIENT, 4, 0, 1_000_000);
    public static final Setting<Duration> HEARTBEAT_TIMEOUT =
            duration("heartbeatTimeout", Scope.BOTH, Duration.ofSeconds(30));
    public static final Setting<String> LISTEN = text("listen", Scope.QUEUE_MANAGER);
    public static final Setting<Boolean> PLAINTEXT = flag("plaintext", Scope.QUEUE_MANAGER, false);
    public static final Setting<Integer> MAX_CONNECTIONS =
            count("maxConnections", Scope.QUEUE_MANAGER, 10_000, 1, 1_000_000);
    public static final Setting<Duration> LOGIN_TIMEOUT =
            duration("loginTimeout", Scope.QUEUE_MANAGER, Duration.ofSeconds(10));
    public static final Setting<String> TLS_CERTIFICATE = text("tlsCertificate", Scope.BOTH);
    public static final Setting<String> TLS_KEY = text("tlsKey", Scope.BOTH);
    public static final Setting<String> TLS_PASSWORD = secret("tlsPassword", Scope.BOTH);
    public static final Setting<String> TLS_TRUST = text("tlsTrust", Scope.BOTH);
    public static final Setting<String> TLS_TRUST_PASSWORD = secret("tlsTrustPassword", Scope.BOTH);

    public static final Setting<String> CONSOLE = text("console", Scope.QUEUE_MANAGER);
    public static final Setting<List<String>> CONSOLE_HOSTS = list("consoleHosts", Scope.QUEUE_MANAGER);

    public static final Setting<String> NODE = text("node", Scope.QUEUE_MANAGER);
    public static final Setting<String> NODE_ADDRESS = text("node.NAME", Scope.QUEUE_MANAGER);
    public static final Setting<String> NODE_CERTIFICATE = text("nodeCertificate", Scope.QUEUE_MANAGER);
    public static final Setting<String> NODE_KEY = text("nodeKey", Scope.QUEUE_MANAGER);
    public static final Setting<String> NODE_TRUST = text("nodeTrust", Scope.QUEUE_MANAGER);
    public static final Setting<Duration> ELECTION_TIMEOUT =
            duration("electionTimeout", Scope.QUEUE_MANAGER, Duration.ofSeconds(1));

    public static final Setting<String> USER_PASSWORD = secret("user.NAME.password", Scope.QUEUE_MANAGER);
    public static final Setting<List<String>> USER_ROLES = list("user.NAME.roles", Scope.QUEUE_MANAGER);
    public static final Setting<List<String>> ROLE_SEND = list("role.NAME.send", Scope.QUEUE_MANAGER);
    public static final Setting<List<String>> ROLE_RECEIVE = list("role.NAME.receive", Scope.QUEUE_MANAGER);
    public static final Setting<List<String>> ROLE_CREATE = list("role.NAME.create", Scope.QUEUE_MANAGER);
    public static final Setting<List<String>> ROLE_ADMINISTER = list("role.NAME.administer", Scope.QUEUE_MANAGER);
    public static final Setting<List<String>> ROLE_CONNECTOR = list("role.NAME.connector", Scope.QUEUE_MANAGER);

    /** The families {@code queue.NAME.KEY}, by KEY. {@code QueueSettings} checks their values. */
    public static final Map<String, Setting<String>> QUEUE = families(
            "queue",
            "kind",
            "maxMessages",
            "maxBytes",
            "journal",
            "deadLetterQueue",
            "deadLetterExpired",
            "maxDeliveries",
            "immediateDeliveries",
            "backoff",
            "maxWaiting",
            "signatureRequired",
            "privacy");

    /** The families {@code peer.NAME.KEY}, by KEY. The engine checks their values. */
    public static final Map<String, Setting<String>> PEER =
            families("peer", "url", "via", "password", "roles", "keys", "tlsTrust");

    public static final Setting<String> REPORT_QUEUE = text("reportQueue", Scope.QUEUE_MANAGER);
    public static final Setting<Duration> CONFIRMATION_INTERVAL =
            duration("confirmationInterval", Scope.QUEUE_MANAGER, Duration.ZERO);
    public static final Setting<List<String>> CIPHERS = list("ciphers", Scope.QUEUE_MANAGER);

    private final String key;
    private final String prefix;
    private final String suffix;
    private final Scope scope;
    private final T fallback;
    private final boolean secret;
    private final BiFunction<String, String, T> parser;

    private Setting(String key, Scope scope, T fallback, boolean secret, BiFunction<String, String, T> parser) {
        int member = key.indexOf(MEMBER);
        this.key = key;
        this.prefix = member < 0 ? key : key.substring(0, member);
        this.suffix = member < 0 ? "" : key.substring(member + MEMBER.length());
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
        Map<String, Setting<?>> all = new LinkedHashMap<>();
        Map<String, Setting<?>> related = new LinkedHashMap<>();
        for (Setting<?> setting : ALL.values()) {
            all.put(setting.spell(key), setting);
            if (setting.isFamily() && key.strip().regionMatches(true, 0, setting.prefix, 0, setting.prefix.length())) {
                related.put(setting.spell(key), setting);
            }
        }
        Map<String, Setting<?>> spellings = related.isEmpty() ? all : related;
        return Objects.requireNonNull(spellings.get(SettingValues.key("setting", key, spellings.keySet())));
    }

    /** Returns the key of the family's member {@code name}. */
    public String keyOf(String name) {
        return prefix + name + suffix;
    }

    /** Returns the name in a full key of this family, or null if the key is another's. */
    @Nullable
    String memberIn(String fullKey) {
        int end = fullKey.length() - suffix.length();
        return end > prefix.length() && fullKey.startsWith(prefix) && fullKey.endsWith(suffix)
                ? fullKey.substring(prefix.length(), end)
                : null;
    }

    /** Returns this setting's full key, with the member's name taken from where it stands in {@code typed}. */
    public String spell(String typed) {
        if (!isFamily()) {
            return key;
        }
        int start = typed.indexOf('.') + 1;
        int end = suffix.isEmpty() ? typed.length() : typed.lastIndexOf('.');
        String name = start == 0 ? "" : typed.substring(start, end < start ? typed.length() : end);
        return keyOf(name.isBlank() ? MEMBER : name.strip());
    }

    public String key() {
        return key;
    }

    public Scope scope() {
        return scope;
    }

    public boolean isFamily() {
        return prefix.endsWith(".");
    }

    public boolean isSecret() {
        return secret;
    }

    public T fallback() {
        return fallback;
    }

    T parse(String fullKey, String value) {
        return parser.apply(fullKey, value);
    }

    private static Map<String, Setting<String>> families(String what, String... keys) {
        Map<String, Setting<String>> families = new LinkedHashMap<>();
        for (String key : keys) {
            String family = what + "." + MEMBER + "." + key;
            families.put(
                    key,
                    key.equals("password") ? secret(family, Scope.QUEUE_MANAGER) : text(family, Scope.QUEUE_MANAGER));
        }
        return Collections.unmodifiableMap(families);
    }

    private static Setting<String> text(String key, Scope scope) {
        return new Setting<>(key, scope, "", false, (name, value) -> value.strip());
    }

    private static Setting<String> secret(String key, Scope scope) {
        return new Setting<>(key, scope, "", true, Secrets::resolve);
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
