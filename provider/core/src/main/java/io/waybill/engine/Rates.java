package io.waybill.engine;

import io.waybill.admin.Traffic;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Keeps a minute of samples for each queue that is in use. When none is, no timer runs. */
final class Rates {
    static final long WINDOW_MS = 60_000;
    private static final long TICK_MS = 5_000;

    private final List<Meter> active = new ArrayList<>();
    private final Timers.Timer tick;

    Rates(Timers uptime) {
        tick = uptime.timer(this::sample);
    }

    void noteChange(MessageQueue queue) {
        Meter meter = queue.traffic;
        if (meter.samples == null && queue.durable) {
            meter.samples = new ArrayDeque<>(List.of(meter.quiet));
            active.add(meter);
            tick.armIn(TICK_MS);
        }
    }

    private void sample() {
        active.removeIf(Rates::sampleFindsQuiet);
        if (!active.isEmpty()) {
            tick.armIn(TICK_MS);
        }
    }

    private static boolean sampleFindsQuiet(Meter meter) {
        ArrayDeque<Traffic> samples = Objects.requireNonNull(meter.samples);
        samples.add(meter.total());
        if (samples.size() > WINDOW_MS / TICK_MS) {
            samples.removeFirst();
        }
        boolean quiet = meter.lastMinute().equals(Traffic.NONE);
        if (quiet) {
            meter.quiet = meter.total();
            meter.samples = null;
        }
        return quiet;
    }
}
