package io.waybill.simulation;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.settings.Settings;
import io.waybill.store.h2.FragileDisk;
import java.util.ArrayList;
import java.util.List;

/** A computer with a disk and a clock, on which a queue manager is started again whenever it has ended. */
final class Machine {
    static final long REQUEST_RETENTION_US = 600 * Timeline.SECOND;
    static final long DISK_RESERVE = 64 << 20;

    private static final long EPOCH_MS = 1_800_000_000_000L;

    final String name;
    final FragileDisk disk = new FragileDisk();
    final Settings settings;
    final Misfortune misfortune;
    final Vandal vandal;

    /** Only some do, since writing it takes long. */
    final boolean keepsBallast;

    private final World world;
    private final List<Runnable> waiting = new ArrayList<>();
    private long clockErrorMs;
    private Life life;

    Machine(World world, String name, Settings links) {
        this.world = world;
        this.name = name;
        settings = links.with("name", name)
                .with("memoryLimit", world.dice.pick(List.of("1MiB", "1MiB", "4MiB", "64MiB")))
                .with("diskReserve", Long.toString(DISK_RESERVE))
                .with("requestRetention", REQUEST_RETENTION_US / Timeline.MS + "ms");
        keepsBallast = world.dice.oneIn(8);
        misfortune = new Misfortune(world, this);
        vandal = new Vandal(world, this);
    }

    Life life() {
        return life;
    }

    boolean isServing() {
        return life != null && life.isServing();
    }

    void whenServing(Runnable action) {
        if (isServing()) {
            action.run();
        } else {
            waiting.add(action);
        }
    }

    long timeOfDayMs() {
        return EPOCH_MS + clockErrorMs + world.time.nowUs() / Timeline.MS;
    }

    void jumpClock(long byMs) {
        world.tally.count("clock jumps");
        world.trace(this, "jumps its clock by", byMs);
        clockErrorMs += byMs;
        world.jumpedMs += Math.max(0, byMs);
        if (isServing()) {
            life.runTimers();
        }
    }

    void startSoon() {
        world.time.outermostAfter(
                world.dice.skewed(10 * world.thinkingUs) + (world.dice.nextBoolean() ? misfortune.fullForUs() : 0),
                this::start);
    }

    private void start() {
        vandal.beforeStart();
        world.trace(this, "starts", "");
        life = new Life(world, this);
        misfortune.beforeStart();
        life.begin();
        if (life.isServing()) {
            misfortune.afterStart();
            waiting.forEach(action -> world.time.after(world.latency(), () -> whenServing(action)));
            waiting.clear();
        }
    }

    void cutPower() {
        world.tally.count(Tally.POWER_CUTS);
        end("loses power");
        disk.cutPower(world.dice);
    }

    /** Ends the process, and keeps what it had written in the page cache. */
    void end(String how) {
        world.trace(this, how, "");
        world.history.stopped();
        life.end();
        startSoon();
    }

    void storeFailed(Refusal why) {
        world.trace(this, "fails:", why);
        if (why.code() == ErrorCode.STORE_FAILED && misfortune.hasFailedAChange()) {
            world.tally.count("stops after a failed write or sync");
        } else if (!vandal.explains(why)) {
            world.fail("The store of " + name + " failed for no good reason. " + why.getMessage(), why);
        }
        end("exits");
    }

    @Override
    public String toString() {
        return name;
    }
}
