package io.waybill.containers;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Runs other programs with one environment, and appends what they print to one log. */
final class Programs {
    private static final int PATIENCE_MINUTES = 5;

    final Map<String, String> environment = new HashMap<>();
    private final Path directory;
    private final Path log;

    Programs(Path directory, Path log) {
        this.directory = directory;
        this.log = log;
        environment.put("JAVA_HOME", System.getProperty("java.home"));
    }

    static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    static ConditionFactory await() {
        return Awaitility.await()
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(100))
                .atMost(Duration.ofMinutes(3));
    }

    Process start(Object... command) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                        Stream.of(command).map(String::valueOf).toList())
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
        builder.environment().putAll(environment);
        return builder.start();
    }

    void run(Object... command) throws IOException, InterruptedException {
        Process process = start(command);
        process.getOutputStream().close();
        if (!process.waitFor(PATIENCE_MINUTES, TimeUnit.MINUTES) || process.exitValue() != 0) {
            kill(process);
            throw new IOException(Arrays.toString(command) + " failed. See " + log);
        }
    }

    /** Sends SIGKILL to the process and its descendants, and waits until none of them runs. */
    static void kill(Process process) {
        List<ProcessHandle> family = Stream.concat(Stream.of(process.toHandle()), process.descendants())
                .toList();
        family.forEach(ProcessHandle::destroyForcibly);
        // An orphan that nobody reaps counts as alive, but has no command.
        await().until(() -> family.stream()
                .noneMatch(member -> member.isAlive() && member.info().command().isPresent()));
    }
}
