package io.waybill.store;

import io.waybill.message.Lookup;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Asks for the rows of one queue, durable or not, with keys from {@code fromKey} and below {@code toKey}.
 *
 * @param filter what a row must pass, or null; it runs on the store's thread, before a stored body is read
 * @param lookup an equality that every row that passes {@code filter} meets, so that an index can stand in for the scan
 * @param maxBytes the page ends with the row that brings its heads and resident bodies to this size
 * @param filterEffort the steps that {@code filter} may take for each byte of a row, which count as the read's work
 */
public record Scan(
        long queueId,
        long fromKey,
        long toKey,
        @Nullable Predicate<Found> filter,
        @Nullable Lookup lookup,
        int maxRows,
        long maxBytes,
        int filterEffort) {

    public Scan(
            long queueId,
            long fromKey,
            long toKey,
            @Nullable Predicate<Found> filter,
            @Nullable Lookup lookup,
            int maxRows,
            long maxBytes) {
        this(queueId, fromKey, toKey, filter, lookup, maxRows, maxBytes, 0);
    }
}
