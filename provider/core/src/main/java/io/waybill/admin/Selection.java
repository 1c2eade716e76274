package io.waybill.admin;

import java.time.Duration;
import java.util.Objects;

/**
 * Which of a queue's messages to replay, move or discard, and how. Start from {@link #of} and chain the other methods.
 * Messages that arrive after the operation has begun are never part of it.
 *
 * @param selector empty for all messages
 * @param olderThan how long a message must have been in the queue
 * @param limit the most messages to take, or 0 for no limit
 * @param perSecond the most messages to take in a second, or 0 for no limit
 * @param inDoubt whether a replay takes dead letters that may have been received after all, or are known to have been
 * @param dryRun whether only to count
 */
public record Selection(
        String queue, String selector, Duration olderThan, long limit, int perSecond, boolean inDoubt, boolean dryRun) {
    private static final Duration CENTURY = Duration.ofDays(36_500);

    public Selection {
        Objects.requireNonNull(queue, "queue");
        Objects.requireNonNull(selector, "selector");
        if (limit < 0 || perSecond < 0 || olderThan.isNegative() || olderThan.compareTo(CENTURY) > 0) {
            throw new IllegalArgumentException(
                    "A limit, a rate or an age cannot be negative, nor an age over 100 years.");
        }
    }

    /** Selects all of a queue's messages. */
    public static Selection of(String queue) {
        return new Selection(queue, "", Duration.ZERO, 0, 0, false, false);
    }

    public Selection where(String value) {
        return new Selection(queue, value, olderThan, limit, perSecond, inDoubt, dryRun);
    }

    public Selection withOlderThan(Duration value) {
        return new Selection(queue, selector, value, limit, perSecond, inDoubt, dryRun);
    }

    public Selection withLimit(long value) {
        return new Selection(queue, selector, olderThan, value, perSecond, inDoubt, dryRun);
    }

    public Selection withPerSecond(int value) {
        return new Selection(queue, selector, olderThan, limit, value, inDoubt, dryRun);
    }

    public Selection withInDoubt(boolean value) {
        return new Selection(queue, selector, olderThan, limit, perSecond, value, dryRun);
    }

    public Selection withDryRun(boolean value) {
        return new Selection(queue, selector, olderThan, limit, perSecond, inDoubt, value);
    }
}
