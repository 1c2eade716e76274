package io.waybill.benchmarks;

import io.waybill.benchmarks.Assignment.Part;
import io.waybill.benchmarks.provider.Provider;
import io.waybill.benchmarks.provider.Setup;
import io.waybill.benchmarks.provider.Setup.Need;
import io.waybill.benchmarks.workload.Job;
import io.waybill.benchmarks.workload.Outcome;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Runs one trial at a time, in fresh JVMs on a fresh directory, and leaves neither behind, even when interrupted. */
final class Launcher implements AutoCloseable {
    private final Options options;
    private final Path scratch;
    private final Path directory;
    private final Path keyStore;
    private final List<Jvm> running = new ArrayList<>();
    private final Thread shutdownHook = new Thread(this::clearAway);
    private boolean closed;

    Launcher(Options options) throws IOException {
        this.options = options;
        Files.createDirectories(options.logs());
        scratch = Files.createTempDirectory(Files.createDirectories(options.data()), "data-");
        directory = scratch.resolve("trial");
        keyStore = scratch.resolve("broker.p12");
        Runtime.getRuntime().addShutdownHook(shutdownHook);
    }

    /** Returns a directory on the brokers' disk that is deleted at the end. */
    Path scratch() {
        return scratch;
    }

    /** Runs the cell's {@code repeat}th trial. */
    Outcome trial(Cell cell, int repeat, double input) throws IOException, InterruptedException {
        if (cell.need() == Need.TLS && !Files.exists(keyStore)) {
            createKeyStore();
        }
        Setup setup = new Setup(
                Files.createDirectory(directory).resolve("broker"),
                freePorts(2 * cell.brokers()),
                0,
                cell.need(),
                keyStore);
        try {
            Outcome outcome = perform(cell, repeat, setup, input);
            for (Jvm jvm : running()) {
                if (outcome.isFailure()) {
                    jvm.dumpThreads();
                }
                if (!options.jvmOptions.isEmpty()) {
                    jvm.stop();
                }
            }
            return outcome;
        } finally {
            killAndDelete(directory);
        }
    }

    private Outcome perform(Cell cell, int repeat, Setup setup, double input) throws IOException, InterruptedException {
        long silenceMs = 2 * options.effort().patienceMs();
        List<Jvm> brokers = new ArrayList<>();
        for (int member = 0; member < setup.members(); member++) {
            brokers.add(start(Part.BROKER, cell, repeat, setup.of(member), 0));
        }
        Outcome outcome = new Outcome(input, "");
        for (Jvm broker : brokers) {
            outcome = outcome.isMeasured() ? broker.outcome(silenceMs) : outcome;
        }
        double figure = input;
        if (outcome.isMeasured() && cell.row().prelude(options.effort()) != null) {
            Jvm prelude = start(Part.PRELUDE, cell, repeat, setup, input);
            outcome = prelude.outcome(silenceMs);
            figure = outcome.figure();
            if (outcome.isMeasured()) {
                prelude.kill();
            }
        }
        if (outcome.isMeasured()) {
            outcome = start(Part.CLIENT, cell, repeat, setup, figure).outcome(silenceMs);
        }
        return brokers.stream().allMatch(Jvm::isAlive) ? outcome : Outcome.failure("the broker's JVM ended");
    }

    private synchronized Jvm start(Part part, Cell cell, int repeat, Setup setup, double input) throws IOException {
        if (closed) {
            throw new IOException("The program is stopping.");
        }
        String name =
                cell.name() + "-" + repeat + "-" + Cell.label(part) + (setup.member() == 0 ? "" : "-" + setup.member());
        boolean holdsBroker = part == Part.BROKER || setup.isEmbedded();
        List<String> command = new ArrayList<>();
        command.add(Jvm.tool("java"));
        command.add("-Xmx" + (holdsBroker ? cell.brokerHeap(options.heap) : options.heap));
        command.add("-XX:+ExitOnOutOfMemoryError");
        if (cell.provider() == Provider.ARTEMIS) {
            command.add("-Djava.library.path=" + Options.artemisNativeLibraries());
        }
        options.jvmOptions.forEach(option -> command.add(option.replace("{name}", name)));
        command.addAll(List.of("-cp", options.classPath(cell), Child.class.getName()));
        long brokerPid = holdsBroker ? 0 : running.get(0).pid();
        Job job = new Job(
                cell.effort(options.effortOf(cell.provider())),
                directory,
                System.currentTimeMillis(),
                brokerPid,
                input);
        command.addAll(new Assignment(part, cell.row(), cell.provider(), setup, job).toArguments());
        Jvm jvm = new Jvm(command, options.output(), options.logs().resolve(name + ".log"));
        running.add(jvm);
        return jvm;
    }

    /** Returns the trial's JVMs, the broker last. */
    private synchronized List<Jvm> running() {
        List<Jvm> jvms = new ArrayList<>(running);
        Collections.reverse(jvms);
        return jvms;
    }

    private void createKeyStore() throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(Jvm.tool("keytool"), "-genkeypair", "-keyalg", "EC"));
        command.addAll(List.of("-dname", "CN=localhost", "-ext", "SAN=dns:localhost,ip:" + Setup.HOST));
        command.addAll(List.of("-keystore", keyStore.toString(), "-storepass", Setup.KEY_STORE_PASSWORD));
        Path log = options.logs().resolve("keytool.log");
        ProcessBuilder keytool = new ProcessBuilder(command).redirectErrorStream(true);
        if (keytool.redirectOutput(log.toFile()).start().waitFor() != 0) {
            throw new IOException("keytool made no certificate: see " + log);
        }
    }

    /** Each is held until all are found, so that they differ. */
    private static List<Integer> freePorts(int count) throws IOException {
        if (count == 0) {
            return new ArrayList<>();
        }
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            List<Integer> ports = freePorts(count - 1);
            ports.add(socket.getLocalPort());
            return ports;
        }
    }

    private synchronized void killAndDelete(Path tree) {
        running().forEach(Jvm::kill);
        running.clear();
        if (Files.exists(tree)) {
            try (Stream<Path> files = Files.walk(tree)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            } catch (IOException thrown) {
                throw new UncheckedIOException(thrown);
            }
        }
    }

    private synchronized void clearAway() {
        closed = true;
        killAndDelete(scratch);
    }

    @Override
    public void close() {
        clearAway();
        Runtime.getRuntime().removeShutdownHook(shutdownHook);
    }
}
