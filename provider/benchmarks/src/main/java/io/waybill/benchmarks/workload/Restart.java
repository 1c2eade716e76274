package io.waybill.benchmarks.workload;

import java.io.File;
import java.util.BitSet;
import java.util.Locale;

/** A backlog that one JVM fills before it is killed, and that a second drains. */
final class Restart {
    private static final double MIB = 1 << 20;
    /** What may stay on disk after the drain, besides a tenth of the backlog: room for a preallocated log. */
    private static final long RESIDUE_BYTES = 256 << 20;

    private final Trial trial;
    private double firstMessageSeconds;
    private long drainStartNs;

    private Restart(Trial trial) {
        this.trial = trial;
    }

    /** Returns the seconds that filling took. */
    static Outcome fill(Trial trial, int count) throws Exception {
        warmUp(trial);
        Backlog backlog = new Backlog(trial);
        long startNs = System.nanoTime();
        backlog.fill(0, count, false);
        return Outcome.of(Trial.secondsSince(startNs));
    }

    /** Returns the microseconds that a message cost, with the seconds of filling as the job's input. */
    static Outcome drain(Trial trial, int count) throws Exception {
        return new Restart(trial).drain(count);
    }

    private Outcome drain(int count) throws Exception {
        long bytesBefore = diskUse();
        new Backlog(trial).drain(count, new BitSet(), () -> {
            firstMessageSeconds = trial.job().secondsSinceLaunch();
            warmUp(trial);
            drainStartNs = System.nanoTime();
        });
        double drainMicros = Trial.secondsSince(drainStartNs) * 1e6 / count;
        double fillMicros = trial.job().input() * 1e6 / count;
        long drainedNs = System.nanoTime();
        boolean shrank = trial.holdsInTime(() -> diskUse() < bytesBefore / 10 + RESIDUE_BYTES);
        String note = String.format(
                Locale.ROOT,
                "fill %.2f, drain %.2f; first message %.2f s after launch; disk %,.0f MiB, and %,.0f MiB %.0f s after"
                        + " the drain",
                fillMicros,
                drainMicros,
                firstMessageSeconds,
                bytesBefore / MIB,
                diskUse() / MIB,
                Trial.secondsSince(drainedNs));
        return shrank ? new Outcome(fillMicros + drainMicros, note) : Outcome.failure("kept its disk space: " + note);
    }

    /** Compilation would otherwise count against the smaller backlog, and hide any growth in cost. */
    private static void warmUp(Trial trial) throws Exception {
        int count = trial.effort().scaled(300_000);
        Backlog other = new Backlog(trial, "warm-up");
        other.fill(0, count, false);
        other.drain(count);
    }

    private long diskUse() {
        return size(trial.job().directory().toFile());
    }

    /** Unlike {@code Files.walk}, this bears files that vanish meanwhile. */
    private static long size(File file) {
        File[] children = file.listFiles();
        long bytes = children == null ? file.length() : 0;
        for (int i = 0; children != null && i < children.length; i++) {
            bytes += size(children[i]);
        }
        return bytes;
    }
}
