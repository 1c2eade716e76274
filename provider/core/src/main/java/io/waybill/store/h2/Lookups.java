package io.waybill.store.h2;

import io.waybill.message.Head;
import io.waybill.message.Lookup;
import io.waybill.store.Page;
import io.waybill.store.Row;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;

/**
 * Indexes of rows by a header. A queue's index is built a slice at a time by the scans that ask for it, kept up from
 * then on, and forgotten when the queue is empty or the store closes.
 */
final class Lookups {
    private static final long FNV_OFFSET = 0xCBF2_9CE4_8422_2325L;
    private static final long FNV_PRIME = 0x100_0000_01B3L;

    private final Tables tables;

    /** For each queue and field, the key below which every row is indexed. */
    private final Map<Long, Map<Lookup.Field, Long>> builtBelow = new HashMap<>();

    Lookups(Tables tables) {
        this.tables = tables;
    }

    /** Builds one more slice of an index if it lacks any, and returns the key below which it is complete. */
    long extend(long queueId, Lookup.Field field) {
        Map<Lookup.Field, Long> fields = builtBelow.get(queueId);
        long below = fields == null ? 0 : fields.getOrDefault(field, 0L);
        if (below == Page.END) {
            return below;
        }
        RowWalk walk = new RowWalk(tables, queueId, below, Page.END);
        if (fields == null) {
            if (walk.nextKey() == Page.END) {
                return Page.END;
            }
            fields = new EnumMap<>(Lookup.Field.class);
            builtBelow.put(queueId, fields);
        }
        for (long work = 0; walk.nextKey() != Page.END && work < Reads.WORK_BYTES && !tables.needsCommit(); ) {
            Row row = walk.next();
            index(row, field, true);
            work += Weights.of(row);
        }
        fields.put(field, walk.nextKey());
        return walk.nextKey();
    }

    /** Walks the entries of rows that may have the value, from {@code fromKey} to just below {@code toKey}. */
    Table.Walk candidates(long queueId, Lookup lookup, long fromKey, long toKey) {
        long hash = hash(lookup.field(), lookup.value());
        return tables.lookups.walk(Keys.of(queueId, hash, fromKey), Keys.of(queueId, hash, toKey - 1));
    }

    static long rowKey(Table.Walk candidates) {
        return candidates.hasEntry() ? Keys.part(candidates.key(), 2) : Page.END;
    }

    void update(Row row, boolean present) {
        Map<Lookup.Field, Long> fields = builtBelow.isEmpty() ? null : builtBelow.get(row.queueId());
        if (fields != null) {
            for (Lookup.Field field : fields.keySet()) {
                index(row, field, present);
            }
        }
    }

    void forget(long queueId) {
        builtBelow.remove(queueId);
    }

    private void index(Row row, Lookup.Field field, boolean present) {
        // A head keeps what it decodes, and the engine's copy should not grow for our sake.
        String value = field.of(Head.wrap(row.envelope().head().bytes()));
        if (value != null) {
            tables.lookups.mark(Keys.of(row.queueId(), hash(field, value), row.key()), present);
        }
    }

    private static long hash(Lookup.Field field, String value) {
        long hash = FNV_OFFSET;
        for (int i = 0; i < value.length(); i++) {
            hash = (hash ^ value.charAt(i)) * FNV_PRIME;
        }
        return hash << 1 | (field == Lookup.Field.MESSAGE_ID ? 1 : 0);
    }
}
