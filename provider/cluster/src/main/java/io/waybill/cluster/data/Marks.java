package io.waybill.cluster.data;

import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The places from which the log can be replayed onto H2. The oldest is on disk, and Raft keeps the log after it. */
final class Marks {
    private final NavigableMap<Long, Mark> bySequence = new TreeMap<>();
    private long released = -1;

    Marks(Mark kept) {
        restartAt(kept);
    }

    synchronized void restartAt(Mark kept) {
        bySequence.clear();
        bySequence.put(kept.sequence(), kept);
        released = -1;
    }

    synchronized void note(Mark mark) {
        bySequence.putIfAbsent(mark.sequence(), mark);
    }

    /** Notes that H2 will not go back before the entry {@code sequence}. */
    synchronized void release(long sequence) {
        released = Math.max(released, sequence);
    }

    /** Returns the last place that an H2 file with the entry {@code sequence} has reached, if any is known. */
    synchronized @Nullable Mark reachedBy(long sequence) {
        Map.Entry<Long, Mark> floor = bySequence.floorEntry(sequence);
        return floor == null ? null : floor.getValue();
    }

    /** Forgets the places that H2 has left behind, up to Raft's {@code index}, and returns the oldest that remains. */
    synchronized Mark advanceUpTo(long index) {
        while (true) {
            Map.Entry<Long, Mark> next = bySequence.higherEntry(bySequence.firstKey());
            if (next == null || next.getKey() > released || next.getValue().index() > index) {
                return Objects.requireNonNull(bySequence.firstEntry()).getValue();
            }
            bySequence.pollFirstEntry();
        }
    }
}
