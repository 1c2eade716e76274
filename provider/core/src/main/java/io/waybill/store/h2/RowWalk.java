package io.waybill.store.h2;

import io.waybill.codec.Decoder;
import io.waybill.store.Page;
import io.waybill.store.Row;

/** Reads the durable and the spilled rows of a queue as one sequence. It must end before the next commit. */
final class RowWalk {
    private final long queueId;
    private final Table.Walk durable;
    private final Table.Walk spilled;

    /** Walks from {@code fromKey} to just below {@code toKey}, which must be greater. */
    RowWalk(Tables tables, long queueId, long fromKey, long toKey) {
        byte[] first = Keys.of(queueId, fromKey);
        byte[] last = Keys.of(queueId, toKey - 1);
        this.queueId = queueId;
        this.durable = tables.durable.rows().walk(first, last);
        this.spilled = tables.spilled.rows().walk(first, last);
    }

    /** Returns the key of the row that {@link #next} would read, or {@link Page#END}. */
    long nextKey() {
        return Math.min(keyOf(durable), keyOf(spilled));
    }

    Row next() {
        boolean isDurable = keyOf(durable) <= keyOf(spilled);
        Table.Walk walk = isDurable ? durable : spilled;
        Row row = Formats.readRow(queueId, keyOf(walk), isDurable, new Decoder(walk.value()));
        walk.advance();
        return row;
    }

    private static long keyOf(Table.Walk walk) {
        return walk.hasEntry() ? Keys.part(walk.key(), 1) : Page.END;
    }
}
