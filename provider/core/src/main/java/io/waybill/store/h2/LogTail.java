package io.waybill.store.h2;

import io.waybill.store.Effect;
import io.waybill.store.Row;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** The net change in the log since the checkpoint, held in memory for a {@link Survey}. */
final class LogTail implements Consumer<Effect> {
    /** A queue and a key, or a body and an index. */
    record Place(long owner, long key) {}

    final Map<Place, Row> rows = new LinkedHashMap<>();
    final Set<Place> removed = new HashSet<>();
    final Map<Place, Effect.SetDeliveries> deliveries = new LinkedHashMap<>();
    final Map<Place, byte[]> pieces = new HashMap<>();
    private final Map<String, byte[]> records;

    /** Applies changes of the catalogue straight to {@code records}. */
    LogTail(Map<String, byte[]> records) {
        this.records = records;
    }

    @Override
    public void accept(Effect effect) {
        if (effect instanceof Effect.PutRow put) {
            rows.put(new Place(put.row().queueId(), put.row().key()), put.row());
        } else if (effect instanceof Effect.RemoveRow remove) {
            Place place = new Place(remove.queueId(), remove.key());
            rows.remove(place);
            deliveries.remove(place);
            removed.add(place);
        } else if (effect instanceof Effect.SetDeliveries set) {
            deliveries.put(new Place(set.queueId(), set.key()), set);
        } else if (effect instanceof Effect.PutPiece piece) {
            pieces.put(new Place(piece.bodyId(), piece.index()), piece.bytes());
        } else if (effect instanceof Effect.SetRecord record) {
            records.compute(record.key(), (key, old) -> record.value());
        }
    }

    /** Returns whether H2's copy of a row is out of date. */
    boolean replaces(Place row) {
        return removed.contains(row) || rows.containsKey(row);
    }
}
