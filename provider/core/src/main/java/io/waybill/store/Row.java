package io.waybill.store;

import io.waybill.message.Envelope;

/**
 * One message in one queue. Times are on the queue manager's clock.
 *
 * @param key orders the queue: a lane in the top byte, then a sequence number that no other row has
 * @param durable false for a row that skips the log and is discarded at start-up
 * @param expiresAtMs {@link #NEVER} for no limit
 * @param deliverAtMs when a row in {@link #DELAYED_LANE} becomes deliverable; otherwise 0
 */
public record Row(
        long queueId,
        long key,
        Envelope envelope,
        boolean durable,
        boolean transactional,
        long arrivedAtMs,
        long expiresAtMs,
        long deliverAtMs) {
    public static final long NEVER = Long.MAX_VALUE;

    /** Lanes 0 to 9 are priorities 9 to 0. This one holds messages until their delivery time. */
    public static final int DELAYED_LANE = 10;

    private static final int LANE_SHIFT = 56;

    public static long key(int lane, long sequence) {
        return (long) lane << LANE_SHIFT | sequence;
    }

    public static int lane(long key) {
        return (int) (key >>> LANE_SHIFT);
    }

    public static long sequence(long key) {
        return key & ((1L << LANE_SHIFT) - 1);
    }

    /** Returns when the engine must next look at this row, or {@link #NEVER}. */
    public long dueAtMs() {
        return lane(key) == DELAYED_LANE ? Math.min(deliverAtMs, expiresAtMs) : expiresAtMs;
    }

    public Row withEnvelope(Envelope other) {
        return new Row(queueId, key, other, durable, transactional, arrivedAtMs, expiresAtMs, deliverAtMs);
    }
}
