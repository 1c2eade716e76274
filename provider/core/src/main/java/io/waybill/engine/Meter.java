package io.waybill.engine;

import io.waybill.admin.Traffic;
import io.waybill.store.Row;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Counts what passes through one queue. */
final class Meter {
    long arrived;
    long consumed;

    /** The messages that left in any other way. */
    long removed;

    long redelivered;

    /** The counts at each recent tick of {@link Rates}, oldest first, or null while the queue is quiet. */
    @Nullable
    ArrayDeque<Traffic> samples;

    /** The counts when it last fell quiet. */
    Traffic quiet = Traffic.NONE;

    /** When the oldest row in the store became deliverable. It holds while {@link #departures} is as it was then. */
    long oldestColdMs = Row.NEVER;

    long departuresAtOldestCold;

    long departures() {
        return consumed + removed;
    }

    Traffic total() {
        return new Traffic(arrived, consumed, removed, redelivered);
    }

    Traffic lastMinute() {
        return total().minus(samples == null ? quiet : samples.getFirst());
    }
}
