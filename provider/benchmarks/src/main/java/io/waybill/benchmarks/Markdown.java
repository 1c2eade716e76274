package io.waybill.benchmarks;

import io.waybill.benchmarks.provider.Provider;
import io.waybill.benchmarks.workload.Effort;
import io.waybill.benchmarks.workload.Outcome;
import io.waybill.benchmarks.workload.Row;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Writes the report line by line, to the terminal and to a file. */
final class Markdown {
    private final Options options;
    private final PrintWriter terminal;
    private final Path file;

    Markdown(Options options, PrintWriter terminal) throws IOException {
        this.options = options;
        this.terminal = terminal;
        file = Files.writeString(options.output().resolve("results.md"), "");
    }

    /** Returns a figure with at least three significant digits, or two decimals. */
    static String number(double figure) {
        return String.format(Locale.ROOT, figure >= 100 ? "%,.0f" : figure >= 10 ? "%.1f" : "%.2f", figure);
    }

    void conditions(Limits limits) throws IOException {
        Effort effort = options.effort();
        print(String.format(
                Locale.ROOT,
                "%d cores, %s %s, Java %s, -Xmx%s%s. Warm-up %s s%s, measured for %s s, median of %d; %,d-byte bodies%s.",
                Runtime.getRuntime().availableProcessors(),
                System.getProperty("os.name"),
                System.getProperty("os.arch"),
                System.getProperty("java.version"),
                options.heap,
                options.jvmOptions.stream().map(option -> " " + option).collect(Collectors.joining()),
                effort.warmUpMs() / 1e3,
                options.warmUps.entrySet().stream()
                        .map(other -> " (" + other.getKey().title() + " " + other.getValue() + " s)")
                        .collect(Collectors.joining()),
                effort.measureMs() / 1e3,
                options.repeats(),
                effort.bodyBytes(),
                effort.scale() == 1 ? "" : "; every count scaled by " + effort.scale()));
        table("The machine's limits", List.of("Limit", "A second"));
        for (Map.Entry<Integer, Double> sync : limits.syncsByKib().entrySet()) {
            cells(List.of("write and `fdatasync`, " + sync.getKey() + " KiB", number(sync.getValue())));
        }
        cells(List.of("loopback round trip, 1 KiB", number(limits.roundTrips())));
    }

    void heading(Row.Group group, Transport transport) throws IOException {
        List<String> columns = new ArrayList<>(List.of("Row"));
        options.providers.forEach(provider -> columns.add(provider.title()));
        columns.addAll(List.of("Ratio", "Notes"));
        String name = Cell.label(group);
        table(group.name().charAt(0) + name.substring(1) + ", " + transport.phrase, columns);
    }

    void line(Line line) throws IOException {
        Row row = line.row();
        List<String> cells = new ArrayList<>();
        cells.add("`" + Cell.label(row) + "`" + (row.isRate() ? "" : " (" + row.unit() + ")"));
        StringJoiner notes = new StringJoiner(". ");
        for (Provider provider : options.providers) {
            Outcome outcome = line.outcomes().getOrDefault(provider, Outcome.none(""));
            cells.add(
                    outcome.isMeasured()
                            ? number(outcome.figure())
                            : outcome.isFailure() ? "**failed**" : outcome.note());
            if ((outcome.isMeasured() || outcome.isFailure()) && !outcome.note().isEmpty()) {
                notes.add(provider.title() + ": " + outcome.note().replaceAll("[|<*`\\[]", "\\\\$0"));
            }
        }
        cells.add(line.hasRatio() ? number(line.ratio()) + "×" : "");
        cells.add(notes.toString());
        cells(cells);
    }

    /** Prints the geometric mean of the ratios but {@code lookup}'s, which would swamp it. */
    void mean(List<Line> lines) throws IOException {
        List<Line> counted =
                lines.stream().filter(line -> line.row() != Row.LOOKUP).toList();
        double[] logs = counted.stream()
                .filter(Line::hasRatio)
                .mapToDouble(line -> Math.log(line.ratio()))
                .toArray();
        if (logs.length > 1) {
            List<String> cells = new ArrayList<>(List.of("**geometric mean**"));
            options.providers.forEach(provider -> cells.add(""));
            cells.add("**" + number(Math.exp(Arrays.stream(logs).sum() / logs.length)) + "×**");
            cells.add(logs.length + (logs.length < counted.size() ? " of " + counted.size() : "") + " rows"
                    + (counted.size() < lines.size() ? ", without `lookup`" : ""));
            cells(cells);
        }
    }

    void findings(List<String> findings) throws IOException {
        if (!findings.isEmpty()) {
            print("\n### Waybill against itself and the disk\n");
            print("- " + String.join("\n- ", findings));
        }
    }

    private void table(String title, List<String> columns) throws IOException {
        print("\n### " + title + "\n");
        cells(columns);
        cells(columns.stream()
                .map(column -> Set.of("Row", "Limit", "Notes").contains(column) ? "---" : "---:")
                .toList());
    }

    private void cells(List<String> cells) throws IOException {
        print("| " + String.join(" | ", cells) + " |");
    }

    private void print(String text) throws IOException {
        terminal.println(text);
        Files.writeString(file, text + "\n", StandardOpenOption.APPEND);
    }
}
