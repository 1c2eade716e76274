package io.waybill.metrics;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.waybill.WaybillConnectionFactory;
import io.waybill.settings.Settings;
import io.waybill.settings.WaybillUrl;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Shows a queue manager, embedded or remote, in Micrometer, as meters whose names begin with {@code waybill}. Once
 * bound, it reads the queue manager every five seconds in the background, so reading a meter never waits. While there is
 * no answer, {@code waybill.up} is 0, the counters stand still and the queue manager's gauges are absent.
 *
 * <p>It acts as the factory's user. One who may not administer every name gets only the meters of the queues that the
 * user can list. Close it before the factory.
 */
public final class WaybillMetrics implements MeterBinder, AutoCloseable {
    private final Monitor monitor;
    private final Certificates certificates;
    private final Tags tags;
    private final List<Meters> bound = new ArrayList<>();

    /** Makes a binder, and connects to nothing yet. */
    public WaybillMetrics(WaybillConnectionFactory factory) {
        this(factory, Tags.empty());
    }

    /** Makes a binder whose meters all have {@code tags}, which tell several queue managers in one registry apart. */
    public WaybillMetrics(WaybillConnectionFactory factory, Iterable<Tag> tags) {
        this(
                new Monitor(factory::admin, Monitor.INTERVAL),
                WaybillUrl.parse(factory.toUrl()).settings(),
                tags);
    }

    /** For the server, and not public API. It starts and closes {@code monitor}. */
    public WaybillMetrics(Monitor monitor, Settings settings, Iterable<Tag> tags) {
        this.monitor = monitor;
        this.certificates = new Certificates(settings);
        this.tags = Tags.of(tags);
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        Meters meters = new Meters(registry, tags);
        synchronized (bound) {
            bound.add(meters);
        }
        monitor.listen(reading -> meters.show(Samples.of(reading, certificates.expiries()), reading.failure() != null));
        monitor.start();
    }

    /** Brings the meters up to date without waiting for the next reading. It returns within five seconds. */
    public void refresh() {
        monitor.refresh();
    }

    /** Stops reading, closes its connection and removes its meters. */
    @Override
    public void close() {
        monitor.close();
        synchronized (bound) {
            bound.forEach(meters -> meters.show(Map.of(), false));
        }
    }
}
