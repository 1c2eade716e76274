package io.waybill.store.disk;

/** Makes and awaits the store's threads. */
public final class StoreThreads {
    private StoreThreads() {}

    /** Returns a daemon, not yet started, that keeps nothing of the application's thread alive. */
    public static Thread create(String name, Runnable work) {
        Thread thread = new Thread(null, work, name, 0, false);
        thread.setDaemon(true);
        thread.setContextClassLoader(StoreThreads.class.getClassLoader());
        return thread;
    }

    /** Waits for a thread to end. An interrupt is kept for the caller. */
    public static void join(Thread thread) {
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
