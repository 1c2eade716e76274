package io.waybill.engine;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The message groups of one queue: which consumer has each, and the messages that wait for theirs. Groups share a fixed
 * number of buckets, so that any number of them takes bounded memory.
 */
final class Groups {
    private static final int BUCKET_MASK = 0xFFFF;

    private final Map<Integer, Receiver> owners = new HashMap<>();

    /** The buckets whose owners have only prefetched from them, and so may still lose them to another consumer. */
    private final Set<Integer> unbegun = new HashSet<>();

    private final Map<String, Integer> backingOff = new HashMap<>();
    /** Keyed by the busy {@link Receiver}, or by the name of a group that is backing off. */
    private final Map<Object, TreeSet<Entry>> aside = new HashMap<>();

    private long asideBytes;

    /** Returns the consumer that has the group, which is {@code candidate} if none had. */
    Receiver claim(String group, Receiver candidate) {
        Receiver owner = owners.putIfAbsent(bucketOf(group), candidate);
        if (owner != null) {
            return owner;
        }
        unbegun.add(bucketOf(group));
        return candidate;
    }

    private static int bucketOf(String group) {
        return group.hashCode() & BUCKET_MASK;
    }

    /** Notes that an application has been handed an entry, so that its group stays where it is. */
    void begin(Entry entry) {
        String group = unbegun.isEmpty() ? null : entry.group();
        if (group != null) {
            unbegun.remove(bucketOf(group));
        }
    }

    /** Returns whether a prefetched entry could go to another consumer. */
    boolean mayMove(Entry entry) {
        String group = entry.group();
        return group == null || unbegun.contains(bucketOf(group));
    }

    void releaseUnbegun(Receiver owner) {
        unbegun.removeIf(bucket -> owners.remove(bucket, owner));
    }

    void release(Receiver owner) {
        owners.values().removeIf(owner::equals);
    }

    boolean isBackingOff(String group) {
        return backingOff.containsKey(group);
    }

    void countBackingOff(String group, int change) {
        backingOff.merge(group, change, (before, more) -> before + more == 0 ? null : before + more);
    }

    void setAside(Object awaited, Entry entry) {
        aside.computeIfAbsent(awaited, key -> new TreeSet<>()).add(entry);
        asideBytes += entry.weight();
    }

    void takeUp(Entry entry) {
        for (Iterator<TreeSet<Entry>> lists = aside.values().iterator(); lists.hasNext(); ) {
            TreeSet<Entry> list = lists.next();
            if (list.remove(entry)) {
                asideBytes -= entry.weight();
                if (list.isEmpty()) {
                    lists.remove();
                }
                return;
            }
        }
    }

    @Nullable
    Entry firstAside(Object awaited) {
        TreeSet<Entry> list = asideBytes == 0 ? null : aside.get(awaited);
        return list == null ? null : list.first();
    }

    long asideBytes() {
        return asideBytes;
    }
}
