package io.waybill;

import io.waybill.settings.Setting;
import io.waybill.settings.SettingValues;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The settings of one queue. Instances are immutable: start from {@link #DEFAULTS} and chain the {@code with} methods.
 */
public final class QueueSettings {
    /** A queue of kind {@code any} with no quota, no journal and the default redelivery policy. */
    public static final QueueSettings DEFAULTS = new QueueSettings(Map.of());

    private final Map<String, String> given;
    private final QueueKind kind;
    private final long maxMessages;
    private final long maxBytes;
    private final boolean journal;
    private final boolean deadLetterExpired;
    private final int maxDeliveries;
    private final int immediateDeliveries;
    private final Duration backoff;
    private final int maxWaiting;
    private final boolean signatureRequired;
    private final QueuePrivacy privacy;

    private QueueSettings(Map<String, String> given) {
        this.given = given;
        kind = SettingValues.choice("kind", given.getOrDefault("kind", "any"), QueueKind.class);
        maxMessages = SettingValues.number("maxMessages", given.getOrDefault("maxMessages", "0"), 0, Long.MAX_VALUE);
        maxBytes = SettingValues.bytes("maxBytes", given.getOrDefault("maxBytes", "0"), 0, Long.MAX_VALUE);
        journal = SettingValues.flag("journal", given.getOrDefault("journal", "false"));
        deadLetterExpired = SettingValues.flag("deadLetterExpired", given.getOrDefault("deadLetterExpired", "false"));
        maxDeliveries = count("maxDeliveries", "10", 0);
        immediateDeliveries = count("immediateDeliveries", "5", 1);
        backoff = SettingValues.duration("backoff", given.getOrDefault("backoff", "1s"));
        maxWaiting = count("maxWaiting", "10", 1);
        signatureRequired = SettingValues.flag("signatureRequired", given.getOrDefault("signatureRequired", "false"));
        privacy = SettingValues.choice("privacy", given.getOrDefault("privacy", "optional"), QueuePrivacy.class);
    }

    private int count(String key, String fallback, int least) {
        return (int) SettingValues.number(key, given.getOrDefault(key, fallback), least, Integer.MAX_VALUE);
    }

    /**
     * Returns the settings with these names and values, as a configuration file spells them.
     *
     * @throws IllegalArgumentException naming an unknown key or a bad value
     */
    public static QueueSettings of(Map<String, String> values) {
        Map<String, String> given = new TreeMap<>();
        values.forEach((key, value) ->
                given.put(SettingValues.key("queue setting", key, Setting.QUEUE.keySet()), value.strip()));
        return new QueueSettings(Collections.unmodifiableMap(given));
    }

    private QueueSettings with(String key, Object value) {
        Map<String, String> changed = new TreeMap<>(given);
        changed.put(key, value.toString());
        return of(changed);
    }

    /** Returns the settings that were given, in the form that {@link #of} takes. */
    public Map<String, String> toMap() {
        return given;
    }

    /** Returns which sends the queue accepts. */
    public QueueKind kind() {
        return kind;
    }

    /** Returns a copy with another {@link #kind()}. */
    public QueueSettings withKind(QueueKind value) {
        return with("kind", value.name().toLowerCase(Locale.ROOT));
    }

    /** Returns the quota in messages, or 0 for none. */
    public long maxMessages() {
        return maxMessages;
    }

    /** Returns a copy with another {@link #maxMessages()}. */
    public QueueSettings withMaxMessages(long value) {
        return with("maxMessages", value);
    }

    /** Returns the quota in bytes of headers, properties and bodies, or 0 for none. */
    public long maxBytes() {
        return maxBytes;
    }

    /** Returns a copy with another {@link #maxBytes()}. */
    public QueueSettings withMaxBytes(long value) {
        return with("maxBytes", value);
    }

    /** Returns whether each consumed message is copied to {@code NAME;JOURNAL}. */
    public boolean journal() {
        return journal;
    }

    /** Returns a copy with another {@link #journal()}. */
    public QueueSettings withJournal(boolean value) {
        return with("journal", value);
    }

    /** Returns the queue for dead letters that their senders did not ask for, or null for the system queue. */
    public @Nullable String deadLetterQueue() {
        return given.get("deadLetterQueue");
    }

    /** Returns a copy with another {@link #deadLetterQueue()}. */
    public QueueSettings withDeadLetterQueue(String value) {
        return with("deadLetterQueue", value);
    }

    /** Returns whether expired persistent messages are dead-lettered although their senders did not ask. */
    public boolean deadLetterExpired() {
        return deadLetterExpired;
    }

    /** Returns a copy with another {@link #deadLetterExpired()}. */
    public QueueSettings withDeadLetterExpired(boolean value) {
        return with("deadLetterExpired", value);
    }

    /** Returns after how many failed deliveries a message is rejected, or 0 for never. */
    public int maxDeliveries() {
        return maxDeliveries;
    }

    /** Returns a copy with another {@link #maxDeliveries()}. */
    public QueueSettings withMaxDeliveries(int value) {
        return with("maxDeliveries", value);
    }

    /** Returns how many deliveries follow one another without a wait. */
    public int immediateDeliveries() {
        return immediateDeliveries;
    }

    /** Returns a copy with another {@link #immediateDeliveries()}. */
    public QueueSettings withImmediateDeliveries(int value) {
        return with("immediateDeliveries", value);
    }

    /** Returns the first wait after the immediate deliveries. Each later wait is twice as long, up to an hour. */
    public Duration backoff() {
        return backoff;
    }

    /** Returns a copy with another {@link #backoff()}. */
    public QueueSettings withBackoff(Duration value) {
        return with("backoff", TimeUnit.MILLISECONDS.convert(value) + "ms");
    }

    /** Returns how many messages may wait for redelivery before the queue hands out no new one. */
    public int maxWaiting() {
        return maxWaiting;
    }

    /** Returns a copy with another {@link #maxWaiting()}. */
    public QueueSettings withMaxWaiting(int value) {
        return with("maxWaiting", value);
    }

    /** Returns whether the queue takes only messages that were sent with {@link Msmq#AUTH_LEVEL}. */
    public boolean signatureRequired() {
        return signatureRequired;
    }

    /** Returns a copy with another {@link #signatureRequired()}. */
    public QueueSettings withSignatureRequired(boolean value) {
        return with("signatureRequired", value);
    }

    /** Returns whether the queue takes private messages, others, or both. */
    public QueuePrivacy privacy() {
        return privacy;
    }

    /** Returns a copy with another {@link #privacy()}. */
    public QueueSettings withPrivacy(QueuePrivacy value) {
        return with("privacy", value.name().toLowerCase(Locale.ROOT));
    }

    private List<Object> effective() {
        return List.of(
                kind,
                maxMessages,
                maxBytes,
                journal,
                given.getOrDefault("deadLetterQueue", ""),
                deadLetterExpired,
                maxDeliveries,
                immediateDeliveries,
                backoff,
                maxWaiting,
                signatureRequired,
                privacy);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof QueueSettings settings && effective().equals(settings.effective());
    }

    @Override
    public int hashCode() {
        return effective().hashCode();
    }

    @Override
    public String toString() {
        return "QueueSettings" + given;
    }
}
