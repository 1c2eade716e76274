package io.waybill.ra;

/** A daemon thread, for work that a container's thread may wait for only so long. */
record Background(Thread thread) {
    static Background start(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
        return new Background(thread);
    }

    /** Returns whether the work has ended. */
    boolean await(long timeoutMs) {
        try {
            thread.join(timeoutMs);
        } catch (InterruptedException impatient) {
            Thread.currentThread().interrupt();
        }
        return !thread.isAlive();
    }
}
