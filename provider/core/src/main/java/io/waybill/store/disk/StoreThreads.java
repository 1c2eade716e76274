package io.waybill.store.disk;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Gives each job a daemon thread that keeps nothing of the application's thread alive. */
public final class StoreThreads implements Scheduler {
    @Override
    public Worker worker(String name, Job job) {
        return new JobThread(name, job);
    }

    @Override
    public <T> T await(CompletableFuture<T> result) {
        return result.join();
    }

    @Override
    public long uptimeMs() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }

    private static final class JobThread implements Worker, Runnable {
        private final Job job;
        private final Thread thread;

        JobThread(String name, Job job) {
            this.job = job;
            thread = new Thread(null, this, name, 0, false);
            thread.setDaemon(true);
            thread.setContextClassLoader(StoreThreads.class.getClassLoader());
        }

        @Override
        public void run() {
            for (long restMs; (restMs = job.step()) != Job.DONE; ) {
                // Only closing ends a job. A flag left set would end each rest at once.
                Thread.interrupted();
                if (restMs == Job.WHEN_WOKEN) {
                    LockSupport.park(job);
                } else if (restMs != Job.AGAIN) {
                    LockSupport.parkNanos(job, TimeUnit.MILLISECONDS.toNanos(restMs));
                }
                Thread.interrupted();
            }
        }

        @Override
        public void start() {
            thread.start();
        }

        @Override
        public void wake() {
            LockSupport.unpark(thread);
        }

        @Override
        public boolean isAlive() {
            return thread.isAlive();
        }

        @Override
        public boolean isCurrent() {
            return thread.equals(Thread.currentThread());
        }

        @Override
        public void join() {
            boolean interrupted = false;
            while (thread.isAlive()) {
                try {
                    thread.join();
                } catch (InterruptedException later) {
                    interrupted = true;
                }
            }
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
