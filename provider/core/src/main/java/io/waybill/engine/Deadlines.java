package io.waybill.engine;

import io.waybill.store.Row;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** When rows must next be looked at: each entry in memory, and a cursor into the store's index for the rest. */
final class Deadlines {
    /** A place in the store's index of due rows. */
    record Cursor(long atMs, long key) {}

    private final TreeSet<Entry> entries = new TreeSet<>((one, other) ->
            one.dueAtMs != other.dueAtMs ? Long.compare(one.dueAtMs, other.dueAtMs) : one.compareTo(other));
    private final Timers.Timer timer;
    private Runnable onDue = () -> {};
    private Cursor cold = new Cursor(Row.NEVER, 0);

    Deadlines(Timers wall) {
        timer = wall.timer(() -> onDue.run());
    }

    void onDue(Runnable action) {
        onDue = action;
    }

    void set(Entry entry, long dueAtMs) {
        if (entry.dueAtMs == dueAtMs) {
            return;
        }
        if (entry.dueAtMs != Row.NEVER) {
            entries.remove(entry);
        }
        entry.dueAtMs = dueAtMs;
        if (dueAtMs != Row.NEVER) {
            entries.add(entry);
            timer.armBy(dueAtMs);
        }
    }

    /** Removes and returns an entry that is due, or returns null. */
    @Nullable
    Entry takeDue(long nowMs) {
        if (entries.isEmpty()) {
            return null;
        }
        Entry first = entries.first();
        if (first.dueAtMs > nowMs) {
            return null;
        }
        set(first, Row.NEVER);
        return first;
    }

    void noteCold(long dueAtMs, long key) {
        if (dueAtMs < cold.atMs || (dueAtMs == cold.atMs && dueAtMs != Row.NEVER && key < cold.key)) {
            cold = new Cursor(dueAtMs, key);
            timer.armBy(dueAtMs);
        }
    }

    boolean isColdDue(long nowMs) {
        return cold.atMs <= nowMs;
    }

    /** Returns the cursor and clears it. The reader notes where it stopped. */
    Cursor takeCold() {
        Cursor taken = cold;
        cold = new Cursor(Row.NEVER, 0);
        return taken;
    }

    void rearm(boolean forCold) {
        timer.armBy(Math.min(entries.isEmpty() ? Row.NEVER : entries.first().dueAtMs, forCold ? cold.atMs : Row.NEVER));
    }
}
