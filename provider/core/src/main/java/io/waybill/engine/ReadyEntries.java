package io.waybill.engine;

import java.util.Arrays;
import java.util.Iterator;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Entries in the order of their keys. Nearly all arrive in that order and leave from the front, so those stand in an
 * array, and only the others in a tree.
 */
final class ReadyEntries implements Iterable<Entry> {
    private static final int LEAST_ROOM = 4;

    private final TreeSet<Entry> outOfTurn = new TreeSet<>();

    /** From {@code start} to {@code end} the keys ascend. An entry that leaves from between the two ends leaves a null. */
    private @Nullable Entry[] entries = new Entry[LEAST_ROOM];

    private long[] keys = new long[LEAST_ROOM];
    private int start;
    private int end;
    private int present;

    boolean isEmpty() {
        return present == 0 && outOfTurn.isEmpty();
    }

    void add(Entry entry) {
        if (present > 0 && entry.key <= keys[end - 1]) {
            outOfTurn.add(entry);
            return;
        }
        if (end == keys.length) {
            repack();
        }
        keys[end] = entry.key;
        entries[end++] = entry;
        present++;
    }

    /** Returns whether the entry was there. */
    boolean remove(Entry entry) {
        int at = present > 0 && keys[start] == entry.key ? start : Arrays.binarySearch(keys, start, end, entry.key);
        if (at < 0 || entries[at] == null) {
            return !outOfTurn.isEmpty() && outOfTurn.remove(entry);
        }
        entries[at] = null;
        present--;
        while (start < end && entries[start] == null) {
            start++;
        }
        while (start < end && entries[end - 1] == null) {
            end--;
        }
        if (keys.length > 64 && present < keys.length / 16) {
            repack();
        }
        return true;
    }

    @Nullable
    Entry first() {
        Entry inTurn = present == 0 ? null : entries[start];
        Entry other = outOfTurn.isEmpty() ? null : outOfTurn.first();
        return other == null || (inTurn != null && inTurn.key < other.key) ? inTurn : other;
    }

    /** Returns the last entry, of which there must be one. */
    Entry last() {
        Entry inTurn = present == 0 ? null : entries[end - 1];
        return inTurn != null && (outOfTurn.isEmpty() || inTurn.key > outOfTurn.last().key) ? inTurn : outOfTurn.last();
    }

    /** Returns the first entry that is {@code wanted}, or null. */
    @Nullable
    Entry first(Predicate<Entry> wanted) {
        Entry inTurn = inTurn().filter(wanted).findFirst().orElse(null);
        for (Entry other : inTurn == null ? outOfTurn : outOfTurn.headSet(inTurn)) {
            if (wanted.test(other)) {
                return other;
            }
        }
        return inTurn;
    }

    /** Goes through them in no particular order. */
    @Override
    public Iterator<Entry> iterator() {
        return Stream.concat(inTurn(), outOfTurn.stream()).iterator();
    }

    private Stream<Entry> inTurn() {
        return Arrays.stream(entries, start, end).filter(Objects::nonNull);
    }

    private void repack() {
        int room = Math.max(LEAST_ROOM, 2 * present);
        @Nullable Entry[] packed = new Entry[room];
        long[] packedKeys = new long[room];
        for (int from = start, to = 0; from < end; from++) {
            if (entries[from] != null) {
                packed[to] = entries[from];
                packedKeys[to++] = keys[from];
            }
        }
        entries = packed;
        keys = packedKeys;
        start = 0;
        end = present;
    }
}
