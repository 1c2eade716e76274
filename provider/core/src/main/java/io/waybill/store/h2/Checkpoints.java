package io.waybill.store.h2;

import io.waybill.store.disk.Scheduler;
import io.waybill.store.log.CommitLog;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;

/** Decides when to move the contents into H2, when to compact its file, and how much of the log to keep. */
final class Checkpoints {
    /** These three bound the replay after a crash. */
    private static final long LOG_BYTES = 32 << 20;

    private static final long STEPS = 250_000;
    private static final long INTERVAL_MS = 2_000;

    /** Damage to its newest chunks sets H2 back by a commit or two, so the log reaches back over this many. */
    private static final int KEPT = H2File.VERSIONS_KEPT + 2;

    private static final long DRAINING_ROWS = 1_000;
    private static final long LOG_BYTES_WHEN_FULL = 32 << 10;

    private final H2File file;
    private final Contents contents;
    private final CommitLog log;
    private final long stepBytes;
    private final Scheduler scheduler;
    private final Deque<Long> positions = new ArrayDeque<>();
    private long sequence;
    private long loggedBytes;
    private long mostLoggedBytes = LOG_BYTES;
    private long steps;
    private long rowsBefore;
    private boolean changed;
    private long alarmAtMs;

    /** How many commits an idle store still makes, so that H2 and the log let go of what is old. */
    private long settlingSteps;

    private long compactionSteps;

    Checkpoints(Medium.Opened opened, Budget budget, Scheduler scheduler) {
        this.scheduler = scheduler;
        alarmAtMs = inOneInterval();
        file = opened.file();
        contents = opened.contents();
        log = opened.log();
        stepBytes = budget.chunkBytes();
        sequence = contents.tables.position;
        settlingSteps = sequence == 0 ? 0 : KEPT;
    }

    /** Notes an entry that was applied and had {@code effects} effects. */
    void applied(Entry entry, int effects) throws IOException {
        sequence = entry.sequence;
        loggedBytes += entry.loggedBytes;
        steps += effects;
        if (effects > 0 && !changed) {
            changed = true;
            alarmAtMs = inOneInterval();
        }
        if (loggedBytes >= mostLoggedBytes || steps >= STEPS || contents.isOverBudget()) {
            takeWhileBusy(contents.isFlowing() && mostLoggedBytes == LOG_BYTES);
        }
    }

    /** On a full disk the log must go round in the little room that there is. */
    void keepLogShort(boolean diskIsFull) {
        mostLoggedBytes = diskIsFull ? LOG_BYTES_WHEN_FULL : LOG_BYTES;
    }

    /** Returns the milliseconds until {@link #tend} has work: 0 if it has some now, and -1 if none is foreseen. */
    long untilWorkMs() {
        if (!changed && settlingSteps == 0 && compactionSteps == 0) {
            return -1;
        }
        return Math.max(0, alarmAtMs - scheduler.uptimeMs());
    }

    /** Does one step of the work that time has made due. */
    void tend() throws IOException {
        if (changed) {
            takeWhileBusy(false);
        } else if (settlingSteps > 0) {
            takeAll(true);
            if (--settlingSteps == 0 && file.isWasteful(true)) {
                compactionSteps = file.compactionSteps(stepBytes);
            }
        } else {
            takeAll(true);
            file.compact(stepBytes, true);
            compactionSteps = file.isWasteful(true) ? compactionSteps - 1 : 0;
        }
    }

    private void takeWhileBusy(boolean sparingYoung) throws IOException {
        if (sparingYoung) {
            contents.checkpointOld(sequence);
            taken(false);
        } else {
            takeAll(false);
        }
        // What a drain has left so far would be moved only to be deleted.
        long rows = contents.tables.rowCount();
        boolean draining = rows < rowsBefore - DRAINING_ROWS;
        rowsBefore = rows;
        if (!draining && file.isWasteful(false)) {
            file.compact(stepBytes, false);
        }
        settlingSteps = KEPT;
        compactionSteps = 0;
        alarmAtMs = inOneInterval();
    }

    private void takeAll(boolean idle) throws IOException {
        contents.checkpoint(sequence);
        changed = false;
        taken(idle);
    }

    private void taken(boolean idle) throws IOException {
        loggedBytes = 0;
        steps = 0;
        positions.add(contents.tables.position);
        if (positions.size() == KEPT) {
            log.release(positions.removeFirst(), idle);
        }
    }

    /** Leaves everything in the H2 file, and of the log only its last entry, as a witness to where that file stands. */
    void finish() throws IOException {
        contents.checkpoint(sequence);
        contents.deleteUnheldBodies();
        contents.tables.discardSpilled();
        contents.tables.closed = true;
        contents.tables.commit();

        log.release(sequence, true);
    }

    private long inOneInterval() {
        return scheduler.uptimeMs() + INTERVAL_MS;
    }
}
