package io.waybill.store.h2;

import io.waybill.codec.Decoder;
import io.waybill.message.Body;
import io.waybill.message.Envelope;
import io.waybill.message.Lookup;
import io.waybill.store.Deliveries;
import io.waybill.store.Due;
import io.waybill.store.Found;
import io.waybill.store.Page;
import io.waybill.store.Row;
import io.waybill.store.Scan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Answers reads from the tables, after bringing up to date the queues that they touch. */
final class Reads {
    /** One read looks at about this much, so that it delays the next but little. */
    static final long WORK_BYTES = 8 << 20;

    private static final long DUE_BYTES = 1 << 20;

    /** The rows that a scan has found so far. */
    private final class Harvest {
        private final Scan scan;
        private final List<Found> rows = new ArrayList<>();
        private long bytes;
        private long work;

        Harvest(Scan scan) {
            this.scan = scan;
        }

        boolean wantsMore() {
            return rows.size() < scan.maxRows() && (rows.isEmpty() || bytes < scan.maxBytes()) && work < WORK_BYTES;
        }

        void offer(Row row) {
            Found found = new Found(row, deliveries(row));
            work += scan.filterEffort() * Weights.of(row);
            if (hasValue(row, scan.lookup())
                    && (scan.filter() == null || scan.filter().test(found))) {
                Found whole = withBody(found);
                rows.add(whole);
                bytes += Weights.residentBytes(whole.row());
            } else {
                work += Weights.of(row);
            }
        }
    }

    private final Tables tables;
    private final PendingRows pending;
    private final Bodies bodies;
    private final Lookups lookups;

    Reads(Tables tables, PendingRows pending, Bodies bodies, Lookups lookups) {
        this.tables = tables;
        this.pending = pending;
        this.bodies = bodies;
        this.lookups = lookups;
    }

    Page scan(Scan scan) {
        if (scan.fromKey() >= scan.toKey()) {
            return new Page(new ArrayList<>(), Page.END);
        }
        Harvest harvest = new Harvest(scan);
        Lookup lookup = scan.lookup();
        return new Page(harvest.rows, lookup == null ? walk(scan, harvest) : lookUp(scan, lookup, harvest));
    }

    private long walk(Scan scan, Harvest harvest) {
        pending.flushFrom(scan.queueId(), scan.fromKey());
        RowWalk walk = new RowWalk(tables, scan.queueId(), scan.fromKey(), scan.toKey());
        while (walk.nextKey() != Page.END && harvest.wantsMore()) {
            harvest.offer(walk.next());
        }
        return walk.nextKey();
    }

    private long lookUp(Scan scan, Lookup lookup, Harvest harvest) {
        pending.flushIfAdding(scan.queueId());
        tables.commitIfNeeded();
        long below = Math.min(lookups.extend(scan.queueId(), lookup.field()), scan.toKey());
        if (below <= scan.fromKey()) {
            return scan.fromKey();
        }
        Table.Walk candidates = lookups.candidates(scan.queueId(), lookup, scan.fromKey(), below);
        for (; candidates.hasEntry() && harvest.wantsMore(); candidates.advance()) {
            long key = Lookups.rowKey(candidates);
            if (pending.hasChanged(scan.queueId(), key)) {
                pending.flush(scan.queueId());
                return key;
            }
            harvest.offer(indexed(scan.queueId(), key));
        }
        return candidates.hasEntry() || below == scan.toKey() ? Lookups.rowKey(candidates) : below;
    }

    private static boolean hasValue(Row row, @Nullable Lookup lookup) {
        return lookup == null
                || lookup.value().equals(lookup.field().of(row.envelope().head()));
    }

    Due due(long fromMs, long fromKey, long nowMs, int maxRows) {
        pending.flushTimed();
        List<Found> rows = new ArrayList<>();
        long bytes = 0;
        byte[] from = Keys.of(fromMs, fromKey, Long.MIN_VALUE);
        for (byte[] entry; (entry = nextDue(from)) != null; ) {
            long dueAtMs = Keys.part(entry, 0);
            long key = Keys.part(entry, 1);
            long queueId = Keys.part(entry, 2);
            if (pending.flush(queueId)) {
                continue;
            }
            if (dueAtMs > nowMs || rows.size() >= maxRows || bytes >= DUE_BYTES) {
                return new Due(rows, dueAtMs, key);
            }
            Found found = found(indexed(queueId, key));
            rows.add(found);
            bytes += Weights.residentBytes(found.row());
            from = Keys.of(dueAtMs, key, queueId + 1);
        }
        return new Due(rows, Row.NEVER, 0);
    }

    private byte @Nullable [] nextDue(byte[] from) {
        byte[] durable = tables.durable.due().ceilingKey(from);
        byte[] spilled = tables.spilled.due().ceilingKey(from);
        return spilled == null || (durable != null && Arrays.compareUnsigned(durable, spilled) < 0) ? durable : spilled;
    }

    @Nullable
    Found row(long queueId, long key) {
        pending.flush(queueId);
        Row row = stored(queueId, key);
        return row == null ? null : found(row);
    }

    Optional<byte[]> piece(long bodyId, int index) {
        return Optional.ofNullable(bodies.piece(bodyId, index));
    }

    private @Nullable Row stored(long queueId, long key) {
        byte[] tableKey = Keys.of(queueId, key);
        byte[] durable = tables.durable.rows().get(tableKey);
        byte[] bytes = durable != null ? durable : tables.spilled.rows().get(tableKey);
        return bytes == null ? null : Formats.readRow(queueId, key, durable != null, new Decoder(bytes));
    }

    private Row indexed(long queueId, long key) {
        Row row = stored(queueId, key);
        if (row == null) {
            throw Decoder.malformed("an index names the row " + key + " of queue " + queueId + ", which is missing");
        }
        return row;
    }

    private Found found(Row row) {
        return withBody(new Found(row, deliveries(row)));
    }

    private Deliveries deliveries(Row row) {
        byte[] stored = tables.side(row.durable()).deliveries().get(Keys.of(row.queueId(), row.key()));
        return stored == null ? Deliveries.NONE : Formats.readDeliveries(new Decoder(stored));
    }

    private Found withBody(Found found) {
        Envelope envelope = found.row().envelope();
        Body body = envelope.body();
        if (!body.isStored() || body.pieces() != 1) {
            return found;
        }
        Body whole = new Body(body.id(), body.length(), bodies.piece(body.id(), 0));
        return new Found(found.row().withEnvelope(envelope.withBody(whole)), found.deliveries());
    }
}
