package io.waybill.benchmarks;

import io.waybill.benchmarks.provider.Provider;
import io.waybill.benchmarks.workload.Outcome;
import io.waybill.benchmarks.workload.Row;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Runs cells on demand, each at most once, and keeps the median of its trials. */
final class Results {
    private final Options options;
    private final Launcher launcher;
    private final PrintWriter progress;
    private final Map<Cell, Outcome> medians = new HashMap<>();

    Results(Options options, Launcher launcher, PrintWriter progress) {
        this.options = options;
        this.launcher = launcher;
        this.progress = progress;
    }

    /** Returns the row for the chosen providers that take part in it. */
    Line line(Row row, Transport transport) throws IOException, InterruptedException {
        List<Cell> cells = options.providers.stream()
                .map(provider -> new Cell(row, transport, provider))
                .filter(Cell::applies)
                .toList();
        measure(cells, row == Row.LATENCY ? latencyRate(cells) : 0);
        Map<Provider, Outcome> outcomes = new EnumMap<>(Provider.class);
        cells.forEach(cell -> outcomes.put(cell.provider(), medians.get(cell.measuredAs())));
        return new Line(row, transport, outcomes);
    }

    /** Returns the cell's figure, or NaN if it has none so far. */
    double figure(Cell cell) {
        Outcome outcome = medians.get(cell);
        return outcome == null ? Double.NaN : outcome.figure();
    }

    boolean anyFailed() {
        return medians.values().stream().anyMatch(Outcome::isFailure);
    }

    private double latencyRate(List<Cell> cells) throws IOException, InterruptedException {
        if (options.rate > 0) {
            return options.rate;
        }
        List<Cell> peers = cells.stream()
                .filter(cell -> cell.provider() != Provider.WAYBILL)
                .map(cell -> cell.in(Row.DURABLE_1))
                .toList();
        measure(peers, 0);
        return peers.stream().mapToDouble(this::figure).reduce(0, Math::max) / 2;
    }

    /** The providers take turns, and a different one opens each round. A trial without a figure is not repeated. */
    private void measure(List<Cell> cells, double input) throws IOException, InterruptedException {
        List<Cell> turns = cells.stream()
                .map(Cell::measuredAs)
                .filter(cell -> !medians.containsKey(cell))
                .collect(Collectors.toCollection(ArrayList::new));
        Map<Cell, List<Outcome>> trials = new HashMap<>();
        for (int repeat = 1; repeat <= options.repeats(); repeat++) {
            for (Cell cell : turns) {
                List<Outcome> outcomes = trials.computeIfAbsent(cell, key -> new ArrayList<>());
                if (outcomes.stream().allMatch(Outcome::isMeasured)) {
                    outcomes.add(trial(cell, repeat, input));
                }
            }
            Collections.rotate(turns, -1);
        }
        trials.forEach((cell, outcomes) -> medians.put(cell, median(outcomes)));
    }

    private Outcome trial(Cell cell, int repeat, double input) throws IOException, InterruptedException {
        long startNs = System.nanoTime();
        Outcome outcome = Double.isNaN(input)
                ? Outcome.failure("a peer's durable-1, which sets the rate, failed")
                : launcher.trial(cell, repeat, input);
        String figure = outcome.isMeasured() ? Markdown.number(outcome.figure()) + " " : "";
        progress.printf(
                Locale.ROOT,
                "    %s-%d (%.1f s): %s%s%n",
                cell.name(),
                repeat,
                (System.nanoTime() - startNs) / 1e9,
                figure,
                outcome.note());
        return outcome;
    }

    /** One trial without a figure leaves the cell without one. */
    static Outcome median(List<Outcome> trials) {
        List<Outcome> sorted = trials.stream()
                .sorted(Comparator.comparingDouble(Outcome::figure))
                .toList();
        // NaN sorts last.
        Outcome last = sorted.get(sorted.size() - 1);
        if (!last.isMeasured()) {
            return last;
        }
        Outcome lower = sorted.get((sorted.size() - 1) / 2);
        return new Outcome((lower.figure() + sorted.get(sorted.size() / 2).figure()) / 2, lower.note());
    }
}
