package io.waybill.store.log;

import io.waybill.store.disk.Damage;
import io.waybill.store.disk.Disk;
import io.waybill.store.disk.Scheduler;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The log that a directory holds, checked from a given entry to its end. Only {@link #resume} writes. */
public final class FoundLog {
    /** Receives entries in order. */
    public interface Replay {
        /** Takes an entry, whose bytes are valid during the call. */
        void entry(long sequence, ByteBuffer bytes);
    }

    /** A segment whose last whole group lies from {@code lastGroup} to {@code end}. */
    private record Checked(Segment segment, long lastGroup, long end, boolean sealed) {}

    private final Disk disk;
    private final long after;
    private final List<Long> numbers;
    private final List<Checked> checked = new ArrayList<>();
    private long nextSequence;
    private boolean blank = true;
    private @Nullable String tornEnd;

    private FoundLog(Disk disk, long after) throws IOException {
        this.disk = disk;
        this.after = after;
        this.numbers = Segment.numbers(disk.list());
        this.nextSequence = after + 1;
    }

    public static boolean isAmong(List<String> fileNames) {
        return !Segment.numbers(fileNames).isEmpty();
    }

    /** Returns the names of the segments among {@code fileNames}. */
    public static List<String> namesAmong(List<String> fileNames) {
        return Segment.numbers(fileNames).stream().map(Segment::name).toList();
    }

    /** Checks the entries that follow {@code after}, and refuses if any that had been synced is missing or changed. */
    public static FoundLog check(Disk disk, long after) throws IOException {
        FoundLog log = new FoundLog(disk, after);
        if (!log.numbers.isEmpty()) {
            log.checkFrom(log.findStart());
        }
        return log;
    }

    /** Returns the newest segment that starts no later than the first entry wanted, or else the oldest. */
    private long findStart() throws IOException {
        for (int i = numbers.size() - 1; i >= 0; i--) {
            try (SegmentReader reader = SegmentReader.open(disk, numbers.get(i))) {
                Frame first = reader.frame(Segment.FIRST_FRAME);
                if (first != null && first.sequence() <= after + 1) {
                    nextSequence = first.sequence();
                    blank = false;
                    return numbers.get(i);
                }
            }
        }
        return numbers.get(0);
    }

    private void checkFrom(long start) throws IOException {
        boolean sealed = false;
        for (long number = start; sealed || number <= newest(); number++) {
            if (Collections.binarySearch(numbers, number) < 0) {
                throw Damage.of(disk, Segment.name(number), "is missing from the log");
            }
            try (SegmentReader reader = SegmentReader.open(disk, number)) {
                Checked segment = checkSegment(reader);
                checked.add(segment);
                sealed = segment.sealed;
            }
        }
    }

    private Checked checkSegment(SegmentReader reader) throws IOException {
        String name = reader.segment.name();
        long position = Segment.FIRST_FRAME;
        long lastGroup = position;
        long end = position;
        long expected = nextSequence;
        for (Frame frame; (frame = reader.frame(position)) != null && reader.entry(position, frame) != null; ) {
            if (frame.sequence() != expected) {
                throw Damage.of(
                        disk,
                        name,
                        "goes on with entry " + frame.sequence() + " at position " + position
                                + ", but entry " + expected
                                + " is needed first: the H2 file is older than the log, or part"
                                + " of the log is lost");
            }
            if (frame.kind() == Frame.SEAL) {
                return new Checked(reader.segment, lastGroup, end, true);
            }
            expected++;
            position += frame.span();
            if (frame.kind() == Frame.COMMIT) {
                nextSequence = expected;
                lastGroup = end;
                end = position;
            }
        }
        // A power cut can leave any part of the last group, but nothing of a later one.
        if (reader.provesDurable(nextSequence, position)) {
            throw Damage.of(disk, name, "has a bad entry at position " + position + ", and good ones after it");
        }
        if (position > end || reader.resemblesFrame(position, expected)) {
            tornEnd =
                    disk.describe(name) + " ends with an incomplete commit at position " + end + ", which is left out."
                            + " A crash in the middle of a write leaves that, and such a commit was never confirmed.";
        }
        return new Checked(reader.segment, lastGroup, end, false);
    }

    private long newest() {
        return numbers.isEmpty() ? 0 : numbers.get(numbers.size() - 1);
    }

    /** Describes a last group that is not whole, or returns null. Nothing tells damage to it from a torn write. */
    public @Nullable String tornEnd() {
        return tornEnd;
    }

    public boolean exists() {
        return !numbers.isEmpty();
    }

    /** Returns whether nothing was ever written to the log, so that it says nothing about where it stands. */
    public boolean isBlank() {
        return blank;
    }

    /** Returns the last entry of the last whole group. */
    public long lastSequence() {
        return nextSequence - 1;
    }

    /** Returns the id of the store that began the log, which must {@linkplain #exists exist}. */
    public long storeId() {
        return checked.get(0).segment.storeId();
    }

    /** Refuses a log that another store wrote any part of. */
    public void checkOwner(long storeId) {
        for (Checked part : checked) {
            if (part.segment.storeId() != storeId) {
                throw Damage.of(disk, part.segment.name(), "belongs to another store than the H2 file");
            }
        }
    }

    public void replay(Replay replay) throws IOException {
        for (Checked part : checked) {
            try (SegmentReader reader = SegmentReader.open(disk, part.segment.number())) {
                for (long position = Segment.FIRST_FRAME; position < part.end; ) {
                    Frame frame = reader.frame(position);
                    ByteBuffer entry = frame == null ? null : reader.entry(position, frame);
                    if (frame == null || entry == null) {
                        throw Damage.of(disk, part.segment.name(), "changed at position " + position);
                    }
                    if (frame.sequence() > after) {
                        replay.entry(frame.sequence(), entry);
                    }
                    position += frame.span();
                }
            }
        }
    }

    /** Makes what was found durable, which a killed process may not have done, and goes on in a new segment. */
    public CommitLog resume(long storeId, Scheduler scheduler) throws IOException {
        SegmentSupply supply = new SegmentSupply(disk, storeId);
        for (long number : numbers) {
            supply.retire(number, nextSequence, 0);
        }
        SegmentWriter first = supply.prepare(newest() + 1, SegmentSupply.SMALLEST_BYTES);
        try {
            // In order, because a seal says that all before it is durable.
            for (Checked part : checked.subList(lastWithEntries(), checked.size())) {
                seal(part);
            }
        } catch (IOException failure) {
            first.close();
            throw failure;
        }
        return new SegmentLog(supply, first, lastSequence(), scheduler);
    }

    private int lastWithEntries() {
        int last = Math.max(0, checked.size() - 1);
        while (last > 0 && checked.get(last).end == Segment.FIRST_FRAME) {
            last--;
        }
        return last;
    }

    private void seal(Checked part) throws IOException {
        try (SegmentWriter writer = new SegmentWriter(part.segment, disk.open(part.segment.name()), part.end)) {
            // A failed sync leaves pages that can be read but count as clean, and that no later sync would write.
            writer.rewriteFrom(part.lastGroup);
            writer.sync();
            writer.seal(nextSequence);
        }
    }
}
