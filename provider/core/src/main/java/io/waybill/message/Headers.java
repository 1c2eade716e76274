package io.waybill.message;

import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A message's headers and properties, decoded.
 *
 * @param timestampMs the sender's clock, which the queue manager never relies on
 * @param timeToLiveMs zero for no limit
 * @param correlationId a {@code String}, a {@code byte[]} or null
 * @param properties the application's, with {@code Label}, {@code AppSpecific} and {@code Extension}
 */
public record Headers(
        UUID id,
        BodyType bodyType,
        boolean persistent,
        int priority,
        long timestampMs,
        long timeToLiveMs,
        long delayMs,
        Address destination,
        @Nullable Address replyTo,
        @Nullable Object correlationId,
        @Nullable String type,
        Requests requests,
        Map<String, @Nullable Object> properties) {

    /** Returns {@code JMSExpiration}, by the sender's clock: zero for never. */
    public long expirationMs() {
        return timeToLiveMs == 0 ? 0 : afterTimestamp(timeToLiveMs);
    }

    /** Returns {@code JMSDeliveryTime}, by the sender's clock. */
    public long deliveryTimeMs() {
        return afterTimestamp(delayMs);
    }

    private long afterTimestamp(long durationMs) {
        long sum = timestampMs + durationMs;
        return sum < timestampMs ? Long.MAX_VALUE : sum;
    }

    public Headers withAnswersTo(@Nullable Address otherReplyTo, Requests otherRequests) {
        return new Headers(
                id,
                bodyType,
                persistent,
                priority,
                timestampMs,
                timeToLiveMs,
                delayMs,
                destination,
                otherReplyTo,
                correlationId,
                type,
                otherRequests,
                properties);
    }

    public static String messageId(UUID id) {
        return "ID:" + id;
    }

    /** Returns the message id that a person means, who may leave out its prefix or change its letter case. */
    public static String messageIdIn(String typed) {
        return "ID:" + typed.strip().toLowerCase(Locale.ROOT).replaceFirst("^id:", "");
    }

    /** Returns a correlation id as {@code getJMSCorrelationID} and selectors see it. */
    public static @Nullable String correlationText(@Nullable Object correlationId) {
        return correlationId instanceof byte[] bytes
                ? new String(bytes, StandardCharsets.UTF_8)
                : (String) correlationId;
    }
}
