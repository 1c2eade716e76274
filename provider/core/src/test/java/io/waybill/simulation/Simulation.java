package io.waybill.simulation;

import io.waybill.history.Checker;
import io.waybill.history.Violation;
import io.waybill.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** One run: a stormy time, then a calm one in which everything is drained, and then the verdict. */
final class Simulation {
    private static final long HOUR_US = 3_600 * Timeline.SECOND;

    /** Time for a store to notice that its disk has room again, or to be restarted. */
    private static final long DISK_NOTICED_US = 10 * Timeline.SECOND;

    private final World world;
    private final Post post;
    private final List<Machine> machines;
    private final List<Operator> operators = new ArrayList<>();
    private final List<Application> applications = new ArrayList<>();

    private Simulation(World world) {
        this.world = world;
        post = new Post(world);
        machines = world.machines;
    }

    /** Runs a seed, and returns a fingerprint of all its steps. A failure says how to replay it. */
    static long run(long seed, Sabotage sabotage, Tally tally) {
        World world = new World(seed, sabotage, tally);
        tally.count("runs");
        new Simulation(world).run();
        Throwable failure = world.time.failure();
        if (failure != null) {
            throw new AssertionError(
                    "Seed " + seed + " failed. Replay it with -Dsimulation.seed=" + seed
                            + " -Dsimulation.cuts=1 -Dsimulation.trace=true\n" + failure,
                    failure);
        }
        return world.fingerprint();
    }

    private void run() {

        boolean damaging = world.sabotage == Sabotage.NONE && world.dice.nextBoolean();
        long lastCut = world.tally.of(Tally.POWER_CUTS) + cutsFor(damaging);
        Map<String, Settings> plan = Network.plan(world);
        plan.forEach((name, links) -> addMachine(name, links, plan.size() == 1 ? 4 : 2));
        Vandal vandal = world.dice.pick(machines).vandal;
        if (damaging) {
            vandal.watch();
        }
        expect("Setting up", () -> operators.stream().allMatch(Operator::isIdle));
        applications.forEach(Application::proceed);
        expect("Cutting the power", () -> world.tally.of(Tally.POWER_CUTS) >= lastCut);
        if (damaging) {
            vandal.invite();
            expect("Damaging", () -> !vandal.isDue());
        }
        world.calm = true;
        expect(
                "Finishing the work",
                () -> applications.stream().allMatch(Application::isFinished)
                        && operators.stream().allMatch(Operator::isIdle));
        drain();
        if (!isOver()) {
            checkBaseline();
        }
        judge();
    }

    /** A store that notices damage or a planted bug ends the run before it can be judged in full, so those are short. */
    private int cutsFor(boolean damaging) {
        return damaging || world.sabotage == Sabotage.LOG_NOT_SYNCED
                ? world.dice.skewed(10)
                : 10 + world.dice.nextInt(60);
    }

    private void addMachine(String name, Settings links, int mostApplications) {
        Machine machine = new Machine(world, name, links);
        Operator operator = new Operator(world, machine);
        Place.DECLARED.forEach(
                (queue, settings) -> world.history.declare(new Place(machine, queue).toString(), settings));
        for (int i = world.dice.nextInt(mostApplications); i >= 0; i--) {
            applications.add(new Application(world, post, machine, operator, "application " + name + i));
        }
        machines.add(machine);
        operators.add(operator);
        machine.startSoon();
        operator.setUp();
    }

    private boolean isOver() {
        return world.time.failure() != null || isDamaged();
    }

    private boolean isDamaged() {
        for (Machine machine : machines) {
            if (machine.vandal.wasReported()) {
                return true;
            }
        }
        return false;
    }

    private void expect(String what, BooleanSupplier done) {
        if (!world.time.runUntil(() -> isDamaged() || done.getAsBoolean(), HOUR_US)) {
            world.fail(what + " made no progress for an hour.", null);
        }
    }

    private void pass(long durationUs) {
        world.time.runUntil(this::isDamaged, durationUs);
    }

    private void drain() {
        List<Drain> drains = machines.stream()
                .map(machine -> new Drain(world, post, machine))
                .toList();
        drains.forEach(Drain::start);
        awaitEmpty(drains);
        sendAgain();
        awaitEmpty(drains);
        drains.forEach(Drain::leave);
        operators.forEach(Operator::leave);
    }

    /** With empty queues and room on the disks, nothing excuses a refusal. */
    private void sendAgain() {
        machines.forEach(machine -> pass(machine.misfortune.fullForUs()));
        pass(DISK_NOTICED_US);
        for (Machine from : machines) {
            for (Machine to : machines) {
                Latecomer latecomer = new Latecomer(world, post, from, to);
                latecomer.start();
                expect("Sending again", latecomer::isFinished);
                if (!isOver() && latecomer.complaint() != null) {
                    world.fail("Sending does not resume: " + latecomer.complaint(), null);
                }
            }
        }
    }

    private void awaitEmpty(List<Drain> drains) {
        // Twice, since a message may pass between two machines as they are counted.
        int emptyInARow = 0;
        for (long waitUs = Timeline.SECOND; !isOver() && emptyInARow < 2; waitUs *= 2) {
            pass(waitUs);
            drains.forEach(Drain::count);
            pass(Timeline.SECOND);
            emptyInARow = drains.stream().allMatch(Drain::foundNothing) ? emptyInARow + 1 : 0;
            // A copy that is kept for a message in doubt waits for a week.
            if (waitUs > 30 * 24 * HOUR_US) {
                world.fail("The queues do not drain: " + drains, null);
            }
        }
    }

    private void checkBaseline() {
        pass(Machine.REQUEST_RETENTION_US + 60 * Timeline.SECOND);
        for (Machine machine : machines) {
            List<String> excess = new ArrayList<>(Baseline.ofIdle(machine));
            CompletableFuture<Void> closed = new CompletableFuture<>();
            if (!isOver()) {
                machine.life().stop(() -> closed.complete(null));
                expect("Stopping", closed::isDone);
            }
            if (!isOver()) {
                excess.addAll(Baseline.ofStopped(machine));
            }
            if (!isOver() && !excess.isEmpty()) {
                world.fail(machine + " has not returned to its baseline: " + excess, null);
            }
        }
    }

    private void judge() {
        if (isDamaged()) {
            world.tally.count("runs ended by a report of damage");
        }
        List<Violation> violations = new ArrayList<>(Checker.violations(world.history));
        if (isDamaged()) {
            // Nothing could be drained, so only what was seen can be judged.
            violations.removeIf(violation -> !violation.rule().isSafety());
        }
        if (!violations.isEmpty()) {
            world.fail(violations.stream().limit(5).map(Violation::toString).collect(Collectors.joining("\n")), null);
        }
    }
}
