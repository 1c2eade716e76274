package io.waybill.simulation;

import io.waybill.store.Store;
import io.waybill.store.disk.Scheduler;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** Runs the background work of one store as actions on the timeline. */
final class SteppedWorkers implements Scheduler {
    private static final String COMMITTER = "waybill-log";
    private static final String KEEPER = "waybill-store";
    private static final long PATIENCE_US = 3_600 * Timeline.SECOND;

    private final World world;

    /** The workers that are inside a step, innermost first. */
    private final Deque<Stepped> busy = new ArrayDeque<>();

    private int alive;
    private boolean killed;
    private boolean closing;

    SteppedWorkers(World world) {
        this.world = world;
    }

    void kill() {
        killed = true;
    }

    int alive() {
        return alive;
    }

    /** Lends the caller's thread to the store, if that wants it, for the commit of what {@code work} appends. */
    void lendFor(Store store, Runnable work) {
        boolean lent = busy.isEmpty() && store.borrowThread();
        work.run();
        if (lent) {

            busy.push(new Stepped("borrower", () -> Job.DONE));
            store.commitOnLoan();
            busy.pop();
        }
    }

    @Override
    public Worker worker(String name, Job job) {
        return new Stepped(name, job);
    }

    @Override
    public <T> T await(CompletableFuture<T> result) {
        waitFor(result::isDone);
        if (!result.isDone()) {
            throw new IllegalStateException("The process has ended.");
        }
        return result.join();
    }

    private void waitFor(BooleanSupplier done) {
        if (!world.time.runUntil(() -> killed || done.getAsBoolean(), PATIENCE_US)) {
            world.fail("A thread waits for the store for ever.", new IllegalStateException());
        }
    }

    @Override
    public long uptimeMs() {
        return world.time.nowUs() / Timeline.MS;
    }

    private final class Stepped implements Worker {
        private final String name;
        private final Job job;
        private final Timeline.Alarm alarm = world.time.new Alarm(this::mayStep, this::step);

        /** Some threads are starved for their whole life. */
        private final int slowness = world.dice.oneIn(5) ? 30 : 1;

        private boolean running;

        Stepped(String name, Job job) {
            this.name = name;
            this.job = job;
        }

        /** A step can wait only for workers that it has not interrupted. The committer waits only when closing. */
        private boolean mayStep() {
            return busy.isEmpty() || (name.equals(COMMITTER) && !closing && !busy.contains(this));
        }

        private void step() {
            if (!running || killed) {
                return;
            }
            busy.push(this);
            long restMs = job.step();
            busy.pop();
            if (restMs == Job.DONE) {
                running = false;
                alive--;
            } else if (restMs != Job.WHEN_WOKEN) {
                alarm.ringWithin(restMs * Timeline.MS + world.dice.nextInt(10 * slowness));
            }
        }

        @Override
        public void start() {
            running = true;
            alive++;
            wake();
        }

        @Override
        public void wake() {
            alarm.ringWithin(world.latency() * slowness / 4);
        }

        @Override
        public boolean isAlive() {
            return running;
        }

        @Override
        public boolean isCurrent() {
            return equals(busy.peek());
        }

        @Override
        public void join() {
            if (name.equals(KEEPER)) {
                closing = true;
                waitFor(() -> !running);
            }
            while (running && !killed && world.time.failure() == null) {
                step();
            }
        }
    }
}
