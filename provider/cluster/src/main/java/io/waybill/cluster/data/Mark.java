package io.waybill.cluster.data;

import java.util.List;

/**
 * A place in the replicated log between two groups of entries.
 *
 * @param sequence the store's number for the last entry up to there. It is not Raft's {@code index}: Raft has entries of
 *     its own, and keeps those of a group that its leader did not finish
 */
public record Mark(long term, long index, long sequence) {
    /** Where a node stands until it has been sent a copy of the data. */
    public static final Mark NOWHERE = new Mark(0, -1, 0);

    /** The log begins after this, so that every other node must be sent the founder's data first. */
    private static final long FOUNDING_INDEX = 10;

    static Mark founding(long sequence) {
        return new Mark(0, FOUNDING_INDEX, sequence);
    }

    String text() {
        return term + " " + index + " " + sequence;
    }

    static Mark parse(List<String> words) {
        return new Mark(Long.parseLong(words.get(0)), Long.parseLong(words.get(1)), Long.parseLong(words.get(2)));
    }
}
