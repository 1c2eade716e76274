package io.waybill.store.h2;

import io.waybill.admin.StoreUsage;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How long the log's syncs have taken. One thread at a time adds to it, and any may read. */
final class SyncTimes {
    private long count;
    private long totalNs;
    private long longestNs;

    synchronized void add(long durationNs) {
        count++;
        totalNs += durationNs;
        longestNs = Math.max(longestNs, durationNs);
    }

    synchronized StoreUsage with(Medium.Room room, @Nullable String full) {
        return new StoreUsage(
                room.usedBytes(),
                room.freeBytes(),
                room.reserveBytes(),
                full,
                count,
                Duration.ofNanos(totalNs),
                Duration.ofNanos(longestNs));
    }
}
