package io.waybill.engine;

import java.util.function.IntSupplier;

/**
 * Shares out memory. Ready messages get it generously while there is plenty, and evenly once half is in use. Prefetched
 * messages and open transactions have a total each, so that many clients together cannot take what one may.
 */
final class Budget {
    private static final long CONSUMED_VIEW_BYTES = 16 << 20;
    private static final long IDLE_VIEW_BYTES = 512 << 10;
    private static final long LEAST_CONSUMED_BYTES = 8 << 10;

    private final long limit;
    private final IntSupplier queueCount;
    private long used;
    private long held;
    private long prefetched;
    private long uncommitted;
    private long reliefAt;

    Budget(long limit, IntSupplier queueCount) {
        this.limit = limit;
        this.queueCount = queueCount;
        this.reliefAt = limit;
    }

    void add(long bytes) {
        used += bytes;
    }

    void addHeld(long bytes) {
        held += bytes;
    }

    /** Returns whether consumers and transactions together hold so much that further bodies should wait in the store. */
    boolean isHeldTight() {
        return held > limit;
    }

    void addPrefetched(long bytes) {
        prefetched += bytes;
    }

    boolean allowsPrefetch() {
        return prefetched < limit / 2;
    }

    void addUncommitted(long bytes) {
        uncommitted += bytes;
    }

    boolean allowsUncommitted() {
        return uncommitted < limit / 2;
    }

    boolean isNearlyTight() {
        return used > limit / 4;
    }

    boolean isTight() {
        return used > limit / 2;
    }

    /** Returns how many bytes of ready messages a view may keep. */
    long of(View view) {
        boolean consumed = view.isConsumed();
        long generous = Math.min(consumed ? CONSUMED_VIEW_BYTES : IDLE_VIEW_BYTES, limit / 4);
        if (!isTight()) {
            return generous;
        }
        long even = limit / 2 / queueCount.getAsInt();
        return Math.min(generous, consumed ? Math.max(even, LEAST_CONSUMED_BYTES) : even / 2);
    }

    boolean needsRelief() {
        if (!isTight()) {
            reliefAt = limit;
        }
        return used > reliefAt;
    }

    /** Waits for more growth before the next relief, in case this one could not free enough. */
    void relieved() {
        reliefAt = Math.max(limit, used + limit / 8);
    }
}
