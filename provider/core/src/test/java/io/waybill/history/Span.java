package io.waybill.history;

import java.util.concurrent.atomic.AtomicLong;

/** A stretch of a history, in its own ticks. One that is never ended may reach to any later time. */
public final class Span {
    private final AtomicLong clock;
    final long from;
    volatile long to = Long.MAX_VALUE;

    Span(AtomicLong clock) {
        this.clock = clock;
        from = clock.incrementAndGet();
    }

    public void end() {
        to = Math.min(to, clock.incrementAndGet());
    }

    boolean overlaps(Span other) {
        return from < other.to && other.from < to;
    }
}
