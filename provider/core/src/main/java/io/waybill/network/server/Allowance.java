package io.waybill.network.server;

/** The memory that one connection ties up in requests: a little of its own, and the rest borrowed. Safe for any thread. */
final class Allowance {
    static final int OWN_BYTES = 4 << 10;
    static final int MOST_BYTES = 8 << 20;

    private final MemoryPool pool;
    private final Runnable retry;
    private long held;
    private boolean full;

    /** {@code retry} runs when a refused {@link #take} may succeed, and must not block. */
    Allowance(MemoryPool pool, Runnable retry) {
        this.pool = pool;
        this.retry = retry;
    }

    synchronized boolean take(long bytes) {
        if (held > MOST_BYTES) {
            full = true;
            return false;
        }
        long loan = borrowed(held + bytes) - borrowed(held);
        if (loan > 0 && !pool.borrow(loan, retry)) {
            full = true;
            return false;
        }
        held += bytes;
        return true;
    }

    /** Counts memory that is in use already. */
    synchronized void overdraw(long bytes) {
        pool.overdraw(borrowed(held + bytes) - borrowed(held));
        held += bytes;
    }

    void give(long bytes) {
        long repaid;
        boolean wasFull;
        synchronized (this) {
            repaid = borrowed(held) - borrowed(held - bytes);
            held -= bytes;
            wasFull = full;
            full = false;
        }
        if (repaid > 0) {
            pool.repay(repaid);
        }
        if (wasFull) {
            retry.run();
        }
    }

    private static long borrowed(long bytes) {
        return Math.max(0, bytes - OWN_BYTES);
    }
}
