package io.waybill.cluster.data;

import io.waybill.store.log.CommitLog;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The commit log of a node: Raft's. A follower only releases entries, and a leader appends them too. */
final class ReplicatedLog implements CommitLog {
    /** Raft refuses a leader that has too much uncommitted. */
    private static final long MOST_UNCOMMITTED_BYTES = 8 << 20;

    private final Marks marks;
    private @Nullable Journal journal;
    private long sequence;
    private long uncommittedBytes;

    ReplicatedLog(Marks marks) {
        this.marks = marks;
    }

    void lead(Journal through, long lastSequence) {
        journal = through;
        sequence = lastSequence;
    }

    @Override
    public long lastSequence() {
        return sequence;
    }

    @Override
    public void append(byte[] bytes, int length, boolean commit) {
        Journal raft = Objects.requireNonNull(journal, "only a leader appends");
        sequence++;
        int offset = 0;
        for (; length - offset > Piece.MOST_BYTES; offset += Piece.MOST_BYTES) {
            add(raft, Piece.Kind.MORE, ByteBuffer.wrap(bytes, offset, Piece.MOST_BYTES));
        }
        add(
                raft,
                commit ? Piece.Kind.END_OF_GROUP : Piece.Kind.END_OF_ENTRY,
                ByteBuffer.wrap(bytes, offset, length - offset));
    }

    private void add(Journal raft, Piece.Kind kind, ByteBuffer effects) {
        long index = raft.append(new Piece(kind, sequence, effects));
        uncommittedBytes += effects.remaining();
        if (kind == Piece.Kind.END_OF_GROUP || uncommittedBytes >= MOST_UNCOMMITTED_BYTES) {
            raft.awaitCommit(index);
            uncommittedBytes = 0;
        }
        if (kind == Piece.Kind.END_OF_GROUP) {
            marks.note(new Mark(raft.term(), index, sequence));
        }
    }

    @Override
    public void release(long before, boolean idle) {
        marks.release(before);
    }

    @Override
    public void finish() {
        append(new byte[0], 0, true);
    }

    @Override
    public void close() {}
}
