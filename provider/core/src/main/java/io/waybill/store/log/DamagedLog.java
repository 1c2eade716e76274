package io.waybill.store.log;

import io.waybill.error.Refusal;
import io.waybill.store.disk.Damage;
import io.waybill.store.disk.Disk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/** Finds every whole group in a log that may be damaged, and says what is missing between them. It writes nothing. */
public final class DamagedLog {
    private final Disk disk;
    private final Consumer<ByteBuffer> entries;
    private final Consumer<String> damage;
    private final List<ByteBuffer> group = new ArrayList<>();
    private long taken;

    /** Will pass on the entries that follow {@code after}, a whole group at a time. */
    public DamagedLog(Disk disk, long after, Consumer<ByteBuffer> entries, Consumer<String> damage) {
        this.disk = disk;
        this.taken = after;
        this.entries = entries;
        this.damage = damage;
    }

    /** Reads the segments of one store, or of any if {@code storeId} is 0. */
    public void read(long storeId) throws IOException {
        List<Long> numbers = Segment.numbers(disk.list());
        for (long number : numbers) {
            List<Refusal> faults = new ArrayList<>();
            try (SegmentReader reader = SegmentReader.open(disk, number, faults::add)) {
                faults.forEach(fault -> damage.accept(Damage.finding(fault)));
                long owner = reader.segment.storeId();
                if (storeId == 0 || owner == 0 || owner == storeId) {
                    read(reader);
                } else {
                    damage.accept(disk.describe(Segment.name(number)) + " belongs to another store than the H2 file.");
                }
            }
        }
    }

    private void read(SegmentReader reader) throws IOException {
        long previous = 0;
        long groupAt = 0;
        group.clear();
        for (long at = reader.seek(Segment.FIRST_FRAME, any -> true); at >= 0; ) {
            Frame frame = Objects.requireNonNull(reader.frame(at));
            if (frame.kind() == Frame.SEAL) {
                return;
            }
            ByteBuffer entry = frame.sequence() > taken ? reader.entry(at, frame) : null;
            if (entry == null || frame.earlier() == 0 || frame.sequence() != previous + 1) {
                group.clear();
                groupAt = at;
            }
            if (entry != null) {
                group.add(ByteBuffer.allocate(entry.remaining()).put(entry).flip());
                if (frame.kind() == Frame.COMMIT) {
                    takeIfWhole(frame, reader.segment, groupAt);
                }
            }
            previous = frame.sequence();
            at += frame.span();
            at = reader.frame(at) != null ? at : reader.seek(at, any -> true);
        }
    }

    private void takeIfWhole(Frame last, Segment segment, long position) {
        long first = last.sequence() - group.size() + 1;
        // A checkpoint may have fallen in the middle of a group.
        if (first == Math.max(last.groupStart(), taken + 1)) {
            if (first > taken + 1) {
                damage.accept(disk.describe(segment.name()) + " goes on at position " + position + " after a gap. "
                        + lost(taken + 1, first - 1));
            }
            group.forEach(entries);
            taken = last.sequence();
        }
        group.clear();
    }

    private static String lost(long first, long last) {
        return (first == last ? "Entry " + first + " is" : "Entries " + first + " to " + last + " are")
                + " lost: messages sent there are missing and uncounted, and those received there are back.";
    }
}
