package io.waybill.store;

import java.util.List;

/**
 * The result of a scan, in key order.
 *
 * @param resumeKey every match below this key has been returned; {@link #END} if the range is exhausted. A page may be
 *     empty and yet not the last, because the store bounds the work of one read; while it builds an index, the
 *     key may even be the one that the scan started from
 */
public record Page(List<Found> rows, long resumeKey) {
    public static final long END = Long.MAX_VALUE;
}
