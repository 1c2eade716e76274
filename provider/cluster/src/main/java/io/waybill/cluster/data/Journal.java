package io.waybill.cluster.data;

/** A leader's way into the replicated log. It ends for good at its first failure. */
public interface Journal {
    /** Adds a piece and returns its index in Raft's log, or throws a {@link Refusal}. */
    long append(Piece piece);

    /** Returns once a majority has synced the entry {@code index}, or throws a {@link Refusal}. */
    void awaitCommit(long index);

    long term();
}
