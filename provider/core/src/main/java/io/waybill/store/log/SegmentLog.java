package io.waybill.store.log;

import io.waybill.store.disk.Scheduler;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A log in preallocated files. A commit never waits for the next file: if that is not ready, the current one grows. */
final class SegmentLog implements CommitLog {
    private static final int STAGING_BYTES = 320 << 10;
    private static final int GROWTH = 4;

    private final SegmentSupply supply;
    private final Scheduler scheduler;
    private final ByteBuffer staging = ByteBuffer.allocate(STAGING_BYTES);
    private SegmentWriter current;
    private long lastSequence;
    private int inGroup;

    /** The next segment is ordered once the room in the current one falls below this. */
    private long orderBelow;

    private Scheduler.@Nullable Worker preparing;
    private volatile @Nullable SegmentWriter next;

    SegmentLog(SegmentSupply supply, SegmentWriter first, long lastSequence, Scheduler scheduler) {
        this.supply = supply;
        this.scheduler = scheduler;
        this.current = first;
        this.lastSequence = lastSequence;
        this.orderBelow = first.room() / 2;
    }

    @Override
    public long lastSequence() {
        return lastSequence;
    }

    @Override
    public void append(byte[] bytes, int length, boolean commit) throws IOException {
        int kind = commit ? Frame.COMMIT : Frame.PART;
        Frame frame = new Frame(lastSequence + 1, length, inGroup, kind, Segment.checksum(bytes, 0, length));
        if (inGroup == 0 && current.room() < frame.span() + Frame.BYTES) {
            moveOnIfReady();
        }
        current.write(frame, bytes, staging);
        lastSequence++;
        inGroup = commit ? 0 : inGroup + 1;
        if (commit) {
            current.sync();
        }
        if (current.room() < orderBelow) {
            orderNext();
        }
    }

    private void orderNext() {
        // If this order fails, as on a full disk, another follows when the file has grown by so much.
        orderBelow = Math.min(0, current.room()) - SegmentSupply.SMALLEST_BYTES;
        if ((preparing == null || !preparing.isAlive()) && next == null) {
            long number = current.segment.number() + 1;
            int bytes = (int) Math.min(current.segment.size() * GROWTH, SegmentSupply.LARGEST_BYTES);
            preparing = scheduler.once("waybill-log-prepare", () -> prepare(number, bytes));
        }
    }

    private void prepare(long number, int bytes) {
        try {
            next = supply.prepare(number, supply.affordable(bytes));
        } catch (IOException failure) {
            System.getLogger(SegmentLog.class.getName())
                    .log(System.Logger.Level.WARNING, "Could not prepare the next log file", failure);
        }
    }

    private void moveOnIfReady() throws IOException {
        SegmentWriter ready = next;
        if (ready != null) {
            next = null;
            moveTo(ready);
        }
    }

    private void moveTo(SegmentWriter ready) throws IOException {
        try (SegmentWriter full = current) {
            current = ready;
            orderBelow = ready.room() * 3 / 4;
            full.seal(lastSequence + 1);
            supply.retire(full.segment.number(), lastSequence + 1, full.segment.size() - Math.min(0, full.room()));
        }
    }

    @Override
    public void release(long sequence, boolean idle) throws IOException {
        supply.release(sequence, idle);
    }

    @Override
    public void finish() throws IOException {
        awaitPreparation();
        moveOnIfReady();
        moveTo(supply.prepare(current.segment.number() + 1, 2 * Segment.FIRST_FRAME));
        append(new byte[0], 0, true);
    }

    private void awaitPreparation() {
        if (preparing != null) {
            preparing.join();
        }
    }

    @Override
    public void close() throws IOException {
        awaitPreparation();
        SegmentWriter unused = next;
        try (unused) {
            current.close();
        }
    }
}
