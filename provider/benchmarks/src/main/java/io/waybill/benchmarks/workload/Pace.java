package io.waybill.benchmarks.workload;

import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.HdrHistogram.Histogram;

/**
 * Sends at a fixed rate and records each latency from the moment when the message was due to leave, so that a stall
 * counts against every message that it held up.
 */
final class Pace {
    /** A park oversleeps by about this much, which would be added to every latency. */
    private static final long PARK_SLACK_NS = 70_000;

    private final double perSecond;
    private final long warmUpMessages;
    private final Histogram latenciesNs = new Histogram(TimeUnit.HOURS.toNanos(1), 3);
    private volatile long startNs;

    Pace(Trial trial) {
        perSecond = trial.job().input();
        warmUpMessages = (long) (perSecond * trial.effort().warmUpMs() / 1e3);
    }

    void awaitTurn(long id) {
        if (Ledger.sequence(id) == 0) {
            startNs = System.nanoTime();
        }
        for (long leftNs = -lateNs(id); leftNs > 0; leftNs = -lateNs(id)) {
            LockSupport.parkNanos(leftNs - PARK_SLACK_NS);
        }
    }

    void arrived(long id) {
        if (Ledger.sequence(id) >= warmUpMessages) {
            latenciesNs.recordValue(lateNs(id));
        }
    }

    private long lateNs(long id) {
        return System.nanoTime() - startNs - (long) (Ledger.sequence(id) * 1e9 / perSecond);
    }

    Outcome outcome() {
        if (latenciesNs.getTotalCount() == 0) {
            return Outcome.failure("fell behind the rate");
        }
        return new Outcome(
                micros(99),
                String.format(
                        Locale.ROOT,
                        "at %,.0f/s, median %,.0f, p99.9 %,.0f, max %,.0f",
                        perSecond,
                        micros(50),
                        micros(99.9),
                        micros(100)));
    }

    private double micros(double percentile) {
        return latenciesNs.getValueAtPercentile(percentile) / 1e3;
    }
}
