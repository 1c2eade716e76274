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

    /** The end of the last group, or null while another is being appended. */
    private volatile @Nullable Mark between;

    ReplicatedLog(Marks marks) {
        this.marks = marks;
    }

    void lead(Journal through, Mark begun) {
        journal = through;
        sequence = begun.sequence();
        between = begun;
    }

    /** Notes that the present leader has committed up to {@code index}. Proofs alone must not make the log grow for ever. */
    void committed(long index) {
        Mark last = between;
        if (last != null && index > last.index()) {
            marks.note(new Mark(last.term(), index, last.sequence()));
        }
    }

    @Override
    public long lastSequence() {
        return sequence;
    }

    @Override
    public void append(byte[] bytes, int length, boolean commit) {
        Journal raft = Objects.requireNonNull(journal, "only a leader appends");
        between = null;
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
            Mark end = new Mark(raft.term(), index, sequence);
            marks.note(end);
            between = end;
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
