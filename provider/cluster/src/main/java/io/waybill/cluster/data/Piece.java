package io.waybill.cluster.data;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * What one of Raft's entries holds: a kind, the 8-byte number of the store's entry, and effects.
 *
 * @param sequence 0 for the kinds that have no effects
 */
public record Piece(Kind kind, long sequence, ByteBuffer effects) {
    /** Raft's entries have a limit, and the record of a prepared branch has none. */
    public static final int MOST_BYTES = 1 << 20;

    private static final int HEADER_BYTES = 9;
    private static final List<Kind> KINDS = List.of(Kind.values());

    /** The order is part of the format. */
    public enum Kind {
        /** A new leader begins. It counts as an empty entry of the store, and voids an unfinished group. */
        BEGIN,
        /** Part of an entry, which the next piece continues. */
        MORE,
        END_OF_ENTRY,
        END_OF_GROUP,
        /** Its commit shows that its writer still leads. */
        PROOF
    }

    public static Piece of(Kind kind) {
        return new Piece(kind, 0, ByteBuffer.allocate(0));
    }

    public byte[] encode() {
        return ByteBuffer.allocate(HEADER_BYTES + effects.remaining())
                .put((byte) KINDS.indexOf(kind))
                .putLong(sequence)
                .put(effects.duplicate())
                .array();
    }

    public static Piece decode(ByteBuffer bytes) {
        int kind = bytes.remaining() < HEADER_BYTES ? -1 : bytes.get();
        if (kind < 0 || kind >= KINDS.size()) {
            throw new Refusal(
                    ErrorCode.STORE_TOO_NEW,
                    "The replicated log has an entry that a newer Waybill wrote. Upgrade this node.");
        }
        return new Piece(KINDS.get(kind), bytes.getLong(), bytes);
    }
}
