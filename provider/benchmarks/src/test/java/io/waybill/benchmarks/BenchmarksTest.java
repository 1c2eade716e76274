package io.waybill.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class BenchmarksTest {
    private final StringWriter out = new StringWriter();
    private final StringWriter progress = new StringWriter();

    @TempDir
    Path directory;

    @AfterEach
    void noProcessOrDataIsLeftBehind() {
        assertThat(ProcessHandle.current().descendants()).isEmpty();
        assertThat(directory.toFile().list()).noneMatch(name -> name.startsWith("data"));
    }

    @Test
    void timesWaybillEmbeddedAndOverTcp() {
        assertThat(run("tx-100", "first", "deep-500k")).as(progress::toString).isZero();

        assertThat(directory.resolve("results.md"))
                .hasContent(out.toString())
                .content()
                .containsPattern("(?s)fdatasync.*embedded.*`tx-100` \\| [1-9].*`first`.*over TCP.*`tx-100` \\| [1-9]")
                .containsPattern("`deep-500k`.*first message [0-9.]+ s after launch");
    }

    @Test
    void aJvmThatDiesFailsItsRowAndTheRun() {
        assertThat(run("rpc", "--heap", "1k")).isEqualTo(1);

        assertThat(out.toString()).containsPattern("`rpc` \\| \\*\\*failed\\*\\* .*JVM ended");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aSilentProcessHasHung() throws Exception {
        Jvm silent = new Jvm(List.of("sleep", "60"), directory, directory.resolve("log"));
        try {
            assertThat(silent.outcome(50).note()).startsWith("failed: hung");
        } finally {
            silent.kill();
        }
    }

    @Test
    void anUnknownRowIsNamedBesideTheRealOnes() {
        assertThat(run("durable1")).isEqualTo(2);

        assertThat(progress.toString()).contains("'durable1'", "durable-1");
    }

    private int run(String... chosen) {
        List<String> arguments = new ArrayList<>(List.of(chosen));
        arguments.addAll(List.of("-p", "waybill", "-w", "0", "-m", "0.1", "-r", "1", "--scale", "0.005"));
        arguments.addAll(List.of("-o", directory.toString(), "--waybill", System.getProperty("java.class.path")));
        return Benchmarks.run(new PrintWriter(out), new PrintWriter(progress), arguments.toArray(String[]::new));
    }
}
