package io.waybill.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.waybill.benchmarks.workload.Row;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The benchmark program. */
@Command(
        name = "java -jar benchmarks.jar",
        sortOptions = false,
        abbreviateSynopsis = true,
        usageHelpWidth = 100,
        description = "Times Waybill beside Artemis and ActiveMQ Classic. Prints Markdown, and each trial on standard"
                + " error. Exits with 1 if a trial failed.")
public final class Benchmarks implements Callable<Integer> {
    private static final long LIMIT_MS = 600;

    private final PrintWriter out;
    private final PrintWriter progress;
    private final List<Line> lines = new ArrayList<>();

    @Mixin
    final Options options = new Options();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Prints this help.")
    boolean help;

    private Benchmarks(PrintWriter out, PrintWriter progress) {
        this.out = out;
        this.progress = progress;
    }

    public static void main(String[] arguments) {
        System.exit(run(new PrintWriter(System.out, true, UTF_8), new PrintWriter(System.err, true, UTF_8), arguments));
    }

    static int run(PrintWriter out, PrintWriter progress, String... arguments) {
        return new CommandLine(new Benchmarks(out, progress))
                .setOut(out)
                .setErr(progress)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments);
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        try {
            options.check();
        } catch (IllegalArgumentException bad) {
            progress.println(bad.getMessage());
            return CommandLine.ExitCode.USAGE;
        }
        try (Launcher launcher = new Launcher(options)) {
            Markdown report = new Markdown(options, out);
            Limits limits = Limits.measure(
                    launcher.scratch(), Math.min(LIMIT_MS, options.effort().measureMs()));
            report.conditions(limits);
            Results results = new Results(options, launcher, progress);
            for (Row.Group group : Row.Group.values()) {
                for (Transport transport : options.transports) {
                    table(group, transport, results, report);
                }
            }
            report.findings(Findings.of(results, limits));
            progress.println("    The report and the JVMs' logs are in " + options.output());
            return results.anyFailed() ? 1 : 0;
        }
    }

    private void table(Row.Group group, Transport transport, Results results, Markdown report)
            throws IOException, InterruptedException {
        List<Line> table = new ArrayList<>();
        for (Row row : options.rows()) {
            if (row.group() == group
                    && options.providers.stream().anyMatch(provider -> new Cell(row, transport, provider).applies())) {
                if (table.isEmpty()) {
                    report.heading(group, transport);
                }
                Line line = results.line(row, transport);
                report.line(line);
                table.add(line);
                lines.add(line);
                Chart.write(lines, options.output().resolve("chart.svg"));
            }
        }
        if (group == Row.Group.MAIN) {
            report.mean(table);
        }
    }
}
