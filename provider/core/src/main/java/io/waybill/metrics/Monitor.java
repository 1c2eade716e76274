package io.waybill.metrics;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.waybill.Admin;
import jakarta.jms.JMSException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads a queue manager at intervals. Only its own thread ever waits for the queue manager, and for one question at a
 * time, so a silent one holds up nobody and is not buried in questions.
 */
public final class Monitor implements AutoCloseable {
    /** The time between readings. */
    public static final Duration INTERVAL = Duration.ofSeconds(5);

    private static final System.Logger LOG = System.getLogger(Monitor.class.getName());
    private static final ThreadFactory DAEMONS = task -> {
        Thread thread = new Thread(task, "waybill-monitor");
        thread.setDaemon(true);
        return thread;
    };

    private final Callable<Admin> connector;
    private final Duration patience;
    private final ExecutorService reader = Executors.newSingleThreadExecutor(DAEMONS);
    private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor(DAEMONS);
    private final List<Consumer<Reading>> listeners = new CopyOnWriteArrayList<>();
    private CompletableFuture<Reading> question = CompletableFuture.completedFuture(Reading.failed("Not asked yet."));
    private volatile Reading latest = question.join();
    private boolean started;
    private volatile boolean closed;

    /** Only the reader's thread uses it. */
    private @Nullable Admin admin;

    /** Makes a monitor that takes a queue manager for down if it has not answered within {@code patience}. */
    public Monitor(Callable<Admin> connector, Duration patience) {
        this.connector = connector;
        this.patience = patience;
    }

    /** Takes a reading now, and then at each interval, unless it has been started already. */
    public synchronized void start() {
        if (!started) {
            started = true;
            var unused = clock.scheduleWithFixedDelay(this::tick, 0, INTERVAL.toMillis(), MILLISECONDS);
        }
    }

    /** Tells {@code listener} of the latest reading and each later one, never of two at once. */
    public synchronized void listen(Consumer<Reading> listener) {
        listeners.add(listener);
        listener.accept(latest);
    }

    public Reading latest() {
        return latest;
    }

    /** Takes a reading, or joins the one being taken, and returns within the monitor's patience. */
    public Reading refresh() {
        Reading silence = Reading.failed("The queue manager has not answered within " + patience.toMillis() + " ms.");
        Reading reading = ask().copy()
                .completeOnTimeout(silence, patience.toMillis(), MILLISECONDS)
                .join();
        publish(reading);
        return reading;
    }

    private void tick() {
        try {
            refresh();
        } catch (RuntimeException fromListener) {
            LOG.log(System.Logger.Level.WARNING, "Cannot publish Waybill's metrics.", fromListener);
        }
    }

    private synchronized CompletableFuture<Reading> ask() {
        if (question.isDone() && !closed) {
            question = CompletableFuture.supplyAsync(this::read, reader);
        }
        return question;
    }

    private synchronized void publish(Reading reading) {
        if (!closed) {
            latest = reading;
            listeners.forEach(listener -> listener.accept(reading));
        }
    }

    private Reading read() {
        try {
            if (admin == null) {
                if (closed) {
                    return Reading.failed("The monitor is closed.");
                }
                admin = connector.call();
            }
            return Reading.of(admin);
        } catch (Exception failure) {
            disconnect();
            return Reading.failed(String.valueOf(failure.getMessage()));
        }
    }

    private void disconnect() {
        try (Admin closing = admin) {
            admin = null;
        } catch (JMSException | RuntimeException alreadyLost) {
            LOG.log(System.Logger.Level.DEBUG, "Cannot close the monitor's connection.", alreadyLost);
        }
    }

    /** Stops reading. It waits for a reading in progress, which might otherwise open an embedded queue manager again. */
    @Override
    public void close() {
        CompletableFuture<Void> disconnected;
        synchronized (this) {
            if (closed) {
                return;
            }
            closed = true;
            clock.shutdownNow();
            disconnected = CompletableFuture.runAsync(this::disconnect, reader);
            reader.shutdown();
        }
        disconnected.completeOnTimeout(null, patience.toMillis(), MILLISECONDS).join();
    }
}
