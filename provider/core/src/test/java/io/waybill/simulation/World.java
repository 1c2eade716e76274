package io.waybill.simulation;

import io.waybill.history.History;
import java.util.ArrayList;
import java.util.List;

/** What all parts of one run share. The seed also sets the run's temper, so that runs differ in kind. */
final class World {
    private static final boolean TRACING = Boolean.getBoolean("simulation.trace");

    final Timeline time = new Timeline();
    final History history = new History(this::elapsedMs);
    final Dice dice;
    final Sabotage sabotage;
    final Tally tally;
    final List<Machine> machines = new ArrayList<>();

    /** The longest pause of an application between two steps. */
    final int thinkingUs;

    /** The longest usual delay of a packet, a sync or a thread's waking. */
    final int latencyUs;

    /** The longest usual body. */
    final int bodyBytes;

    /** Applications rest until then, which lets the stores fall idle and compact. */
    long lullUntilUs;

    /** Whether faults and new work have ended. */
    boolean calm;

    /** The sum of all forward jumps of all clocks. */
    long jumpedMs;

    private long fingerprint;

    World(long seed, Sabotage sabotage, Tally tally) {
        this.dice = new Dice(seed);
        this.sabotage = sabotage;
        this.tally = tally;
        thinkingUs = dice.pick(List.of(3_000, 30_000, 300_000));
        latencyUs = thinkingUs / dice.pick(List.of(3, 10, 100));
        bodyBytes = dice.oneIn(12) ? 200_000 : dice.pick(List.of(100, 2_000, 20_000));
    }

    private long elapsedMs() {
        return time.nowUs() / Timeline.MS + jumpedMs;
    }

    long latency() {
        return dice.skewed(latencyUs);
    }

    /** Notes a step for {@code -Dsimulation.trace}. */
    void trace(Object who, String what, Object detail) {
        fingerprint = (fingerprint * 31 + what.hashCode()) * 31 + time.nowUs();
        if (TRACING) {
            System.out.printf("%12.3f ms  %s %s %s%n", time.nowUs() / 1e3, who, what, detail);
        }
    }

    /** Sums up the kind and time of every step so far. */
    long fingerprint() {
        return fingerprint;
    }

    void fail(String why, Throwable cause) {
        time.fail(new AssertionError(why, cause));
    }
}
