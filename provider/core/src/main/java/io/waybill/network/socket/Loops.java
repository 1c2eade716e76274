package io.waybill.network.socket;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** A fixed number of event loops, handed out in turn. A loop's thread starts with its first socket. */
public final class Loops implements AutoCloseable {
    private static final int MOST = 4;
    private static final int CLOSE_SECONDS = 5;

    private final List<Loop> loops = new ArrayList<>();
    private final AtomicInteger turn = new AtomicInteger();

    public Loops(String name) {
        // The other cores are for the engine, the disk and the application.
        int count = Math.max(1, Math.min(MOST, Runtime.getRuntime().availableProcessors() / 2));
        for (int i = 1; i <= count; i++) {
            loops.add(new Loop(name + "-" + i));
        }
    }

    public Loop next() {
        return loops.get(Math.floorMod(turn.getAndIncrement(), loops.size()));
    }

    /** Runs the tasks that are waiting, closes every socket, and waits a bounded time for the threads to end. */
    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public void close() {
        for (Loop loop : loops) {
            loop.later(() -> loop.events().shutdownGracefully(0, CLOSE_SECONDS, TimeUnit.SECONDS));
        }
        for (Loop loop : loops) {
            if (!loop.events().inEventLoop()) {
                loop.events().terminationFuture().awaitUninterruptibly(CLOSE_SECONDS, TimeUnit.SECONDS);
            }
        }
    }
}
