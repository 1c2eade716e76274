package io.waybill.durability;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** The samples of one quantity. It is flat if the median of the last third is near that of the first, or lower. */
final class Trend {
    private static final int FEWEST = 6;

    private final String name;
    private final double allowance;
    private final List<Double> samples = new ArrayList<>();

    Trend(String name, double allowance) {
        this.name = name;
        this.allowance = allowance;
    }

    void add(double sample) {
        samples.add(sample);
    }

    boolean isFlat() {
        return samples.size() >= FEWEST && last() <= first() + allowance;
    }

    /** Leaves out the first tenth, in which caches fill and the log grows to its size. */
    private double first() {
        return median(samples.subList(samples.size() / 10, samples.size() / 3));
    }

    private double last() {
        return median(samples.subList(samples.size() * 2 / 3, samples.size()));
    }

    private static double median(List<Double> part) {
        return part.stream().sorted().toList().get(part.size() / 2);
    }

    @Override
    public String toString() {
        if (samples.size() < FEWEST) {
            return name + ": too few samples";
        }
        return String.format(
                Locale.ROOT,
                "%-28s first third %6.1f, last third %6.1f, highest %6.1f, allowed to rise by %4.1f: %s",
                name,
                first(),
                last(),
                Collections.max(samples),
                allowance,
                isFlat() ? "flat" : "GROWS");
    }
}
