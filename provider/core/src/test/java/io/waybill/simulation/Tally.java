package io.waybill.simulation;

import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Counts what runs met, to show that they reach what they claim to. */
final class Tally {
    static final String POWER_CUTS = "power cuts";

    private final Map<String, Long> counts = new TreeMap<>();

    void count(String what) {
        counts.merge(what, 1L, Long::sum);
    }

    long of(String what) {
        return counts.getOrDefault(what, 0L);
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        counts.forEach((what, count) -> text.append(String.format(Locale.ROOT, "%,12d  %s%n", count, what)));
        return text.toString();
    }
}
