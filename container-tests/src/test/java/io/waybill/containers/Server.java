package io.waybill.containers;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** An application server, unpacked for one run and listening on loopback alone. Its output is in target/NAME.log. */
abstract class Server implements AutoCloseable {
    /** The tests are short, and start each server several times. */
    static final String QUICK_START = "-XX:TieredStopAtLevel=1";

    final Path home;
    final Path log;
    final Programs programs;
    final int httpPort = Programs.freePort();
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private volatile Process process;

    Server(String name) throws IOException {
        home = Archives.unpack(name);
        log = Archives.WORK.resolve(name + ".log");
        Files.deleteIfExists(log);
        programs = new Programs(Archives.GIVEN, log);
    }

    /** Applies the documented set-up and the probe's, deploys the adapter and both applications, and starts. */
    abstract void install() throws Exception;

    abstract Object[] command();

    abstract void undeployApplications() throws Exception;

    abstract void undeployAdapter() throws Exception;

    final void start() throws IOException {
        process = programs.start(command());
    }

    boolean hasFailed() throws IOException {
        return !process.isAlive();
    }

    final void awaitAnswer(String path, String answer) {
        Programs.await()
                .failFast("The server or a deployment has failed. See " + log, this::hasFailed)
                .ignoreExceptionsInstanceOf(IOException.class)
                .until(() -> post(path), body -> body.contains(answer));
    }

    final String post(String path) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + httpPort + path))
                .timeout(Duration.ofMinutes(3))
                .POST(HttpRequest.BodyPublishers.noBody())
                .build();
        return http.send(request, HttpResponse.BodyHandlers.ofString()).body();
    }

    final List<String> threadNames() throws IOException {
        ProcessHandle jvm = Stream.concat(Stream.of(process.toHandle()), process.descendants())
                .filter(member -> member.info().command().orElse("").endsWith("java"))
                .filter(member -> member.children().findAny().isEmpty())
                .findFirst()
                .orElseThrow();
        Process dump = new ProcessBuilder(
                        System.getProperty("java.home") + "/bin/jcmd", String.valueOf(jvm.pid()), "Thread.print")
                .start();
        List<String> names = dump.inputReader()
                .lines()
                .filter(line -> line.startsWith("\""))
                .map(line -> line.substring(1, line.indexOf('"', 1)))
                .toList();
        assertThat(names).as("the server's threads").isNotEmpty();
        return names;
    }

    final void kill() {
        if (process != null) {
            Programs.kill(process);
        }
    }

    @Override
    public final void close() {
        kill();
    }
}
