package io.waybill.engine;

import io.waybill.message.Envelope;
import io.waybill.store.Deliveries;
import io.waybill.store.Found;
import io.waybill.store.Row;
import org.jspecify.annotations.Nullable;

/** A row that is in memory. */
final class Entry implements Comparable<Entry> {
    static final int OVERHEAD_BYTES = 400;

    /** Where an entry is. */
    enum State {
        /** Between two other states, or out of memory. */
        LOOSE,
        READY,
        /** Ready, but its group is busy or waiting. */
        ASIDE,
        /** Backing off after a failed delivery. */
        WAITING,
        /** With a consumer or a transaction. */
        HELD
    }

    final MessageQueue queue;
    final long key;
    Row row;
    Deliveries deliveries;
    boolean inStore;
    State state = State.LOOSE;
    long dueAtMs = Row.NEVER;

    @Nullable
    Receiver holder;

    @Nullable
    Entry nextInTable;

    long tag;
    long deliveredAtUptimeMs;

    /** Why consuming this delivery rejects it, or null. */
    @Nullable
    String rejection;

    Entry(MessageQueue queue, Row row, Deliveries deliveries, boolean inStore) {
        this.queue = queue;
        this.key = row.key();
        this.row = row;
        this.deliveries = deliveries;
        this.inStore = inStore;
    }

    static Entry of(MessageQueue queue, Found found) {
        return new Entry(queue, found.row(), found.deliveries(), true);
    }

    Envelope envelope() {
        return row.envelope();
    }

    @Nullable
    String group() {
        return envelope().head().groupId();
    }

    int lane() {
        return Row.lane(key);
    }

    boolean isRetry() {
        return deliveries.charged() > 0;
    }

    boolean hasBackedOff() {
        return deliveries.notBeforeMs() != 0;
    }

    long weight() {
        return weight(envelope());
    }

    /** Returns about how much heap a message takes. */
    static long weight(Envelope envelope) {
        return (long) OVERHEAD_BYTES
                + envelope.head().bytes().length
                + envelope.body().residentBytes();
    }

    @Override
    public int compareTo(Entry other) {
        return Long.compare(key, other.key);
    }
}
