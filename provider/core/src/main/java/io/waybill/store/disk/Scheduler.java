package io.waybill.store.disk;

import java.util.concurrent.CompletableFuture;

/** Runs the store's background work: on threads, or step by step in an order that a simulation chooses. */
public interface Scheduler {
    /** Work that is done in steps, and that waits only between them. */
    interface Job {
        /** The next step is due at once. */
        long AGAIN = 0;

        /** The next step is due at the next {@link Worker#wake}. */
        long WHEN_WOKEN = Long.MAX_VALUE;

        long DONE = -1;

        /** Returns the milliseconds until the next step, which may come earlier, or one of the constants. */
        long step();
    }

    /** One job's thread. */
    interface Worker {
        void start();

        /** Makes the next step due. */
        void wake();

        boolean isAlive();

        /** Returns whether the caller is inside one of its steps. */
        boolean isCurrent();

        /** Waits until the job is done. An interrupt is kept for the caller. */
        void join();
    }

    /** Returns a worker that is not yet started. */
    Worker worker(String name, Job job);

    /** Waits for what a worker will complete, as {@link CompletableFuture#join} does. */
    <T> T await(CompletableFuture<T> result);

    /** Reads a clock that never jumps. */
    long uptimeMs();

    /** Starts a worker whose job is one step. */
    default Worker once(String name, Runnable work) {
        Worker worker = worker(name, () -> {
            work.run();
            return Job.DONE;
        });
        worker.start();
        return worker;
    }
}
