package io.waybill.store.h2;

import io.waybill.message.Body;
import io.waybill.message.Envelope;
import io.waybill.message.Lookup;
import io.waybill.store.Deliveries;
import io.waybill.store.Effect;
import io.waybill.store.Found;
import io.waybill.store.Row;
import io.waybill.store.Scan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** What a store should hold, kept in the plainest way. */
final class Model {
    final NavigableMap<Long, Found> rows = new TreeMap<>();
    final Map<Long, List<byte[]>> pieces = new HashMap<>();
    final Map<Long, Integer> durableHolds = new HashMap<>();
    final NavigableMap<Long, Integer> otherHolds = new TreeMap<>();
    final Map<String, byte[]> records = new HashMap<>();

    /** Returns what a start-up finds after {@code batches}. */
    static Model recovered(List<List<Effect>> batches) {
        Model model = new Model();
        batches.stream().flatMap(List::stream).filter(Effect::durable).forEach(model::apply);
        model.endBatch();
        return model;
    }

    void apply(Effect effect) {
        if (effect instanceof Effect.PutRow put) {
            Found old = rows.get(put.row().key());
            rows.put(put.row().key(), new Found(put.row(), old == null ? Deliveries.NONE : old.deliveries()));
        } else if (effect instanceof Effect.RemoveRow remove) {
            rows.remove(remove.key());
        } else if (effect instanceof Effect.SetDeliveries set) {
            rows.put(set.key(), new Found(rows.get(set.key()).row(), set.deliveries()));
        } else if (effect instanceof Effect.PutPiece piece) {
            pieces.computeIfAbsent(piece.bodyId(), id -> new ArrayList<>()).add(piece.bytes());
        } else if (effect instanceof Effect.HoldBody hold) {
            (hold.durable() ? durableHolds : otherHolds)
                    .merge(hold.bodyId(), hold.change(), (one, other) -> one + other == 0 ? null : one + other);
        } else if (effect instanceof Effect.SetRecord record) {
            records.compute(record.key(), (key, old) -> record.value());
        }
    }

    void endBatch() {
        pieces.keySet().removeIf(id -> !durableHolds.containsKey(id) && !otherHolds.containsKey(id));
    }

    List<Found> matches(Scan scan) {
        Lookup lookup = scan.lookup();
        return rows.subMap(scan.fromKey(), scan.toKey()).values().stream()
                .filter(found -> found.row().queueId() == scan.queueId())
                .filter(found -> scan.filter() == null || scan.filter().test(found))
                .filter(found -> lookup == null
                        || lookup.value()
                                .equals(lookup.field().of(found.row().envelope().head())))
                .map(this::asRead)
                .toList();
    }

    /** Returns all rows with a due time from the given place on, in order. */
    List<Found> timed(long fromMs, long fromKey) {
        return rows.values().stream()
                .filter(found -> found.row().dueAtMs() != Row.NEVER)
                .filter(found -> found.row().dueAtMs() > fromMs
                        || (found.row().dueAtMs() == fromMs && found.row().key() >= fromKey))
                .sorted(Comparator.comparingLong(found -> found.row().dueAtMs()))
                .map(this::asRead)
                .toList();
    }

    Found asRead(Found found) {
        Envelope envelope = found.row().envelope();
        Body body = envelope.body();
        if (!body.isStored()) {
            return found;
        }
        Body read = new Body(
                body.id(),
                body.length(),
                body.pieces() == 1 ? pieces.get(body.id()).get(0) : null);
        return new Found(found.row().withEnvelope(envelope.withBody(read)), found.deliveries());
    }
}
