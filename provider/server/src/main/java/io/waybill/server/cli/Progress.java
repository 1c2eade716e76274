package io.waybill.server.cli;

import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Says on a terminal how long work is going. It appears after a second, and closing erases it. */
final class Progress implements AutoCloseable {
    private final StatusLine status;
    private final ScheduledExecutorService ticker = Executors.newSingleThreadScheduledExecutor();
    private final long startedNs = System.nanoTime();

    /** {@code state} is called on another thread. */
    @SuppressWarnings("FutureReturnValueIgnored") // A failed tick only ends the display.
    Progress(Terminal terminal, Supplier<String> state) {
        status = terminal.status();
        if (status.isVisible()) {
            ticker.scheduleWithFixedDelay(() -> show(state.get()), 1_000, 500, TimeUnit.MILLISECONDS);
        }
    }

    private synchronized void show(String state) {
        if (!ticker.isShutdown()) {
            status.show(state + " (" + TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startedNs) + " s)");
        }
    }

    @Override
    public synchronized void close() {
        ticker.shutdown();
        status.erase();
    }
}
