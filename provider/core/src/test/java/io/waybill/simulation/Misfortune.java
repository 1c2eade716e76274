package io.waybill.simulation;

import io.waybill.store.h2.Leftovers;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** Decides how and when each life of one machine ends, and what else goes wrong with its disk and clock. */
final class Misfortune {
    /** Long enough for an idle store to take its checkpoints and compact. */
    private static final long LULL_US = 2_500 * Timeline.MS;

    private static final List<String> PHASES =
            List.of("Compaction", "DataDirectory", "Checkpoints", "SegmentSupply", "Committer");

    private final World world;
    private final Machine machine;
    private final Dice dice;

    /** The blow that falls after so many more changes to the disk, of those that {@code target} counts. */
    private BooleanSupplier blow;

    private Predicate<String> target;
    private int changesLeft;
    private boolean failedAChange;
    private long usableBytes;
    private long fullUntilUs;

    Misfortune(World world, Machine machine) {
        this.world = world;
        this.machine = machine;
        this.dice = world.dice;
    }

    void beforeStart() {
        blow = null;
        failedAChange = false;
        if (!world.calm && dice.oneIn(4)) {
            aim(anyBlow(), name -> true, dice.nextInt(30));
        }
    }

    void afterStart() {
        blow = null;
        int steps = dice.skewed(40) * world.machines.size();
        duringLife((long) steps * world.thinkingUs, this::planEnd);
        if (dice.oneIn(3)) {
            // Only a life that logs much prepares a further segment.
            aim(
                    anyBlow(),
                    name -> !name.equals(ProcessDisk.H2_FILE) && !name.endsWith(ProcessDisk.LOG_SUFFIX),
                    dice.nextInt(25));
        }
        if (dice.oneIn(20)) {
            duringLife(
                    dice.nextInt(steps * world.thinkingUs),
                    () -> machine.jumpClock((dice.nextBoolean() ? 1L : -1L) * dice.skewed(3_600_000)));
        }
        if (dice.oneIn(30)) {
            duringLife(dice.nextInt(steps * world.thinkingUs), this::fillDisk);
        }
    }

    private void duringLife(long delayUs, Runnable action) {
        Life life = machine.life();
        world.time.after(delayUs, () -> {
            if (!life.hasEnded() && !world.calm) {
                action.run();
            }
        });
    }

    private void planEnd() {
        long latestUs = 30L * world.thinkingUs;
        switch (dice.nextInt(12)) {
            case 0 -> latestUs = dice.nextInt(world.thinkingUs);
            case 1 -> {
                stopCleanly();
                aim(anyBlow(), name -> true, dice.nextInt(40));
                return;
            }
            case 2, 3, 4 -> {
                latestUs = LULL_US;
                world.lullUntilUs = world.time.nowUs() + LULL_US;
                boolean mayCompact = Leftovers.fileBytes(machine.disk) > 1 << 20 && !dice.oneIn(4);
                aim(
                        anyBlow(),
                        mayCompact ? name -> phase().equals("Compaction") : ProcessDisk.H2_FILE::equals,
                        dice.skewed(mayCompact ? 15 : 30) - 1);
            }
            default -> aim(anyBlow(), name -> true, dice.nextInt(8));
        }
        duringLife(latestUs, this::cutPower);
    }

    private void stopCleanly() {
        machine.life().stop(() -> {
            world.tally.count("clean stops");
            machine.vandal.noteCleanStop();
            machine.end("has stopped");
        });
        // A failure while closing may end in neither way.
        duringLife(60 * Timeline.SECOND, this::cutPower);
    }

    private void aim(BooleanSupplier nextBlow, Predicate<String> counted, int changes) {
        blow = nextBlow;
        target = counted;
        changesLeft = changes;
    }

    /** A blow returns whether the change that it strikes is to fail. */
    private BooleanSupplier anyBlow() {
        int kind = dice.nextInt(12);
        return () -> {
            if (kind == 0) {
                world.tally.count("failed writes and syncs");
                world.trace(machine, "fails that", "");
                noteFailedChange();
            } else if (kind == 1) {
                world.tally.count("kills");
                machine.end("is killed");
            } else {
                cutPower();
            }
            return kind == 0;
        };
    }

    private void cutPower() {
        world.tally.count("power cuts in " + phase());
        machine.cutPower();
    }

    /** Names the part of the store that is changing the disk. */
    private static String phase() {
        List<String> callers = StackWalker.getInstance()
                .walk(frames -> frames.map(StackWalker.StackFrame::getClassName)
                        .takeWhile(name -> !name.equals(Timeline.class.getName()))
                        .map(name -> name.substring(name.lastIndexOf('.') + 1))
                        .toList());
        return PHASES.stream().filter(callers::contains).findFirst().orElse("no write");
    }

    /** Returns whether the change is to fail. It may also end the process. */
    boolean beforeChangeTo(String name) {
        if (blow == null || world.calm || !target.test(name) || changesLeft-- > 0) {
            return false;
        }
        BooleanSupplier falling = blow;
        blow = null;
        return falling.getAsBoolean();
    }

    void noteFailedChange() {
        failedAChange = true;
    }

    boolean hasFailedAChange() {
        return failedAChange;
    }

    private void fillDisk() {
        world.tally.count("full disks");
        usableBytes = dice.nextBoolean() ? 0 : Machine.DISK_RESERVE - 1;
        fullUntilUs = world.time.nowUs() + dice.skewed(100) * (long) world.thinkingUs;
        world.trace(machine, "has bytes free:", usableBytes);
    }

    long fullForUs() {
        return Math.max(0, fullUntilUs - world.time.nowUs());
    }

    long usableBytes() {
        return fullForUs() > 0 ? usableBytes : Long.MAX_VALUE;
    }
}
