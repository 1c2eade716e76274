package io.waybill.admin;

import io.waybill.MessageClass;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A queue manager at one moment. Counts run from {@code startedAt}; a rate is the difference between two snapshots.
 *
 * @param name empty if it has none
 * @param messages how many all its queues hold
 * @param acknowledgments how many it has issued, by class
 * @param deadLetters how many it has made, by class
 * @param oldestPrepared the age of the oldest prepared branch, or null if there is none
 * @param heuristicBranches how many branches an operator decided and nobody has forgotten
 */
public record Statistics(
        String name,
        UUID guid,
        Instant startedAt,
        Instant at,
        int connections,
        int consumers,
        int queues,
        long messages,
        long bytes,
        Traffic traffic,
        Map<MessageClass, Long> acknowledgments,
        Map<MessageClass, Long> deadLetters,
        int preparedBranches,
        @Nullable Duration oldestPrepared,
        int heuristicBranches,
        StoreUsage store) {}
