package io.waybill.store.h2;

import io.waybill.store.Deliveries;
import io.waybill.store.Effect;
import io.waybill.store.Row;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The net changes to rows that the tables do not have yet. A row that comes and goes between flushes ends here. */
final class PendingRows {
    /** What is to be done to one row, in the order of the fields. */
    static final class Change {
        final long key;
        final boolean durable;
        final int generation;
        boolean remove;

        @Nullable
        Row put;

        @Nullable
        Deliveries deliveries;

        private Change(long key, boolean durable, int generation) {
            this.generation = generation;
            this.key = key;
            this.durable = durable;
        }
    }

    /** One queue's changes by key, in the order of arrival, which is nearly that of the keys. */
    private static final class Changes {
        final Map<Long, Change> byKey = new LinkedHashMap<>();
        long highestKey;
        boolean addsRows;
    }

    private final Tables tables;
    private final RowWriter writer;

    private final Map<Long, Changes> queues = new LinkedHashMap<>();

    private final Set<Long> timedQueues = new LinkedHashSet<>();
    private long bytes;
    private int generation;

    PendingRows(Tables tables, Lookups lookups) {
        this.tables = tables;
        this.writer = new RowWriter(tables, lookups);
    }

    long bytes() {
        return bytes;
    }

    void put(Row row) {
        Change change = change(row.queueId(), row.key(), row.durable());
        bytes += Weights.of(row) - Weights.of(change.put);
        change.put = row;
        Objects.requireNonNull(queues.get(row.queueId())).addsRows = true;
        if (row.dueAtMs() != Row.NEVER) {
            timedQueues.add(row.queueId());
        }
    }

    void remove(long queueId, long key, boolean durable) {
        if (Row.sequence(key) > tables.highestId) {
            Changes changes = queues.get(queueId);
            Change undone = changes == null ? null : changes.byKey.remove(key);
            bytes -= undone == null ? 0 : Weights.EFFECT + Weights.of(undone.put);
        } else {
            Change change = change(queueId, key, durable);
            bytes -= Weights.of(change.put);
            change.remove = true;
            change.put = null;
            change.deliveries = null;
        }
    }

    void setDeliveries(Effect.SetDeliveries set) {
        change(set.queueId(), set.key(), set.durable()).deliveries = set.deliveries();
    }

    private Change change(long queueId, long key, boolean durable) {
        Changes changes = queues.get(queueId);
        if (changes == null) {
            changes = new Changes();
            queues.put(queueId, changes);
            bytes += Weights.EFFECT;
        }
        Long boxed = key;
        Change change = changes.byKey.get(boxed);
        if (change == null) {
            change = new Change(key, durable, generation);
            changes.byKey.put(boxed, change);
            changes.highestKey = Math.max(changes.highestKey, key);
            bytes += Weights.EFFECT;
        }
        return change;
    }

    /**
     * Brings the tables up to date for a queue's rows from {@code fromKey} on. A drain's changes all lie behind its
     * reads, so they stay here, and the mark of a delivery is cancelled by its removal before H2 sees either.
     */
    void flushFrom(long queueId, long fromKey) {
        Changes changes = queues.get(queueId);
        if (changes != null && changes.highestKey >= fromKey) {
            flush(queueId);
        }
    }

    /** Sees that the tables lack none of a queue's rows. They may still have changed, or gone. */
    void flushIfAdding(long queueId) {
        Changes changes = queues.get(queueId);
        if (changes != null && changes.addsRows) {
            flush(queueId);
        }
    }

    boolean hasChanged(long queueId, long key) {
        Changes changes = queues.get(queueId);
        return changes != null && changes.byKey.containsKey(key);
    }

    /** Brings the tables up to date for one queue, and returns whether it had any change waiting. */
    boolean flush(long queueId) {
        return flush(queueId, true);
    }

    private boolean flush(long queueId, boolean youngToo) {
        Changes changes = queues.get(queueId);
        if (changes == null) {
            return false;
        }
        for (Iterator<Change> waiting = changes.byKey.values().iterator(); waiting.hasNext(); ) {
            Change change = waiting.next();
            if (!youngToo && change.generation == generation) {
                break;
            }
            waiting.remove();
            bytes -= Weights.EFFECT + Weights.of(change.put);
            writer.write(queueId, change);
        }
        writer.finishQueue(queueId);
        if (changes.byKey.isEmpty()) {
            queues.remove(queueId);
            timedQueues.remove(queueId);
            bytes -= Weights.EFFECT;
        }
        return true;
    }

    /** Flushes the queues that may add to the index of due times. */
    void flushTimed() {
        while (!timedQueues.isEmpty()) {
            flush(timedQueues.iterator().next());
        }
    }

    /** Makes the changes so far old. */
    void age() {
        generation++;
    }

    void flushAll(boolean youngToo) {
        // In the table's order, so that queues which share a page change it together.
        for (long queueId : new TreeSet<>(queues.keySet())) {
            flush(queueId, youngToo);
        }
    }
}
