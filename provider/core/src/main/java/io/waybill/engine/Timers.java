package io.waybill.engine;

import io.waybill.store.Row;
import java.util.TreeSet;
import java.util.function.LongSupplier;

/** Actions that are due at a time on one clock. */
final class Timers {
    private static final int SLICE = 1_000;

    private final LongSupplier clock;
    private final TreeSet<Timer> armed = new TreeSet<>();
    private long made;
    private long nextAtMs = Row.NEVER;

    /** An action that can be armed again and again. */
    final class Timer implements Comparable<Timer> {
        private final long order = made++;
        private final Runnable action;
        private long atMs = Row.NEVER;

        private Timer(Runnable action) {
            this.action = action;
        }

        /** Makes the action run no later than {@code dueMs}. */
        void armBy(long dueMs) {
            if (dueMs < atMs) {
                armed.remove(this);
                atMs = dueMs;
                armed.add(this);
                nextAtMs = Math.min(nextAtMs, dueMs);
            }
        }

        /** Arms the timer unless it is armed already. */
        void armIn(long delayMs) {
            if (atMs == Row.NEVER) {
                armBy(after(nowMs(), delayMs));
            }
        }

        void cancel() {
            if (atMs != Row.NEVER) {
                armed.remove(this);
                atMs = Row.NEVER;
            }
        }

        @Override
        public int compareTo(Timer other) {
            return atMs != other.atMs ? Long.compare(atMs, other.atMs) : Long.compare(order, other.order);
        }
    }

    Timers(LongSupplier clock) {
        this.clock = clock;
    }

    /** Adds a duration to a time; a sum too great for a long is never. */
    static long after(long timeMs, long durationMs) {
        long sum = timeMs + durationMs;
        return sum < timeMs ? Row.NEVER : sum;
    }

    long nowMs() {
        return clock.getAsLong();
    }

    Timer timer(Runnable action) {
        return new Timer(action);
    }

    /** Returns a time before which nothing is due. */
    long nextAtMs() {
        return nextAtMs;
    }

    long msUntilNext() {
        return nextAtMs == Row.NEVER ? Row.NEVER : Math.max(0, nextAtMs - nowMs());
    }

    /** Runs a slice of what is due. */
    void run() {
        long nowMs = nowMs();
        for (int ran = 0; ran < SLICE && !armed.isEmpty() && armed.first().atMs <= nowMs; ran++) {
            Timer due = armed.first();
            due.cancel();
            due.action.run();
        }
        nextAtMs = armed.isEmpty() ? Row.NEVER : armed.first().atMs;
    }
}
