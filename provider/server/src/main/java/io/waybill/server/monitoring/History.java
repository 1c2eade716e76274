package io.waybill.server.monitoring;

import io.waybill.admin.Statistics;
import io.waybill.metrics.Monitor;
import io.waybill.metrics.Reading;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The last quarter of an hour, so that a chart has a past when somebody opens it. */
public final class History {
    private static final Duration SPAN = Duration.ofMinutes(15);

    /** A scrape takes a reading too, and rates over a very short time would be mostly noise. */
    private static final Duration CLOSEST = Monitor.INTERVAL.dividedBy(2);

    /** Counts run from {@code startedAt}. */
    public record Point(
            Instant at,
            Instant startedAt,
            long messages,
            long arrived,
            long consumed,
            long deadLetters,
            long syncs,
            long syncMicros) {}

    private final Deque<Point> points = new ArrayDeque<>();

    synchronized void add(Reading reading) {
        Statistics now = reading.statistics();
        if (now == null || (!points.isEmpty() && isWithin(CLOSEST, points.getLast(), now.at()))) {
            return;
        }
        points.removeIf(point -> !isWithin(SPAN, point, now.at()));
        points.add(new Point(
                now.at(),
                now.startedAt(),
                now.messages(),
                now.traffic().arrived(),
                now.traffic().consumed(),
                now.deadLetters().values().stream().mapToLong(Long::longValue).sum(),
                now.store().syncs(),
                now.store().syncTime().toNanos() / 1_000));
    }

    private static boolean isWithin(Duration span, Point point, Instant now) {
        return Duration.between(point.at(), now).abs().compareTo(span) < 0;
    }

    synchronized List<Point> points() {
        return List.copyOf(points);
    }
}
