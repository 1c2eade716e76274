package io.waybill.cluster.data;

import io.waybill.store.h2.Replica;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Puts the pieces of the log together again, and applies each whole group to a replica. It passes over the entries that
 * the replica has already, so it may start anywhere behind it. Its owner's lock guards it.
 */
final class Replay {
    private final Replica replica;
    private final NodeDirectory directory;
    private final List<ByteBuffer> entries = new ArrayList<>();
    private final List<ByteBuffer> pieces = new ArrayList<>();
    private long sequence;
    private long nextIndex;

    Replay(Replica replica, Mark from, NodeDirectory directory) {
        this.replica = replica;
        this.directory = directory;
        sequence = from.sequence();
        nextIndex = from.index() + 1;
    }

    Replica replica() {
        return replica;
    }

    long nextIndex() {
        return nextIndex;
    }

    /** Takes Raft's next entry, with a null piece if it is Raft's own, and returns the place that it ends, if any. */
    @Nullable
    Mark take(long term, @Nullable Piece piece) throws IOException {
        long index = nextIndex++;
        if (piece == null || piece.kind() == Piece.Kind.PROOF) {
            return entries.isEmpty() && pieces.isEmpty() ? new Mark(term, index, sequence) : null;
        }
        if (piece.kind() == Piece.Kind.BEGIN) {
            entries.clear();
            pieces.clear();
            if (++sequence > replica.sequence()) {
                replica.changeLeader();
            }
            return new Mark(term, index, sequence);
        }
        long expected = sequence + entries.size() + 1;
        if (piece.sequence() != expected) {
            throw directory.damaged("its log has entry " + piece.sequence() + " where entry " + expected + " belongs");
        }
        pieces.add(piece.effects());
        if (piece.kind() != Piece.Kind.MORE) {
            entries.add(joinPieces());
        }
        if (piece.kind() != Piece.Kind.END_OF_GROUP) {
            return null;
        }
        for (ByteBuffer entry : entries) {
            if (++sequence > replica.sequence()) {
                replica.apply(entry);
            }
        }
        entries.clear();
        return new Mark(term, index, sequence);
    }

    private ByteBuffer joinPieces() {
        int length = 0;
        for (ByteBuffer piece : pieces) {
            length += piece.remaining();
        }
        ByteBuffer whole = ByteBuffer.allocate(length);
        pieces.forEach(whole::put);
        pieces.clear();
        return whole.flip();
    }
}
