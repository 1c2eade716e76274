package io.waybill.metrics;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.waybill.metrics.Samples.Series;
import java.util.HashMap;
import java.util.Map;

/** Keeps one registry's meters in step with the samples. One thread at a time updates it; any may read a meter. */
final class Meters {
    private final MeterRegistry registry;
    private final Tags common;
    private final Map<Series, Cell> cells = new HashMap<>();

    private static final class Value {
        volatile double shown;
        double sampled;
    }

    private record Cell(Meter meter, Value value) {}

    Meters(MeterRegistry registry, Tags common) {
        this.registry = registry;
        this.common = common;
    }

    /**
     * Shows these samples and no others. With {@code keepCounters}, counters that are absent stand still: a registry
     * that pushes differences would take one that came back for a burst.
     */
    void show(Map<Series, Double> samples, boolean keepCounters) {
        cells.entrySet().removeIf(cell -> {
            boolean stays = samples.containsKey(cell.getKey()) || (keepCounters && isCounter(cell.getKey()));
            if (!stays) {
                registry.remove(cell.getValue().meter());
            }
            return !stays;
        });
        samples.forEach((series, sample) -> {
            Cell cell = cells.get(series);
            Value value = cell == null ? new Value() : cell.value();
            // The queue manager's counts begin again when it restarts, and a counter must not fall.
            value.shown = !isCounter(series)
                    ? sample
                    : value.shown + (sample < value.sampled ? sample : sample - value.sampled);
            value.sampled = sample;
            if (cell == null) {
                cells.put(series, new Cell(register(series, value), value));
            }
        });
    }

    private static boolean isCounter(Series series) {
        return series.metric().kind == Metric.Kind.COUNTER;
    }

    private Meter register(Series series, Value value) {
        Metric metric = series.metric();
        Tags tags = common.and(series.tags());
        return isCounter(series)
                ? FunctionCounter.builder(metric.meterName(), value, it -> it.shown)
                        .description(metric.description)
                        .baseUnit(metric.unit)
                        .tags(tags)
                        .register(registry)
                : Gauge.builder(metric.meterName(), value, it -> it.shown)
                        .description(metric.description)
                        .baseUnit(metric.unit)
                        .tags(tags)
                        .register(registry);
    }
}
