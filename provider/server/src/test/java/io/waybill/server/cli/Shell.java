package io.waybill.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.jr.ob.JSON;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs bash in a directory of the test's own, with {@code waybill} standing for the built jar. */
final class Shell implements AutoCloseable {
    static final String JAR = Path.of("target", "waybill.jar").toAbsolutePath().toString();

    private final Path directory;
    private final Map<String, String> environment = new HashMap<>();
    private final List<Process> started = new ArrayList<>();

    /** A command that may still be running. */
    record Job(Process process, Path out, Path err) {
        Outcome finish() throws IOException, InterruptedException {
            return new Outcome(process.waitFor(), Files.readString(out), Files.readString(err));
        }

        void awaitOutput(String text) {
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> !process.isAlive() || Files.readString(out).contains(text));
            assertThat(out).content(UTF_8).as(() -> contentOf(err.toFile())).contains(text);
        }

        void type(String line) throws IOException {
            process.getOutputStream().write((line + "\n").getBytes(UTF_8));
            process.getOutputStream().flush();
        }
    }

    Shell(Path directory) throws IOException {
        this.directory = directory;
        Path java = Path.of(System.getProperty("java.home"), "bin");
        Path launcher = Files.createDirectory(directory.resolve("bin")).resolve("waybill");
        Files.writeString(launcher, "#!/bin/sh\nexec java -XX:TieredStopAtLevel=1 -jar '" + JAR + "' \"$@\"\n");
        assertThat(launcher.toFile().setExecutable(true)).isTrue();
        environment.put("PATH", launcher.getParent() + ":" + java + ":" + System.getenv("PATH"));
        environment.put("LC_ALL", "C.UTF-8");
    }

    Job start(String script) throws IOException {
        Path out = directory.resolve(started.size() + ".out");
        Path err = directory.resolve(started.size() + ".err");
        ProcessBuilder builder = new ProcessBuilder("bash", "-ec", script)
                .directory(directory.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("WAYBILL_"));
        builder.environment().putAll(environment);
        Process process = builder.start();
        started.add(process);
        return new Job(process, out, err);
    }

    Outcome run(String script) throws IOException, InterruptedException {
        return start(script).finish();
    }

    /** Starts a command on a pseudo-terminal, whose screen becomes the job's output. */
    Job startOnTerminal(String command) throws IOException {
        return start("exec script --quiet --return --flush --command '" + command + "' /dev/null");
    }

    /** Starts a server on a free port of loopback, after {@code preparation}. Later commands use it. */
    Job serve(String preparation) throws IOException {
        Job server = start(preparation + "\nexec waybill serve --data data --port 0 --json");
        server.awaitOutput("\n");
        environment.put("WAYBILL_URL", (String)
                JSON.std.mapFrom(Files.readString(server.out())).get("url"));
        return server;
    }

    @Override
    public void close() {
        for (Process process : started) {
            if (process.isAlive()) {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.destroyForcibly().onExit().join();
            }
        }
    }
}
