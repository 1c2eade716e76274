package io.waybill.store.h2;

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
    private long bytes;
    private boolean keeperHasAlarm = true;
    private boolean committerWaits;
    private boolean ended;
    private volatile boolean stopped;

    Backlog(long limitBytes) {
        this.limitBytes = limitBytes;
        this.wakingBytes = Math.min(WAKING_BYTES, limitBytes / 2);
    }

    synchronized void add(Entry entry) {
        boolean wasLight = bytes < wakingBytes;
        entries.add(entry);
        bytes += entry.weight;
        if (entry.hasRead || !keeperHasAlarm || (wasLight && bytes >= wakingBytes)) {
            keeperHasAlarm = true;
            notifyAll();
        }
    }

    synchronized boolean hasRoom() {
        return bytes <= limitBytes && !stopped;
    }

    /** Waits until the keeper has caught up far enough. */
    synchronized void awaitRoom() {
        while (bytes > limitBytes && !stopped) {
            committerWaits = true;
            pause(0);
        }
        committerWaits = false;
    }

    synchronized @Nullable Entry poll() {
        Entry entry = entries.poll();
        if (entry != null) {
            bytes -= entry.weight;
            if (committerWaits && bytes <= limitBytes) {
                committerWaits = false;
                notifyAll();
            }
        }
        return entry;
    }

    /** Waits for work, for at most {@code timeoutMs} unless that is 0. It may return early. */
    synchronized void awaitWork(long timeoutMs) {
        if (entries.isEmpty() && !ended && !stopped) {
            keeperHasAlarm = timeoutMs > 0;
            pause(timeoutMs);
            keeperHasAlarm = true;
        }
    }

    /** Says that no entry will follow. */
    synchronized void end() {
        ended = true;
        notifyAll();
    }

    synchronized boolean isExhausted() {
        return ended && entries.isEmpty();
    }

    /** Tells both threads to give up at once. */
    synchronized void stop() {
        stopped = true;
        entries.clear();
        notifyAll();
    }

    boolean isStopped() {
        return stopped;
    }

    @SuppressWarnings("WaitNotInLoop")
    private void pause(long timeoutMs) {
        try {
            wait(timeoutMs);
        } catch (InterruptedException ignored) {
            // Only closing ends a store's threads, and a flag left set would close their files.
        }
    }
}
