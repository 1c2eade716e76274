package io.waybill.admin;

import io.waybill.QueueSettings;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How a queue is doing.
 *
 * @param messages all that it holds, including delayed ones and those not yet acknowledged
 * @param held how many of them consumers and prepared branches have
 * @param oldestAge how long its oldest message has been deliverable, or null if none is
 * @param lastMinute the part of {@code traffic} that fell in the last minute, to within five seconds
 * @param stall null unless messages are waiting and something keeps them from moving
 */
public record QueueStatus(
        String name,
        Purpose purpose,
        QueueSettings settings,
        long messages,
        long bytes,
        int consumers,
        long held,
        boolean paused,
        @Nullable Duration oldestAge,
        Traffic traffic,
        Traffic lastMinute,
        @Nullable Stall stall) {
    /** What a queue is for. */
    public enum Purpose {
        APPLICATION,
        /** A system dead-letter queue, or an application's queue that has been given a dead letter. */
        DEAD_LETTERS,
        JOURNAL,
        SUBSCRIPTION,
        /** Holds messages on their way to another queue manager, or copies of those that await word from it. */
        OUTGOING
    }
}
