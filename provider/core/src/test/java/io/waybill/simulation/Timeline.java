package io.waybill.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.BooleanSupplier;

/**
 * Simulated time, in microseconds, and what is due in it. An action that would block a thread, as a sync does, runs the
 * timeline from within itself, so the rest of the world goes on meanwhile.
 */
final class Timeline {
    static final long MS = 1_000;
    static final long SECOND = 1_000 * MS;

    private record Planned(long atUs, long order, BooleanSupplier ready, Runnable action)
            implements Comparable<Planned> {
        @Override
        public int compareTo(Planned other) {
            return atUs != other.atUs ? Long.compare(atUs, other.atUs) : Long.compare(order, other.order);
        }
    }

    /** An action that is planned at most once at a time. */
    final class Alarm {
        private final BooleanSupplier ready;
        private final Runnable action;
        private long atUs = Long.MAX_VALUE;

        Alarm(BooleanSupplier ready, Runnable action) {
            this.ready = ready;
            this.action = action;
        }

        void ringWithin(long delayUs) {
            long dueUs = nowUs + delayUs;
            if (dueUs < atUs) {
                atUs = dueUs;
                after(delayUs, () -> atUs != dueUs || ready.getAsBoolean(), () -> ring(dueUs));
            }
        }

        private void ring(long dueUs) {
            if (atUs == dueUs) {
                atUs = Long.MAX_VALUE;
                action.run();
            }
        }
    }

    private final PriorityQueue<Planned> future = new PriorityQueue<>();
    private final List<Planned> overdue = new ArrayList<>();
    private long nowUs;
    private long planned;
    private int depth;
    private Throwable failure;

    long nowUs() {
        return nowUs;
    }

    void after(long delayUs, Runnable action) {
        after(delayUs, () -> true, action);
    }

    private void after(long delayUs, BooleanSupplier ready, Runnable action) {
        future.add(new Planned(nowUs + delayUs, planned++, ready, action));
    }

    /** Plans an action that waits for others, and so must not run from within one of them. */
    void outermostAfter(long delayUs, Runnable action) {
        after(delayUs, () -> depth == 0, action);
    }

    /** Ends the run. Throwing would not do: the store catches everything. */
    void fail(Throwable cause) {
        failure = failure == null ? cause : failure;
    }

    Throwable failure() {
        return failure;
    }

    void runFor(long durationUs) {
        runUntil(() -> false, durationUs);
    }

    /** Returns whether {@code done} came true in time. */
    boolean runUntil(BooleanSupplier done, long withinUs) {
        long deadlineUs = nowUs + withinUs;
        while (failure == null && !done.getAsBoolean()) {
            Planned next = next(deadlineUs);
            if (next == null) {
                nowUs = Math.max(nowUs, deadlineUs);
                return false;
            }
            depth++;
            try {
                next.action.run();
            } catch (RuntimeException | AssertionError thrown) {
                fail(thrown);
            }
            depth--;
        }
        return failure == null;
    }

    private Planned next(long deadlineUs) {
        for (int i = 0; i < overdue.size(); i++) {
            if (overdue.get(i).ready.getAsBoolean()) {
                return overdue.remove(i);
            }
        }
        while (!future.isEmpty() && future.peek().atUs <= deadlineUs) {
            Planned next = future.remove();
            nowUs = Math.max(nowUs, next.atUs);
            if (next.ready.getAsBoolean()) {
                return next;
            }
            overdue.add(next);
        }
        return null;
    }
}
