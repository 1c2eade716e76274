package io.waybill.network.socket;

import io.netty.channel.EventLoop;
import io.netty.channel.SingleThreadIoEventLoop;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.FastThreadLocalThread;
import io.waybill.codec.Encoder;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** One event loop, and the scratch space that its sockets share so that an idle one needs none. */
public final class Loop {
    private static final int WATCH_MS = 5;

    final byte[] input = new byte[SocketOutbox.BATCH_BYTES];
    final Encoder output = new Encoder(SocketOutbox.BATCH_BYTES + 1_024);

    private final EventLoop events;

    /** The connections whose sockets it has stopped reading. */
    private final Set<CallerReading> leased = new HashSet<>();

    Loop(String name) {
        // Not in a group: a group reports its end through a thread that is not a daemon.
        events = new SingleThreadIoEventLoop(null, daemons(name), NioIoHandler.newFactory());
    }

    /** Returns a factory of threads that neither keep the JVM alive nor hold an application's class loader. */
    public static ThreadFactory daemons(String name) {
        return task -> {
            Thread thread = new FastThreadLocalThread(task, name);
            thread.setDaemon(true);
            thread.setContextClassLoader(Loop.class.getClassLoader());
            return thread;
        };
    }

    /** Returns an executor with one thread, which exists only while there is work. */
    public static ThreadPoolExecutor sideThread(String name, BlockingQueue<Runnable> tasks) {
        return new ThreadPoolExecutor(0, 1, 10, TimeUnit.SECONDS, tasks, daemons(name));
    }

    public EventLoop events() {
        return events;
    }

    /** Runs a task on the loop after what it is doing now. Returns false if the loop has ended, and its sockets with it. */
    public boolean later(Runnable task) {
        try {
            events.execute(task);
            return true;
        } catch (RejectedExecutionException ended) {
            return false;
        }
    }

    /** Sees that the socket is read again when its callers stop coming. Call it on the loop. */
    void watch(CallerReading callers) {
        if (leased.add(callers) && leased.size() == 1) {
            watchLater();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void watchLater() {
        events.schedule(this::look, WATCH_MS, TimeUnit.MILLISECONDS);
    }

    private void look() {
        leased.removeIf(callers -> !callers.isLeased());
        if (!leased.isEmpty()) {
            watchLater();
        }
    }
}
