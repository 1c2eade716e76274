package io.waybill.cluster.data;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The places from which the log can be replayed onto H2. The oldest is on disk, and Raft keeps the log after it. */
final class Marks {
    private final Deque<Mark> later = new ArrayDeque<>();
    private Mark oldest;
    private long released;

    Marks(Mark kept) {
        oldest = kept;
    }

    synchronized void restartAt(Mark kept) {
        later.clear();
        oldest = kept;
        released = 0;
    }

    synchronized void note(Mark mark) {
        if (mark.index() > (later.isEmpty() ? oldest : later.getLast()).index()) {
            later.add(mark);
        }
    }

    /** Notes that H2 will not go back before the entry {@code sequence}. */
    synchronized void release(long sequence) {
        released = Math.max(released, sequence);
    }

    /** Returns the last place that an H2 file with the entry {@code sequence} has reached, if any is known. */
    synchronized @Nullable Mark reachedBy(long sequence) {
        return Stream.concat(Stream.of(oldest), later.stream())
                .takeWhile(mark -> mark.sequence() <= sequence)
                .reduce((earlier, next) -> next)
                .orElse(null);
    }

    /** Forgets the places that H2 has left behind, up to Raft's {@code index}, and returns the oldest that remains. */
    synchronized Mark advanceUpTo(long index) {
        while (!later.isEmpty()
                && later.getFirst().sequence() <= Math.max(released, oldest.sequence())
                && later.getFirst().index() <= index) {
            oldest = later.remove();
        }
        return oldest;
    }
}
