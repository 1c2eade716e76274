package io.waybill.ra;

import io.waybill.error.Text;
import io.waybill.settings.WaybillUrl;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.UnavailableException;
import jakarta.resource.spi.endpoint.MessageEndpointFactory;
import jakarta.resource.spi.work.Work;
import jakarta.resource.spi.work.WorkException;
import jakarta.resource.spi.work.WorkManager;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one bean supplied, through any outage. Its thread connects, and passes deliveries to the container's work
 * manager. An idle bean therefore holds none of the container's threads, which are few and serve every adapter.
 */
final class Activation {
    private static final long FIRST_PAUSE_MS = 250;
    private static final long LONGEST_PAUSE_MS = 5_000;
    private static final long GRACE_MS = 10_000;
    private static final long AFTER_CUT_MS = 2_000;

    private final WaybillActivationSpec spec;
    private final Intake intake;
    private final Bean bean;
    private final Connections connections;
    private final WorkManager workManager;
    private volatile @Nullable Destination destination;
    private volatile @Nullable Background background;
    private volatile @Nullable Supply supply;
    private volatile boolean stopped;
    private long pauseMs = FIRST_PAUSE_MS;
    private @Nullable String lastProblem;

    /** Throws for a property that is wrong. A name that is not bound may be on its way, and is tried again. */
    Activation(
            WaybillActivationSpec spec,
            MessageEndpointFactory endpoints,
            Connections connections,
            WorkManager workManager)
            throws ResourceException {
        this.spec = spec;
        this.connections = connections;
        this.workManager = workManager;
        intake = Intake.of(spec);
        bean = new Bean(endpoints, () -> stopped);
        try {
            destination = intake.find();
            spec.url();
        } catch (UnavailableException notYet) {
            WaybillResourceAdapter.LOG.log(System.Logger.Level.DEBUG, "A bean's lookup must wait.", notYet);
        }
    }

    void start() {
        background = Background.start("waybill-activation-" + Text.printable(intake.name()), this::run);
    }

    private void run() {
        try {
            while (!stopped) {
                try {
                    supplyUntilFailure();
                } catch (JMSException | ResourceException | RuntimeException problem) {
                    pauseAfter(problem);
                }
            }
        } catch (InterruptedException stopping) {
            // Only stop interrupts this thread.
        }
    }

    private void supplyUntilFailure() throws JMSException, ResourceException, InterruptedException {
        Destination source = destination != null ? destination : intake.find();
        WaybillUrl url = spec.url();
        try (Supply opened = new Supply(connections.acquire(url))) {
            supply = opened;
            opened.open(bean, intake, source, connections, url);
            if (lastProblem != null) {
                log(System.Logger.Level.INFO, "is receiving messages.");
            }
            lastProblem = null;
            pauseMs = FIRST_PAUSE_MS;
            while (!stopped) {
                schedule(opened.nextTask());
            }
        }
    }

    private void schedule(Runnable task) throws InterruptedException {
        while (!stopped) {
            try {
                workManager.scheduleWork(new Task(task));
                return;
            } catch (WorkException full) {
                pauseAfter(full);
            }
        }
    }

    private record Task(Runnable task) implements Work {
        @Override
        public void run() {
            task.run();
        }

        /** A task ends soon after the message that it has, unasked. */
        @Override
        public void release() {}
    }

    private void pauseAfter(Exception problem) throws InterruptedException {
        if (stopped) {
            return;
        }
        String text = problem.toString();
        if (!text.equals(lastProblem)) {
            lastProblem = text;
            log(System.Logger.Level.WARNING, "gets no messages for now, and will keep trying. " + text);
        }
        Thread.sleep(pauseMs);
        pauseMs = Math.min(pauseMs * 2, LONGEST_PAUSE_MS);
    }

    private void log(System.Logger.Level level, String news) {
        WaybillResourceAdapter.LOG.log(level, "The bean on " + Text.quote(intake.name()) + " " + news);
    }

    /** Gives deliveries under way a while to finish. After that they lose their connection, and so roll back. */
    void stop() {
        stopped = true;
        Background running = Objects.requireNonNull(background);
        running.thread().interrupt();
        if (!running.await(GRACE_MS)) {
            log(
                    System.Logger.Level.WARNING,
                    "was stopped in the middle of a delivery, which will be repeated unless it commits.");
            Supply last = supply;
            if (last != null) {
                last.cut();
            }
            running.await(AFTER_CUT_MS);
        }
    }
}
