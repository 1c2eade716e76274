package io.waybill.store.h2;

import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import io.waybill.store.Effect;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Stored bodies and the holds on them. A body that comes and goes between checkpoints never reaches the tables. */
final class Bodies {
    /** Changing the holds of a stored body may rewrite a page for it alone. */
    private static final int STORED_WEIGHT = 4096;

    /** A body that has changed since the last checkpoint, with all its holds and its new pieces. */
    private static final class Changed {
        final List<Effect.PutPiece> pieces = new ArrayList<>(1);
        boolean stored;
        boolean logged;
        long durableHolds;
        long otherHolds;
        long bytes;

        /** How it stood when changes last aged. It is young if it first changed after that. */
        boolean old;

        int oldPieces;
        long oldHolds;
    }

    /** All the durable holds of a body, and the pieces that follow those in the tables. */
    record Unsaved(long holds, List<Effect.PutPiece> pieces) {}

    private final Tables tables;
    private final Map<Long, Changed> changed = new LinkedHashMap<>();
    private final List<Long> released = new ArrayList<>();
    private LongConsumer onDeleted = bodyId -> {};
    private long bytes;

    Bodies(Tables tables) {
        this.tables = tables;
    }

    long bytes() {
        return bytes;
    }

    void put(Effect.PutPiece piece) {
        Changed body = change(piece.bodyId());
        body.pieces.add(piece);
        body.logged |= piece.durable();
        weigh(body, Weights.of(piece));
    }

    void hold(Effect.HoldBody hold) {
        Changed body = change(hold.bodyId());
        if (hold.durable()) {
            body.durableHolds += hold.change();
        } else {
            body.otherHolds += hold.change();
        }
        if (body.durableHolds + body.otherHolds <= 0) {
            released.add(hold.bodyId());
        }
    }

    private Changed change(long bodyId) {
        Changed body = changed.get(bodyId);
        if (body == null) {
            body = new Changed();
            body.stored = bodyId <= tables.highestId;
            if (body.stored) {
                body.durableHolds = storedHolds(tables.durable, bodyId);
                body.otherHolds = storedHolds(tables.spilled, bodyId);
            }
            changed.put(bodyId, body);
            weigh(body, body.stored ? STORED_WEIGHT : 2 * Weights.EFFECT);
        }
        return body;
    }

    private void weigh(Changed body, long more) {
        body.bytes += more;
        bytes += more;
    }

    /** Returns the durable holds that the tables have. */
    long storedHolds(long bodyId) {
        return bodyId > tables.highestId ? 0 : storedHolds(tables.durable, bodyId);
    }

    private static long storedHolds(Tables.Side side, long bodyId) {
        byte[] holds = side.holds().get(Keys.of(bodyId));
        return holds == null ? 0 : new Decoder(holds).getVarLong();
    }

    /** Deletes the bodies that have lost their last hold. Call it between batches, and not during a replay. */
    void deleteReleased() {
        for (long bodyId : released) {
            Changed body = change(bodyId);
            if (body.durableHolds + body.otherHolds <= 0) {
                delete(bodyId);
            }
        }
        released.clear();
    }

    /** Leaves the bodies that seem to have lost their last hold until they are deleted by name. */
    void keepReleased() {
        released.clear();
    }

    void delete(long bodyId) {
        Changed body = change(bodyId);
        changed.remove(bodyId);
        bytes -= body.bytes;
        boolean logged = body.logged || (body.stored && tables.durable.pieces().get(Keys.of(bodyId, 0)) != null);
        if (body.stored) {
            deleteStored(bodyId);
        }
        if (logged) {
            onDeleted.accept(bodyId);
        }
    }

    /** Names who hears of each deleted body that may be in the log. */
    void onDeleted(LongConsumer listener) {
        onDeleted = listener;
    }

    /** Deletes the bodies that only the last process held. Call it after a replay and a checkpoint. */
    void deleteUnheld() {
        released.clear();
        for (byte[] key; (key = tables.unheld.firstKey()) != null; ) {
            deleteStored(Keys.part(key, 0));
        }
    }

    private void deleteStored(long bodyId) {
        deleteFrom(tables.durable, bodyId);
        deleteFrom(tables.spilled, bodyId);
        tables.unheld.remove(Keys.of(bodyId));
        tables.commitIfNeeded();
    }

    private static void deleteFrom(Tables.Side side, long bodyId) {
        side.holds().remove(Keys.of(bodyId));
        byte[] first = Keys.of(bodyId, 0);
        for (byte[] key; (key = side.pieces().ceilingKey(first)) != null && Keys.part(key, 0) == bodyId; ) {
            side.pieces().remove(key);
        }
    }

    /** Returns the bodies whose changes the tables do not have yet, by id. */
    NavigableMap<Long, Unsaved> freeze() {
        NavigableMap<Long, Unsaved> frozen = new TreeMap<>();
        changed.forEach((id, body) -> frozen.put(id, new Unsaved(body.durableHolds, List.copyOf(body.pieces))));
        return frozen;
    }

    byte @Nullable [] piece(long bodyId, int index) {
        Changed body = changed.get(bodyId);
        if (body != null) {
            for (Effect.PutPiece piece : body.pieces) {
                if (piece.index() == index) {
                    return piece.bytes();
                }
            }
        }
        byte[] key = Keys.of(bodyId, index);
        byte[] durable = tables.durable.pieces().get(key);
        return durable != null ? durable : tables.spilled.pieces().get(key);
    }

    /** Makes the changes so far old. */
    void age() {
        for (Changed body : changed.values()) {
            body.old = true;
            body.oldPieces = body.pieces.size();
            body.oldHolds = body.durableHolds;
        }
    }

    /**
     * Writes the old changes. Holds are counts, which a second replay would change again, so they come last and the caller
     * must commit them with the position at which they aged.
     */
    void flushOld() {
        changed.forEach((bodyId, body) -> {
            if (body.old) {
                writeOldPieces(bodyId, body);
            }
        });
        changed.entrySet().removeIf(body -> body.getValue().old && writeOldHolds(body.getKey(), body.getValue()));
    }

    private void writeOldPieces(long bodyId, Changed body) {
        tables.highestId = Math.max(tables.highestId, bodyId);
        body.stored = true;
        List<Effect.PutPiece> pieces = body.pieces.subList(0, body.oldPieces);
        for (Effect.PutPiece piece : pieces) {
            tables.side(piece.durable()).pieces().put(Keys.of(bodyId, piece.index()), piece.bytes());
            weigh(body, -Weights.of(piece));
            tables.commitIfNeeded();
        }
        pieces.clear();
        body.oldPieces = 0;
    }

    /** Returns whether the tables now have all of the body. */
    private boolean writeOldHolds(long bodyId, Changed body) {
        byte[] key = Keys.of(bodyId);
        writeHolds(tables.durable, key, body.oldHolds);
        writeHolds(tables.spilled, key, body.otherHolds);
        tables.unheld.mark(key, body.oldHolds <= 0);
        boolean whole = body.pieces.isEmpty() && body.oldHolds == body.durableHolds;
        bytes -= whole ? body.bytes : 0;
        return whole;
    }

    private static void writeHolds(Tables.Side side, byte[] key, long holds) {
        if (holds == 0) {
            side.holds().remove(key);
        } else {
            side.holds().put(key, new Encoder(10).putVarLong(holds).toByteArray());
        }
    }
}
