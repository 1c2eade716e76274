package io.waybill.engine;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Entries by key, chained through the entries themselves, so that none needs a node or a boxed key. A hash map here took
 * a tenth of a fanout's processor time.
 */
final class EntryTable {
    private static final int LEAST_BUCKETS = 4;
    private static final long SCATTER = 0x9E37_79B9_7F4A_7C15L;

    private @Nullable Entry[] buckets = new Entry[LEAST_BUCKETS];
    private int size;

    int size() {
        return size;
    }

    @Nullable
    Entry get(long key) {
        Entry entry = buckets[bucketOf(key)];
        while (entry != null && entry.key != key) {
            entry = entry.nextInTable;
        }
        return entry;
    }

    /** Adds an entry, in place of any with its key. */
    void put(Entry entry) {
        remove(entry.key);
        if (size == buckets.length) {
            List<Entry> all = all();
            buckets = new Entry[2 * buckets.length];
            all.forEach(this::link);
        }
        link(entry);
        size++;
    }

    void remove(long key) {
        int bucket = bucketOf(key);
        Entry before = null;
        for (Entry entry = buckets[bucket]; entry != null; before = entry, entry = entry.nextInTable) {
            if (entry.key == key) {
                if (before == null) {
                    buckets[bucket] = entry.nextInTable;
                } else {
                    before.nextInTable = entry.nextInTable;
                }
                entry.nextInTable = null;
                size--;
                return;
            }
        }
    }

    /** Returns a copy, in no particular order. */
    List<Entry> all() {
        List<Entry> all = new ArrayList<>(size);
        for (Entry first : buckets) {
            for (Entry entry = first; entry != null; entry = entry.nextInTable) {
                all.add(entry);
            }
        }
        return all;
    }

    private void link(Entry entry) {
        int bucket = bucketOf(entry.key);
        entry.nextInTable = buckets[bucket];
        buckets[bucket] = entry;
    }

    /** Neighbouring keys share a cache line, and each run of them lands anywhere, whatever the gaps between keys. */
    private int bucketOf(long key) {
        return (int) ((((key >>> 4) * SCATTER) >>> 32) + key) & (buckets.length - 1);
    }
}
