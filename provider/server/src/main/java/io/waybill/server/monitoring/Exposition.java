package io.waybill.server.monitoring;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.waybill.metrics.Monitor;
import io.waybill.metrics.WaybillMetrics;
import io.waybill.settings.Settings;
import java.util.function.BooleanSupplier;

/** The meters of the queue manager and of its JVM, for Prometheus. */
final class Exposition implements AutoCloseable {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final BooleanSupplier readiness;
    private volatile boolean ready;

    Exposition(Monitor monitor, Settings settings, BooleanSupplier readiness) {
        this.readiness = readiness;
        new WaybillMetrics(monitor, settings, Tags.empty()).bindTo(registry);
        Gauge.builder("waybill.ready", () -> ready ? 1 : 0)
                .description("1 if this server runs the queue manager, or follows a leader that does")
                .register(registry);
        new JvmMemoryMetrics().bindTo(registry);
        new JvmThreadMetrics().bindTo(registry);
        new ProcessorMetrics().bindTo(registry);
        new FileDescriptorMetrics().bindTo(registry);
    }

    String text() {
        // Not in the gauge: asking may take a reading, which changes the meters that are being written.
        ready = readiness.getAsBoolean();
        return registry.scrape();
    }

    @Override
    public void close() {
        registry.close();
    }
}
