package io.waybill.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimulationTest {
    private static final long FIRST_SEED = Long.getLong("simulation.seed", 1);
    private static final long CUTS = Long.getLong("simulation.cuts", 500);
    private static final int SEEDS_TO_FIND_A_BUG = 2_000;
    private static final Logger LOG = Logger.getLogger("io.waybill");

    /** What ten thousand cuts must meet, or the simulation has lost its reach. */
    private static final List<String> REACH = List.of(
            "power cuts in Committer",
            "power cuts in Checkpoints",
            "power cuts in Compaction",
            "power cuts in DataDirectory",
            "power cuts in SegmentSupply",
            "stops after a failed write or sync",
            "syncs of seconds",
            "full disks",
            "flipped bits",
            "missing files",
            "stale files",
            "truncated files",
            "runs ended by a report of damage",
            "repeated calls",
            "lost links",
            "runs of 3 queue managers",
            "two-phase commits",
            "commits after the faults",
            "deliveries of ACKNOWLEDGMENT ACK_RECEIVE",
            "deliveries of DEAD_LETTER NACK_RECEIVE_TIMEOUT",
            "deliveries of DEAD_LETTER NACK_Q_PURGED",
            "deliveries of DEAD_LETTER NACK_Q_DELETED");

    @BeforeAll
    static void silenceTheAuditLog() {
        LOG.setLevel(Level.OFF);
    }

    @AfterAll
    static void restoreTheLog() {
        LOG.setLevel(null);
    }

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void thePromisesHoldThroughEveryFault() {
        Tally tally = new Tally();
        for (long seed = FIRST_SEED; tally.of(Tally.POWER_CUTS) < CUTS; seed++) {
            Simulation.run(seed, Sabotage.NONE, tally);
            if (seed % 100 == 0) {
                System.out.println(
                        "Seed " + seed + " has passed, with " + tally.of(Tally.POWER_CUTS) + " power cuts so far.");
            }
        }
        System.out.print(tally);
        if (CUTS >= 10_000) {
            assertThat(REACH).allMatch(what -> tally.of(what) > 0);
        }
    }

    @Test
    void aSeedReplaysStepForStep() {
        for (long seed = 1; seed <= 4; seed++) {
            long first = Simulation.run(seed, Sabotage.NONE, new Tally());
            assertThat(Simulation.run(seed, Sabotage.NONE, new Tally()))
                    .isEqualTo(first)
                    .isNotZero();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "LOG_NOT_SYNCED, LOST: ",
        "H2_WRITES_UNORDERED, The store is damaged: a/waybill.mv.db",
        "ACKNOWLEDGMENT_APART, FATE: "
    })
    void aPlantedBugIsFoundAndItsSeedNamed(Sabotage sabotage, String symptom) {
        for (long seed = 1; seed <= SEEDS_TO_FIND_A_BUG; seed++) {
            String failure = failureOf(seed, sabotage);
            if (failure.contains(symptom)) {
                assertThat(failure).contains("-Dsimulation.seed=" + seed).isEqualTo(failureOf(seed, sabotage));
                return;
            }
        }
        throw new AssertionError(sabotage + " went unnoticed.");
    }

    private static String failureOf(long seed, Sabotage sabotage) {
        try {
            Simulation.run(seed, sabotage, new Tally());
            return "";
        } catch (AssertionError found) {
            return found.getMessage();
        }
    }
}
