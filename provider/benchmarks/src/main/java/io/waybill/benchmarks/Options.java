package io.waybill.benchmarks;

import io.waybill.benchmarks.provider.Provider;
import io.waybill.benchmarks.workload.Effort;
import io.waybill.benchmarks.workload.Row;
import java.io.File;
import java.net.URI;
import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line. */
final class Options {
    private static final String ARTEMIS_LIBRARIES = "../artemis/target/lib";

    @Parameters(
            paramLabel = "ROW",
            split = ",",
            description = "Rows, or the groups main, breadth, latency and scale, or all. Default: main.")
    List<String> rowNames = new ArrayList<>();

    @Option(
            names = {"-t", "--transports"},
            split = ",",
            paramLabel = "NAME",
            description = "embedded, tcp, replicated, forwarded. Default: the first two.")
    Set<Transport> transports = EnumSet.of(Transport.EMBEDDED, Transport.TCP);

    @Option(
            names = {"-p", "--providers"},
            split = ",",
            paramLabel = "NAME",
            description = "waybill, artemis, classic. Default: all.")
    Set<Provider> providers = EnumSet.allOf(Provider.class);

    @Option(names = "--quick", description = "Short for -w 1 -m 1 -r 1 --scale 0.1, unless those are given.")
    boolean quick;

    @Option(
            names = {"-w", "--warm-up"},
            paramLabel = "SECONDS",
            description = "Default: 25.")
    @Nullable
    Double warmUp;

    @Option(
            names = {"-W", "--warm-up-of"},
            split = ",",
            paramLabel = "NAME=SECONDS",
            description = "Another warm-up for one provider.")
    Map<Provider, Double> warmUps = new EnumMap<>(Provider.class);

    @Option(
            names = {"-m", "--measure"},
            paramLabel = "SECONDS",
            description = "Default: 5. The latency row takes 12 times as long, and idle 4 times.")
    @Nullable
    Double measure;

    @Option(
            names = {"-r", "--repeats"},
            paramLabel = "N",
            description = "Trials for each median. Default: 3.")
    @Nullable
    Integer repeats;

    @Option(
            names = "--scale",
            paramLabel = "FACTOR",
            description = "Multiplies every count of queued messages, queues, subscriptions and connections.")
    @Nullable
    Double scale;

    @Option(names = "--body", paramLabel = "BYTES", description = "Default: 1024.")
    int bodyBytes = 1024;

    @Option(
            names = "--window",
            paramLabel = "N",
            description = "How many messages producers may be ahead of consumers. Default: 10000.")
    int window = 10_000;

    @Option(
            names = "--rate",
            paramLabel = "N",
            description = "Messages a second in the latency row. Default: half the faster peer's durable-1.")
    double rate;

    @Option(
            names = "--patience",
            paramLabel = "SECONDS",
            description = "How long to wait for what should be prompt. A trial that is silent for twice as long has"
                    + " hung. Default: 20.")
    double patience = 20;

    @Option(names = "--heap", paramLabel = "SIZE", description = "Of every JVM, unless the row sets it. Default: 2g.")
    String heap = "2g";

    @Option(
            names = "-J",
            paramLabel = "OPTION",
            description = "An option for every client's and broker's JVM, in which {name} stands for the trial and the"
                    + " JVM. These run in the output directory.")
    List<String> jvmOptions = new ArrayList<>();

    @Option(
            names = "--waybill",
            paramLabel = "CLASSPATH",
            description = "Another build of Waybill to time, by absolute paths.")
    @Nullable
    String waybill;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "DIR",
            description = "For results.md, chart.svg and logs. Default: results, beside this jar.")
    Path output = program().resolveSibling("results");

    @Option(names = "--data", paramLabel = "DIR", description = "On the disk to time. Default: the output directory.")
    @Nullable
    Path data;

    /** Throws {@link IllegalArgumentException} for a value that is out of range. */
    void check() {
        Effort effort = effort();
        require(
                providers.stream().allMatch(provider -> effortOf(provider).warmUpMs() >= 0) && rate >= 0,
                "--warm-up and --rate must not be negative.");
        require(
                effort.measureMs() > 0 && effort.scale() > 0 && repeats() > 0 && bodyBytes > 0 && window > 0,
                "--measure, --scale, --repeats, --body and --window must be above zero.");
        require(patience >= 1, "--patience must be at least 1.");
        require(
                !rows().contains(Row.LATENCY) || rate > 0 || !providers.equals(Set.of(Provider.WAYBILL)),
                "The latency row needs a peer, to set its rate, or --rate.");
    }

    Set<Row> rows() {
        Set<Row> rows = EnumSet.noneOf(Row.class);
        for (String name : rowNames.isEmpty() ? List.of("main") : rowNames) {
            List<Row> named = Stream.of(Row.values())
                    .filter(row -> Stream.of("all", Cell.label(row), Cell.label(row.group()))
                            .anyMatch(name::equalsIgnoreCase))
                    .toList();
            require(
                    !named.isEmpty(),
                    "There is no row '" + name + "'. The rows are "
                            + Stream.of(Row.values()).map(Cell::label).collect(Collectors.joining(", ")) + ".");
            rows.addAll(named);
        }
        return rows;
    }

    Effort effort() {
        return effort(warmUp);
    }

    Effort effortOf(Provider provider) {
        return effort(warmUps.getOrDefault(provider, warmUp));
    }

    private Effort effort(@Nullable Double warmUpSeconds) {
        return new Effort(
                (long) (1e3 * Objects.requireNonNullElse(warmUpSeconds, quick ? 1.0 : 25.0)),
                (long) (1e3 * Objects.requireNonNullElse(measure, quick ? 1.0 : 5.0)),
                (long) (1e3 * patience),
                bodyBytes,
                window,
                Objects.requireNonNullElse(scale, quick ? 0.1 : 1.0));
    }

    int repeats() {
        return Objects.requireNonNullElse(repeats, quick ? 1 : 3);
    }

    Path output() {
        return output.toAbsolutePath();
    }

    Path logs() {
        return output().resolve("logs");
    }

    Path data() {
        return Objects.requireNonNullElse(data, output).toAbsolutePath();
    }

    /** Returns this program and the jars of one provider alone. */
    String classPath(Cell cell) {
        String provider = switch (cell.provider()) {
            case WAYBILL -> Objects.requireNonNullElse(waybill, jars("lib/waybill"));
            case ARTEMIS -> jars(ARTEMIS_LIBRARIES);
            case CLASSIC -> jars("lib/classic");
        };
        String framework = switch (cell.row()) {
            case NARAYANA -> File.pathSeparator + jars("lib/narayana");
            case SPRING, SPRING_JTA -> File.pathSeparator + jars("../spring/target/lib");
            default -> "";
        };
        boolean group = cell.provider() == Provider.WAYBILL && cell.transport() == Transport.REPLICATED;
        return program()
                + File.pathSeparator
                + provider
                + framework
                + (group ? File.pathSeparator + jars("lib/cluster") : "");
    }

    static Path artemisNativeLibraries() {
        return program().resolveSibling(ARTEMIS_LIBRARIES).resolve("linux-x86_64");
    }

    private static String jars(String folder) {
        return program().resolveSibling(folder) + File.separator + "*";
    }

    private static Path program() {
        URL location = Options.class.getProtectionDomain().getCodeSource().getLocation();
        return Path.of(URI.create(location.toString()));
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}
