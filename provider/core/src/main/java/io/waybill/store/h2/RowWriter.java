package io.waybill.store.h2;

import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import io.waybill.store.Deliveries;
import io.waybill.store.Recovered;
import io.waybill.store.Row;
import org.jspecify.annotations.Nullable;

/** Writes changes to the rows of one queue at a time, and keeps totals and indexes in step with them. */
final class RowWriter {
    /** What has not yet been added to a queue's stored totals. */
    private static final class Tally {
        long messages;
        long bytes;
    }

    private final Tables tables;
    private final Lookups lookups;
    private final Encoder scratch = new Encoder(2048);
    private final Tally durableTally = new Tally();
    private final Tally spilledTally = new Tally();

    RowWriter(Tables tables, Lookups lookups) {
        this.tables = tables;
        this.lookups = lookups;
    }

    void write(long queueId, PendingRows.Change change) {
        Tables.Side side = tables.side(change.durable);
        byte[] key = Keys.of(queueId, change.key);
        if (change.remove) {
            forget(side, queueId, change.key, side.rows().remove(key));
            setDeliveries(side, key, Deliveries.NONE);
        }
        Row row = change.put;
        if (row != null) {
            tables.highestId = Math.max(tables.highestId, Row.sequence(row.key()));
            scratch.clear();
            forget(
                    side,
                    queueId,
                    change.key,
                    side.rows().put(key, Formats.writeRow(row, scratch).toByteArray()));
            account(side, row, 1);
        }
        // A replay can meet the deliveries of a row that a later entry had already removed from the tables.
        if (change.deliveries != null && (row != null || side.rows().get(key) != null)) {
            setDeliveries(side, key, change.deliveries);
        }
        if (tables.needsCommit()) {
            finishQueue(queueId);
            tables.commit();
        }
    }

    private void forget(Tables.Side side, long queueId, long key, byte @Nullable [] stored) {
        if (stored != null) {
            account(side, Formats.readRow(queueId, key, side.durable(), new Decoder(stored)), -1);
        }
    }

    private void account(Tables.Side side, Row row, int sign) {
        Tally tally = side.durable() ? durableTally : spilledTally;
        tally.messages += sign;
        tally.bytes += sign * row.envelope().size();
        if (row.dueAtMs() != Row.NEVER) {
            side.due().mark(Keys.of(row.dueAtMs(), row.key(), row.queueId()), sign > 0);
        }
        lookups.update(row, sign > 0);
    }

    private void setDeliveries(Tables.Side side, byte[] key, Deliveries deliveries) {
        if (deliveries.isNone() && deliveries.charged() == 0 && deliveries.notBeforeMs() == 0) {
            side.deliveries().remove(key);
        } else {
            scratch.clear();
            side.deliveries()
                    .put(key, Formats.writeDeliveries(deliveries, scratch).toByteArray());
        }
        if (side.durable()) {
            tables.outstanding.mark(key, deliveries.outstanding());
        }
    }

    void finishQueue(long queueId) {
        long messages = addUp(tables.durable, queueId, durableTally) + addUp(tables.spilled, queueId, spilledTally);
        if (messages == 0) {
            lookups.forget(queueId);
        }
    }

    private static long addUp(Tables.Side side, long queueId, Tally tally) {
        byte[] key = Keys.of(queueId);
        Recovered.Totals before = Formats.readTotals(side.totals().get(key));
        long messages = before.messages() + tally.messages;
        if (messages == 0) {
            side.totals().remove(key);
        } else if (tally.messages != 0 || tally.bytes != 0) {
            side.totals().put(key, Formats.totals(messages, before.bytes() + tally.bytes));
        }
        tally.messages = 0;
        tally.bytes = 0;
        return messages;
    }
}
