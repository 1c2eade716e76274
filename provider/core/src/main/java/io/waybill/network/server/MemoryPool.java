package io.waybill.network.server;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The memory that all connections together may tie up in requests. Safe for any thread. */
final class MemoryPool {
    private static final int LARGE_BYTES = 128 << 10;

    private final long capacity;
    private final Set<Runnable> waiting = new LinkedHashSet<>();
    private long lent;

    MemoryPool(long capacity) {
        this.capacity = capacity;
    }

    /** Lends {@code bytes}, or else returns false and runs {@code retry} once some have come back. */
    synchronized boolean borrow(long bytes, Runnable retry) {
        // Large frames leave a quarter free, so that they never hold up ordinary messages.
        long most = bytes > LARGE_BYTES ? capacity - capacity / 4 : capacity;
        if (lent > 0 && lent + bytes > most) {
            waiting.add(retry);
            return false;
        }
        lent += bytes;
        return true;
    }

    /** Counts memory that is in use already. */
    synchronized void overdraw(long bytes) {
        lent += bytes;
    }

    void repay(long bytes) {
        List<Runnable> retries;
        synchronized (this) {
            lent -= bytes;
            if (waiting.isEmpty()) {
                return;
            }
            retries = List.copyOf(waiting);
            waiting.clear();
        }
        retries.forEach(Runnable::run);
    }

    synchronized boolean isContended() {
        return !waiting.isEmpty();
    }
}
