package io.waybill.network.socket;

import io.waybill.network.wire.Frame;
import io.waybill.network.wire.Weights;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;

/**
 * The frames that wait for a shared socket. Its lanes take turns, and one that had nothing waiting goes first, so that on a
 * slow network a call does not wait for all that the others have to say. Its outbox's lock guards it.
 */
final class LaneTurns {
    private static final int TURN_BYTES = 16 << 10;

    private final ArrayDeque<Backlog> fresh = new ArrayDeque<>(0);
    private final ArrayDeque<Backlog> busy = new ArrayDeque<>(0);
    private long bytes;
    private long lastLane;

    private record Weighed(Frame frame, long weight) {}

    /** One lane's frames. */
    static final class Backlog {
        private final long lane;
        private final Runnable onEmpty;
        private final ArrayDeque<Weighed> frames = new ArrayDeque<>(2);
        private volatile long bytes;
        private boolean inLine;

        Backlog(long lane, Runnable onEmpty) {
            this.lane = lane;
            this.onEmpty = onEmpty;
        }

        /** Any thread may ask. */
        long bytes() {
            return bytes;
        }
    }

    long bytes() {
        return bytes;
    }

    void add(Backlog backlog, Frame frame) {
        long weight = Weights.waiting(frame);
        backlog.frames.add(new Weighed(frame, weight));
        count(backlog, weight);
        if (!backlog.inLine) {
            backlog.inLine = true;
            fresh.add(backlog);
        }
    }

    void discard(Backlog backlog) {
        backlog.frames.clear();
        count(backlog, -backlog.bytes);
    }

    /** Moves about one batch into {@code frames}, and returns its weight. Run {@code emptied} afterwards, without the lock. */
    long take(Queue<Frame> frames, List<Runnable> emptied) {
        long before = bytes;
        while (!fresh.isEmpty() && before - bytes < SocketOutbox.BATCH_BYTES / (busy.isEmpty() ? 1 : 2)) {
            giveTurn(fresh.remove(), frames, emptied);
        }
        for (boolean first = true;
                !busy.isEmpty() && (first || before - bytes < SocketOutbox.BATCH_BYTES);
                first = false) {
            giveTurn(busy.remove(), frames, emptied);
        }
        return before - bytes;
    }

    private void giveTurn(Backlog backlog, Queue<Frame> frames, List<Runnable> emptied) {
        if (backlog.lane != lastLane) {
            lastLane = backlog.lane;
            frames.add(new Frame.Lane(lastLane));
        }
        long weight = 0;
        while (weight < TURN_BYTES && !backlog.frames.isEmpty()) {
            Weighed next = backlog.frames.remove();
            weight += next.weight();
            frames.add(next.frame());
        }
        count(backlog, -weight);
        backlog.inLine = !backlog.frames.isEmpty();
        if (backlog.inLine) {
            busy.add(backlog);
        } else {
            emptied.add(backlog.onEmpty);
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // It is written only under the lock.
    private void count(Backlog backlog, long weight) {
        backlog.bytes += weight;
        bytes += weight;
    }
}
