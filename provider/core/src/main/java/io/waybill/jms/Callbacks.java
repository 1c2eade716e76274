package io.waybill.jms;

import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The threads on which applications are called back, apart from message listeners. They end when idle. */
final class Callbacks {
    static final Executor POOL =
            new ThreadPoolExecutor(0, Integer.MAX_VALUE, 5, TimeUnit.SECONDS, new SynchronousQueue<>(), task -> {
                Thread thread = new Thread(task, "waybill-callback");
                thread.setDaemon(true);
                return thread;
            });

    private Callbacks() {}

    /** Runs an application's code on a pooled thread, with the application's class loader. */
    static void run(@Nullable ClassLoader loader, Runnable callback) {
        POOL.execute(() -> {
            Thread.currentThread().setContextClassLoader(loader);
            try {
                callback.run();
            } finally {
                Thread.currentThread().setContextClassLoader(null);
            }
        });
    }

    static void logThrown(String callback, Throwable thrown) {
        System.getLogger("io.waybill.jms").log(System.Logger.Level.WARNING, callback + " threw an exception.", thrown);
    }
}
