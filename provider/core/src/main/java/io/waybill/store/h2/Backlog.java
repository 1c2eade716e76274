package io.waybill.store.h2;

import io.waybill.store.disk.Scheduler;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Carries logged entries from the committer to the keeper. Waking the keeper costs as much as a commit, so it sleeps
 * until a read or a fair amount of work has gathered.
 */
final class Backlog {
    private static final long WAKING_BYTES = 512 << 10;

    private final Deque<Entry> entries = new ArrayDeque<>();
    private final long limitBytes;
    private final long wakingBytes;
    private final Scheduler.Worker keeper;
    private long bytes;
    private boolean keeperHasAlarm = true;
    private Scheduler.@Nullable Worker awaitingRoom;
    private boolean ended;
    private volatile boolean stopped;

    Backlog(long limitBytes, Scheduler.Worker keeper) {
        this.keeper = keeper;
        this.limitBytes = limitBytes;
        this.wakingBytes = Math.min(WAKING_BYTES, limitBytes / 2);
    }

    synchronized void add(Entry entry) {
        boolean wasLight = bytes < wakingBytes;
        entries.add(entry);
        bytes += entry.weight;
        if (entry.hasRead || !keeperHasAlarm || (wasLight && bytes >= wakingBytes)) {
            keeperHasAlarm = true;
            keeper.wake();
        }
    }

    synchronized boolean hasRoom() {
        return bytes <= limitBytes && !stopped;
    }

    /** Returns whether the keeper is too far behind. If so, {@code committer} is woken when it has caught up. */
    synchronized boolean holdsBack(Scheduler.Worker committer) {
        awaitingRoom = bytes > limitBytes && !stopped ? committer : null;
        return awaitingRoom != null;
    }

    synchronized @Nullable Entry poll() {
        keeperHasAlarm = true;
        Entry entry = entries.poll();
        if (entry != null) {
            bytes -= entry.weight;
            if (awaitingRoom != null && bytes <= limitBytes) {
                awaitingRoom.wake();
                awaitingRoom = null;
            }
        }
        return entry;
    }

    /** Returns {@code restMs} if the keeper has nothing to do, and then wakes it when enough has gathered. */
    synchronized long restFor(long restMs) {
        if (!entries.isEmpty() || ended || stopped) {
            return Scheduler.Job.AGAIN;
        }
        keeperHasAlarm = restMs != Scheduler.Job.WHEN_WOKEN;
        return restMs;
    }

    /** Says that no entry will follow. */
    synchronized void end() {
        ended = true;
        keeper.wake();
    }

    synchronized boolean isExhausted() {
        return ended && entries.isEmpty();
    }

    /** Tells both threads to give up at once. */
    synchronized void stop() {
        stopped = true;
        entries.clear();
        keeper.wake();
    }

    boolean isStopped() {
        return stopped;
    }
}
