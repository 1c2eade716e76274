package io.waybill.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.waybill.benchmarks.workload.Outcome;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** A running {@link Child}. What it prints, besides its reports, goes to a log. */
final class Jvm {
    private static final String ENDED = "#ended";
    private static final int DUMP_SECONDS = 5;
    private static final int EXIT_SECONDS = 20;

    private final Process process;
    private final Path log;
    private final BlockingQueue<String> reports = new LinkedBlockingQueue<>();

    Jvm(List<String> command, Path workingDirectory, Path log) throws IOException {
        this.log = log;
        Files.deleteIfExists(log);
        process = new ProcessBuilder(command)
                .directory(workingDirectory.toFile())
                .redirectErrorStream(true)
                .start();
        Thread reader = new Thread(this::read, "output of " + process.pid());
        reader.setDaemon(true);
        reader.start();
    }

    /** Returns the path of a program of the running JDK. */
    static String tool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    long pid() {
        return process.pid();
    }

    boolean isAlive() {
        return process.isAlive();
    }

    /** Returns the JVM's outcome, which is a failure if it ends or stays silent for {@code silenceMs}. */
    Outcome outcome(long silenceMs) throws InterruptedException {
        String report;
        do {
            report = reports.poll(silenceMs, TimeUnit.MILLISECONDS);
        } while (Child.PULSE.equals(report));
        if (report == null) {
            return Outcome.failure("hung: no progress in " + silenceMs + " ms");
        }
        if (report.equals(ENDED)) {
            process.waitFor(EXIT_SECONDS, TimeUnit.SECONDS);
            return Outcome.failure("its JVM ended" + (isAlive() ? "" : " with status " + process.exitValue()));
        }
        String[] parts = report.split(" ", 3);
        return new Outcome(Double.parseDouble(parts[1]), parts[2]);
    }

    /** Adds the stack of every thread to the log. */
    void dumpThreads() throws IOException, InterruptedException {
        if (isAlive()) {
            Process jcmd = new ProcessBuilder(tool("jcmd"), Long.toString(pid()), "Thread.print")
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
                    .start();
            jcmd.waitFor(DUMP_SECONDS, TimeUnit.SECONDS);
            jcmd.destroyForcibly();
        }
    }

    /** Lets the JVM run its shutdown hooks. */
    void stop() throws IOException, InterruptedException {
        process.getOutputStream().close();
        process.waitFor(EXIT_SECONDS, TimeUnit.SECONDS);
    }

    void kill() {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.toHandle().destroyForcibly();
        process.onExit().join();
    }

    private void read() {
        try (BufferedReader output = process.inputReader(UTF_8)) {
            for (String line = output.readLine(); line != null; line = output.readLine()) {
                if (line.equals(Child.PULSE) || line.startsWith(Child.OUTCOME)) {
                    reports.add(line);
                } else {
                    Files.writeString(log, line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
                }
            }
        } catch (IOException thrown) {
            throw new UncheckedIOException(thrown);
        } finally {
            reports.add(ENDED);
        }
    }
}
