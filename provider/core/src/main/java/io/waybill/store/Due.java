package io.waybill.store;

import java.util.List;

/**
 * Rows of any queue whose {@link Row#dueAtMs()} has come, in order of that time and then of key.
 *
 * @param nextDueAtMs the time of the first row that was not returned, or {@link Row#NEVER}
 * @param nextKey the key of that row, or 0
 */
public record Due(List<Found> rows, long nextDueAtMs, long nextKey) {}
