package io.waybill.spring;

import io.waybill.WaybillConnectionFactory;
import io.waybill.error.ErrorCode;
import io.waybill.narayana.NarayanaConnectionFactory;
import jakarta.jms.JMSException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextClosedEvent;

/**
 * Ends the calls that wait for an absent server while the context closes. Spring stops listeners and requests before
 * it closes a factory, and each of those may be waiting out {@code reconnectTimeout}.
 */
final class OutageWatch implements ApplicationListener<ContextClosedEvent>, AutoCloseable {
    private static final Log LOG = LogFactory.getLog(OutageWatch.class);
    private static final long PAUSE_MS = 1_000;
    private static final int MISSES = 2;

    private final ApplicationContext context;
    private final WaybillConnectionFactory factory;
    private final Probe probe;
    private final CountDownLatch closed = new CountDownLatch(1);

    OutageWatch(ApplicationContext context, WaybillConnectionFactory factory, Probe probe) {
        this.factory = factory;
        this.context = context;
        this.probe = probe;
    }

    @Override
    public void onApplicationEvent(ContextClosedEvent event) {
        // A child's event, such as the management context's, comes here too.
        if (context.equals(event.getApplicationContext()) && !probe.isEmbedded()) {
            List<AutoCloseable> factories = new ArrayList<>();
            factories.addAll(context.getBeansOfType(NarayanaConnectionFactory.class, false, false)
                    .values());
            factories.add(factory);
            Thread thread = new Thread(() -> watch(factories), "waybill-shutdown");
            thread.setDaemon(true);
            thread.start();
        }
    }

    private void watch(List<AutoCloseable> factories) {
        try {
            int misses = 0;
            while (!closed.await(PAUSE_MS, TimeUnit.MILLISECONDS)) {
                misses = answers() ? 0 : misses + 1;
                if (misses == MISSES) {
                    LOG.warn("The queue manager does not answer, so shutdown fails the calls that wait for it.");
                }
                // Again and again, since a closed factory opens for the next caller.
                for (int i = 0; misses >= MISSES && i < factories.size(); i++) {
                    factories.get(i).close();
                }
            }
        } catch (Exception failure) {
            LOG.warn("Shutdown could not end the calls that wait for the queue manager.", failure);
        } finally {
            // A check that the context's own close overtook has opened it again.
            probe.close();
        }
    }

    private boolean answers() {
        try {
            probe.check();
            return true;
        } catch (JMSException refused) {
            return !ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE.name().equals(refused.getErrorCode());
        }
    }

    @Override
    public void close() {
        closed.countDown();
    }
}
