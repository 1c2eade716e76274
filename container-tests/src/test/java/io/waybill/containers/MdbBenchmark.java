package io.waybill.containers;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Times the same two beans in WildFly, on its own Artemis and on an embedded Waybill, and prints a table. */
public final class MdbBenchmark {
    private static final List<String> ROWS = List.of("consume", "relay");
    private static final int TRIALS = 3;
    private static final int FIRST_BACKLOG = 300;
    private static final String JVM = "-Xms2g -Xmx2g";

    private final double warmUpSeconds;
    private final double trialSeconds;

    private MdbBenchmark(double warmUpSeconds, double trialSeconds) {
        this.warmUpSeconds = warmUpSeconds;
        this.trialSeconds = trialSeconds;
    }

    /** Takes the seconds of each row's warm-up and of each trial. */
    public static void main(String[] arguments) throws Exception {
        MdbBenchmark benchmark = new MdbBenchmark(Double.parseDouble(arguments[0]), Double.parseDouble(arguments[1]));
        Map<String, double[]> waybill = benchmark.onWaybill();
        Map<String, double[]> artemis = benchmark.onArtemis();
        System.out.println("Messages a second: the median of " + TRIALS + " trials, and their range.\n");
        System.out.println("| Row | Waybill | Artemis | Ratio |\n| --- | ---: | ---: | ---: |");
        for (String row : ROWS) {
            double ratio = waybill.get(row)[TRIALS / 2] / artemis.get(row)[TRIALS / 2];
            System.out.printf(
                    Locale.ROOT,
                    "| `mdb-%s` | %s | %s | %.2f |%n",
                    row,
                    cell(waybill.get(row)),
                    cell(artemis.get(row)),
                    ratio);
        }
    }

    private static String cell(double[] rates) {
        return String.format(Locale.ROOT, "%,.0f (%,.0f to %,.0f)", rates[TRIALS / 2], rates[0], rates[TRIALS - 1]);
    }

    private Map<String, double[]> onWaybill() throws Exception {
        try (WildFly server = new WildFly(JVM)) {
            server.programs.environment.putAll(Map.of(
                    "WAYBILL_URL", "waybill:file:" + server.home.resolve("standalone/data/waybill"),
                    "WAYBILL_USER", "bench",
                    "WILDFLY_NODE", "bench-1",
                    "WAYBILL_PASSWORD", "unused"));
            server.configure(Archives.SET_UP.resolve("wildfly.cli"));
            server.configure(Archives.CLASSES.resolve("benchmark-waybill.cli"));
            Archives.copy(Archives.GIVEN.resolve("waybill-ra.rar"), server.deployments);
            start(server, "Waybill");
            return measure(server);
        }
    }

    private Map<String, double[]> onArtemis() throws Exception {
        try (WildFly server = new WildFly(JVM)) {
            server.configure(Archives.CLASSES.resolve("benchmark-artemis.cli"));
            start(server, "ActiveMQ");
            if (!Files.readString(server.log).contains("Using AIO Journal")) {
                throw new IllegalStateException("Artemis fell back to its slower NIO journal. Install libaio.");
            }
            return measure(server);
        }
    }

    private static void start(WildFly server, String provider) throws IOException {
        Archives.copy(Archives.war("bench"), server.deployments);
        server.start();
        server.awaitAnswer("/bench/run", provider);
    }

    private Map<String, double[]> measure(WildFly server) throws IOException, InterruptedException {
        Map<String, double[]> rates = new HashMap<>();
        for (String row : ROWS) {
            double rate = run(server, row, FIRST_BACKLOG);
            long warmAtNs = System.nanoTime() + (long) (warmUpSeconds * 1e9);
            while (System.nanoTime() - warmAtNs < 0) {
                rate = run(server, row, rate * trialSeconds);
            }
            double[] trials = new double[TRIALS];
            for (int i = 0; i < TRIALS; i++) {
                rate = run(server, row, rate * trialSeconds);
                trials[i] = rate;
            }
            Arrays.sort(trials);
            rates.put(row, trials);
        }
        return rates;
    }

    private static double run(WildFly server, String row, double backlog) throws IOException, InterruptedException {
        int messages = Math.max(FIRST_BACKLOG, (int) backlog);
        String answer = server.post("/bench/run?row=" + row + "&messages=" + messages);
        if (!answer.matches("\\d+")) {
            throw new IllegalStateException("The row " + row + " failed. See " + server.log);
        }
        return messages * 1e9 / Long.parseLong(answer);
    }
}
