package io.waybill.store.h2;

import io.waybill.codec.Strings;
import io.waybill.store.Effect;
import java.util.HashMap;
import java.util.Map;

/** All that the store holds: the tables, and in front of them the changes since the last checkpoint. */
final class Contents {
    final Tables tables;
    final Reads reads;
    final Bodies bodies;
    final Snapshots snapshots;

    private final H2File file;
    private final Budget budget;
    private final PendingRows rows;
    private final Map<String, Effect.SetRecord> records = new HashMap<>();
    private long recordBytes;

    /** The changes up to this entry are old. */
    private long agedAt;

    /** How much has been added since a message last left. */
    private long unreceivedBytes = Long.MAX_VALUE / 2;

    Contents(H2File file, Budget budget) {
        this.file = file;
        this.budget = budget;
        tables = new Tables(file, budget);
        Lookups lookups = new Lookups(tables);
        rows = new PendingRows(tables, lookups);
        bodies = new Bodies(tables);
        reads = new Reads(tables, rows, bodies, lookups);
        snapshots = new Snapshots(file);
    }

    /** Says which entry of the log the next effects are from. */
    void beginEntry(long sequence) {
        tables.reached = Math.max(tables.reached, sequence);
    }

    void apply(Effect effect) {
        if (effect instanceof Effect.PutRow put) {
            rows.put(put.row());
            unreceivedBytes += put.row().envelope().size();
        } else if (effect instanceof Effect.RemoveRow remove) {
            rows.remove(remove.queueId(), remove.key(), remove.durable());
            unreceivedBytes = 0;
        } else if (effect instanceof Effect.SetDeliveries set) {
            rows.setDeliveries(set);
        } else if (effect instanceof Effect.SetRecord record) {
            Effect.SetRecord replaced = records.put(record.key(), record);
            recordBytes += Weights.of(record) - (replaced == null ? 0 : Weights.of(replaced));
        } else if (effect instanceof Effect.HoldBody hold) {
            bodies.hold(hold);
        } else {
            bodies.put((Effect.PutPiece) effect);
        }
    }

    /** Finishes what waits for the end of a batch. */
    void endBatch() {
        bodies.deleteReleased();
    }

    void flushRows() {
        rows.flushAll(true);
    }

    /** Takes a snapshot. Call it between batches. */
    Snapshots.Taken snapshot() {
        rows.flushAll(true);
        return snapshots.take(new FrozenContents(tables, records, bodies.freeze()));
    }

    long pendingBytes() {
        return rows.bytes() + bodies.bytes() + recordBytes + file.unsavedBytes();
    }

    /** Returns whether messages are leaving, so that one that is kept from H2 may never have to be written. */
    boolean isFlowing() {
        return unreceivedBytes < budget.pendingBytes();
    }

    boolean isOverBudget() {
        return pendingBytes() >= (isFlowing() ? budget.pendingBytes() : budget.chunkBytes());
    }

    /** Moves everything into H2, as the state after the entry {@code sequence}. */
    void checkpoint(long sequence) {
        age(sequence);
        checkpointOld(sequence);
    }

    private void age(long sequence) {
        rows.age();
        bodies.age();
        agedAt = sequence;
    }

    /**
     * Moves into H2 what had changed by the last checkpoint, and leaves the changes from there to the entry {@code
     * sequence} for the next.
     */
    void checkpointOld(long sequence) {
        rows.flushAll(false);
        for (Effect.SetRecord record : records.values()) {
            byte[] key = Strings.encode(record.key());
            byte[] value = record.value();
            if (value == null) {
                tables.records.remove(key);
            } else {
                tables.records.put(key, value);
            }
            tables.commitIfNeeded();
        }
        records.clear();
        recordBytes = 0;
        bodies.flushOld();
        tables.position = Math.max(tables.position, agedAt);
        tables.commit();
        age(sequence);
    }

    /** Deletes the bodies that have no durable hold. It must follow a checkpoint. */
    void deleteUnheldBodies() {
        bodies.deleteUnheld();
    }
}
