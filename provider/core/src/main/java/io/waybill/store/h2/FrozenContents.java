package io.waybill.store.h2;

import io.waybill.codec.Decoder;
import io.waybill.store.Effect;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The durable contents at one time, handed out as the effects that would make them in an empty store. */
final class FrozenContents {
    private final ArrayDeque<Effect> ready = new ArrayDeque<>();
    private final Map<String, Effect.SetRecord> unsavedRecords;
    private final NavigableMap<Long, Bodies.Unsaved> unsavedBodies;
    private final Table.Frozen pieces;
    private final Table.Walk records;
    private final Table.Walk holds;
    private final Table.Walk rows;
    private final Table.Walk deliveries;
    private Table.@Nullable Walk storedPieces;
    private List<Effect.PutPiece> laterPieces = List.of();

    /** The tables must have all changes to rows. */
    FrozenContents(
            Tables tables,
            Map<String, Effect.SetRecord> unsavedRecords,
            NavigableMap<Long, Bodies.Unsaved> unsavedBodies) {
        this.unsavedRecords = new TreeMap<>(unsavedRecords);
        this.unsavedBodies = unsavedBodies;
        this.unsavedRecords.values().stream()
                .filter(record -> record.value() != null)
                .forEach(ready::add);
        pieces = tables.durable.pieces().freeze();
        records = tables.records.walk();
        holds = tables.durable.holds().walk();
        rows = tables.durable.rows().walk();
        deliveries = tables.durable.deliveries().walk();
    }

    /** Returns the next effect, or null at the end: records, then each body, then rows, then their deliveries. */
    @Nullable
    Effect next() {
        while (ready.isEmpty()) {
            if (records.hasEntry()) {
                readRecord();
            } else if (storedPieces != null) {
                readPiece(storedPieces);
            } else if (holds.hasEntry() || !unsavedBodies.isEmpty()) {
                beginBody();
            } else if (rows.hasEntry()) {
                ready.add(new Effect.PutRow(Formats.storedRow(rows.key(), rows.value())));
                rows.advance();
            } else if (deliveries.hasEntry()) {
                ready.add(Formats.storedDeliveries(deliveries.key(), deliveries.value()));
                deliveries.advance();
            } else {
                return null;
            }
        }
        return ready.remove();
    }

    private void readRecord() {
        Effect.SetRecord record = Formats.storedRecord(records.key(), records.value());
        if (!unsavedRecords.containsKey(record.key())) {
            ready.add(record);
        }
        records.advance();
    }

    private void beginBody() {
        long storedId = holds.hasEntry() ? Keys.part(holds.key(), 0) : Long.MAX_VALUE;
        long id = unsavedBodies.isEmpty() ? storedId : Math.min(storedId, unsavedBodies.firstKey());
        Bodies.Unsaved unsaved = unsavedBodies.remove(id);
        long count = unsaved != null ? unsaved.holds() : new Decoder(holds.value()).getVarLong();
        if (id == storedId) {
            holds.advance();
        }
        if (count > 0) {
            ready.add(new Effect.HoldBody(id, Math.toIntExact(count), true));
            storedPieces = pieces.walk(Keys.of(id, 0), Keys.of(id, Integer.MAX_VALUE));
            laterPieces = unsaved != null ? unsaved.pieces() : List.of();
        }
    }

    private void readPiece(Table.Walk walk) {
        if (walk.hasEntry()) {
            ready.add(
                    new Effect.PutPiece(Keys.part(walk.key(), 0), (int) Keys.part(walk.key(), 1), walk.value(), true));
            walk.advance();
        } else {
            ready.addAll(laterPieces);
            storedPieces = null;
        }
    }
}
