package io.waybill.store.log;

import io.waybill.store.disk.Disk;
import io.waybill.store.disk.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Prepares segments, from used ones where it can, and deletes those that are left over. Safe for several threads. */
final class SegmentSupply {
    static final int SMALLEST_BYTES = 256 << 10;
    static final int LARGEST_BYTES = 16 << 20;

    private static final String UNFINISHED = "waybill-next.tmp";
    private static final int KEPT_FOR_REUSE = 3;
    private static final int SHARE_OF_ROOM = 8;
    private static final int FILL_BYTES = 256 << 10;

    /** A commit's sync queues behind whatever else the device was given, so zeros go to it in small doses. */
    private static final int SYNC_EVERY_BYTES = 1 << 20;

    /** A segment that takes no more entries. Those it has are all before {@code endsBefore}. */
    private record Used(long number, long endsBefore, boolean reusable) {}

    private final Disk disk;
    private final long storeId;
    private final Deque<Used> used = new ArrayDeque<>();
    private final Deque<Long> reusable = new ArrayDeque<>();

    SegmentSupply(Disk disk, long storeId) {
        this.disk = disk;
        this.storeId = storeId;
    }

    /** Returns {@code bytes}, or the size that suits a disk with little room: that of a used segment, or else the least. */
    synchronized int affordable(int bytes) {
        if (disk.usableBytes() / SHARE_OF_ROOM >= bytes) {
            return bytes;
        }
        return reusable.isEmpty() ? SMALLEST_BYTES : LARGEST_BYTES;
    }

    /** Returns a segment that is durable under its name, with every block written, so that a sync moves data alone. */
    SegmentWriter prepare(long number, int bytes) throws IOException {
        Long old = bytes == LARGEST_BYTES ? takeReusable() : null;
        String name = old == null ? UNFINISHED : Segment.name(old);
        Segment segment;
        try (DiskFile file = open(name, bytes)) {
            if (old == null) {
                fill(file, bytes);
            }
            segment = new Segment(storeId, number, ThreadLocalRandom.current().nextLong(), file.size());
            segment.write(file);
            file.sync();
        } catch (IOException failure) {
            disk.delete(name);
            throw failure;
        }
        disk.rename(name, segment.name());
        disk.syncDirectory();
        return new SegmentWriter(segment, open(segment.name(), bytes), Segment.FIRST_FRAME);
    }

    /** A store that never outgrows the smallest segment is spared what it takes to set up the quicker writes. */
    private DiskFile open(String name, int bytes) throws IOException {
        return bytes > SMALLEST_BYTES ? disk.openLog(name) : disk.open(name);
    }

    private static void fill(DiskFile file, int bytes) throws IOException {
        file.truncate(0);
        ByteBuffer zeros = ByteBuffer.allocate(FILL_BYTES);
        for (int at = 0; at < bytes; at += FILL_BYTES) {
            if (at > 0 && at % SYNC_EVERY_BYTES == 0) {
                file.sync();
            }
            file.write(at, zeros.clear().limit(Math.min(FILL_BYTES, bytes - at)));
        }
    }

    /** Takes back a segment that grew to {@code bytes}, or whose size is not known if that is 0. */
    synchronized void retire(long number, long endsBefore, long bytes) {
        used.add(new Used(number, endsBefore, bytes >= LARGEST_BYTES && bytes < 2L * LARGEST_BYTES));
    }

    void release(long sequence, boolean idle) throws IOException {
        for (long number : surplus(sequence, idle ? 0 : KEPT_FOR_REUSE)) {
            disk.delete(Segment.name(number));
        }
    }

    private synchronized List<Long> surplus(long sequence, int kept) {
        List<Long> surplus = new ArrayList<>();
        while (!used.isEmpty() && used.getFirst().endsBefore <= sequence) {
            Used released = used.removeFirst();
            (released.reusable ? reusable : surplus).add(released.number);
        }
        while (reusable.size() > kept) {
            surplus.add(reusable.removeFirst());
        }
        return surplus;
    }

    private synchronized @Nullable Long takeReusable() {
        return reusable.poll();
    }
}
