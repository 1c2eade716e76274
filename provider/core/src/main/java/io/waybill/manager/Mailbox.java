package io.waybill.manager;

import io.waybill.engine.Engine;
import io.waybill.protocol.Wakeups;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * Gives the engine one owner at a time without a thread hand-off: a caller that finds it free runs it, and any other
 * leaves its task for that owner. The mailbox's own thread fires the timers, and relieves an owner that is kept too long.
 */
final class Mailbox implements Executor {
    private static final int TASKS_PER_TURN = 1_024;
    private static final int TASKS_PER_WAKING = 32;

    /** The time of day may jump, so no sleep is longer than this while a timer is set. */
    private static final long LONGEST_SLEEP_MS = 500;

    private static final long NEVER = Long.MAX_VALUE;

    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    /** Starts above zero, so that nothing runs before {@link #start}. */
    private final AtomicInteger pending = new AtomicInteger(1);

    private final AtomicLong wakeAtMs = new AtomicLong(NEVER);
    private final long originNs = System.nanoTime();
    private final Thread thread = new Thread(this::serve, "waybill-engine");
    private final Consumer<Throwable> onFault;

    @SuppressWarnings("NullAway.Init")
    private Engine engine;

    private volatile boolean handedOver;
    private volatile boolean ended;

    Mailbox(Consumer<Throwable> onFault) {
        this.onFault = onFault;
        thread.setDaemon(true);
        thread.setContextClassLoader(Mailbox.class.getClassLoader());
    }

    long uptimeMs() {
        return (System.nanoTime() - originNs) / 1_000_000;
    }

    void start(Engine started) {
        engine = started;
        thread.start();
        own(engine::runTimers);
    }

    /** Ends the thread. Tasks still run on their callers, so that late requests get their refusals. */
    void end() {
        ended = true;
        LockSupport.unpark(thread);
    }

    @Override
    public void execute(Runnable task) {
        if (tasks.isEmpty() && pending.compareAndSet(0, 1)) {
            own(task);
            return;
        }
        tasks.add(task);
        if (pending.getAndIncrement() == 0) {
            own(tasks.remove());
        }
    }

    private void own(Runnable first) {
        boolean outermost = Wakeups.gather();
        try {
            runPending(first);
        } finally {
            Wakeups.finish(outermost);
        }
    }

    /** Runs tasks until none is pending. The count includes {@code first}. */
    private void runPending(Runnable first) {
        Runnable task = first;
        for (int ran = 1; ; ran++) {
            run(task, ran % TASKS_PER_TURN == 0);
            if (pending.decrementAndGet() == 0) {
                return;
            }
            if (ran >= TASKS_PER_TURN && !Thread.currentThread().equals(thread) && handOver()) {
                return;
            }
            if (ran % TASKS_PER_WAKING == 0) {
                Wakeups.release();
            }
            task = tasks.remove();
        }
    }

    private void run(Runnable task, boolean overdue) {
        try {
            task.run();
            engine.endTask();
            if (overdue || pending.get() == 1) {
                wakeIn(engine.idle());
            }
        } catch (RuntimeException | Error fault) {
            onFault.accept(fault);
        }
    }

    private synchronized boolean handOver() {
        if (ended) {
            return false;
        }
        handedOver = true;
        LockSupport.unpark(thread);
        return true;
    }

    private void wakeIn(long delayMs) {
        if (delayMs != NEVER) {
            long atMs = uptimeMs() + Math.min(delayMs, LONGEST_SLEEP_MS);
            if (atMs < wakeAtMs.get()) {
                wakeAtMs.set(atMs);
                LockSupport.unpark(thread);
            }
        }
    }

    private synchronized boolean isFinished() {
        return ended && !handedOver;
    }

    private void serve() {
        while (!isFinished()) {
            long atMs = wakeAtMs.get();
            if (handedOver) {
                handedOver = false;
                own(tasks.remove());
            } else if (atMs == NEVER) {
                LockSupport.park(this);
            } else if (atMs > uptimeMs()) {
                LockSupport.parkNanos(this, (atMs - uptimeMs()) * 1_000_000);
            } else {
                wakeAtMs.set(NEVER);
                execute(engine::runTimers);
            }
            Thread.interrupted();
        }
    }
}
