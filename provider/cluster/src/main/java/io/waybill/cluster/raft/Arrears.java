package io.waybill.cluster.raft;

import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * How much of the log a follower has taken and not yet applied. It would have to apply all of that before it could lead,
 * so one that falls far behind is slow to take more.
 */
final class Arrears {
    private final long mostBytes;
    private long bytes;

    Arrears(long mostBytes) {
        this.mostBytes = mostBytes;
    }

    /** Counts what has arrived, having waited up to {@code patience} for room. */
    synchronized void add(long more, Duration patience) throws InterruptedIOException {
        long endNs = System.nanoTime() + patience.toNanos();
        try {
            for (long leftNs; bytes > mostBytes && (leftNs = endNs - System.nanoTime()) > 0; ) {
                TimeUnit.NANOSECONDS.timedWait(this, leftNs);
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted");
        }
        bytes += more;
    }

    synchronized void subtract(long applied) {
        boolean full = bytes > mostBytes;
        bytes = Math.max(0, bytes - applied);
        if (full && bytes <= mostBytes) {
            notifyAll();
        }
    }

    /** Notes that nothing committed is left to apply. Heartbeats and repeats were counted too. */
    void clear() {
        subtract(Long.MAX_VALUE);
    }
}
