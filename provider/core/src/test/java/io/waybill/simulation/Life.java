package io.waybill.simulation;

import io.waybill.engine.Engine;
import io.waybill.engine.Surroundings;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.security.Rights;
import io.waybill.store.Store;
import io.waybill.store.disk.BallastedDisk;
import io.waybill.store.h2.H2Store;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** One process of a queue manager, from its recovery to its end. It owns the engine as the product's mailbox does. */
final class Life implements Store.Listener {
    private final World world;
    private final Machine machine;
    private final ProcessDisk disk;
    private final SteppedWorkers workers;
    private final Deque<Runnable> tasks = new ArrayDeque<>();
    private final List<Runnable> mourners = new ArrayList<>();
    private final Timeline.Alarm owner;
    private final Timeline.Alarm timers;
    private WatchedStore store;
    private Engine engine;
    private boolean owned = true;
    private boolean serving;
    private boolean ended;

    Life(World world, Machine machine) {
        this.world = world;
        this.machine = machine;
        disk = new ProcessDisk(world, machine);
        workers = new SteppedWorkers(world);
        owner = world.time.new Alarm(() -> !owned || ended, this::own);
        timers = world.time.new Alarm(() -> true, this::runTimers);
    }

    /** Recovers, and serves unless the process has ended meanwhile. */
    void begin() {
        try {
            store = new WatchedStore(
                    world,
                    H2Store.open(machine.keepsBallast ? new BallastedDisk(disk) : disk, machine.settings, workers));
            InstantSource clock = () -> Instant.ofEpochMilli(machine.timeOfDayMs());
            Surroundings outside = new Surroundings(
                    store, Rights.UNRESTRICTED, clock, workers::uptimeMs, world.dice::uuid, this::execute);
            engine = new Engine(outside, machine.settings, Place.DECLARED);
            store.start(this);
            engine.switchboard().dialWith(new Network(world, this));
        } catch (RuntimeException thrown) {
            failed(
                    thrown instanceof Refusal why
                            ? why
                            : new Refusal(ErrorCode.ILLEGAL_STATE, "Recovery threw.", thrown));
        }
        owned = false;
        serving = !ended;
        runTimers();
    }

    Engine engine() {
        return engine;
    }

    boolean isServing() {
        return serving;
    }

    boolean hasEnded() {
        return ended;
    }

    void whenEnded(Runnable mourner) {
        mourners.add(mourner);
    }

    void runTimers() {
        execute(() -> engine.runTimers());
    }

    void execute(Runnable task) {
        tasks.add(task);
        owner.ringWithin(world.dice.oneIn(4) ? world.latency() : 0);
    }

    private void own() {
        if (serving && world.sabotage == Sabotage.NONE && world.dice.oneIn(4)) {
            workers.lendFor(store, this::runTasks);
        } else {
            runTasks();
        }
    }

    private void runTasks() {
        owned = true;
        while (!ended && !tasks.isEmpty()) {
            tasks.remove().run();
            engine.endTask();
        }
        long delayMs = ended ? Long.MAX_VALUE : engine.idle();
        if (delayMs != Long.MAX_VALUE) {
            timers.ringWithin(delayMs * Timeline.MS + 1);
        }
        owned = false;
    }

    @Override
    public void stored(long batches) {
        execute(() -> engine.stored(batches));
    }

    @Override
    public void failed(Refusal why) {
        if (!ended) {
            machine.storeFailed(why);
        }
    }

    /** Stops cleanly, and then runs {@code closed} unless something else has ended the process. */
    void stop(Runnable closed) {
        serving = false;
        Refusal why = new Refusal(ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE, "The queue manager has been stopped.");
        execute(() -> engine.finish(why, () -> {
            engine.halt(why);
            world.time.outermostAfter(0, () -> close(closed));
        }));
    }

    private void close(Runnable closed) {
        store.close();
        if (!ended) {
            if (workers.alive() != 0 || disk.openFiles() != 0) {
                world.fail("Closing left " + workers.alive() + " threads and " + disk.openFiles() + " files.", null);
            }
            closed.run();
        }
    }

    long transientHolds() {
        return store.transientHolds();
    }

    void end() {
        ended = true;
        serving = false;
        disk.kill();
        workers.kill();
        mourners.forEach(Runnable::run);
    }
}
