package io.waybill.compatibility;

import static io.waybill.compatibility.HaltingApplication.Step.HALT_AFTER_THE_DECISION;
import static io.waybill.compatibility.HaltingApplication.Step.HALT_AFTER_THE_LAST_COMMIT;
import static io.waybill.compatibility.HaltingApplication.Step.IDLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Applications with the example's own properties, which halt in a commit, and on restart send nothing. */
class RecoveryIT extends Site {
    private static final Path DOCUMENTED =
            Path.of("../../examples/spring-boot/src/main/resources/application.properties");

    @Test
    void aHaltAfterTheDecisionHoldsTheWorkAcrossAServerRestartAndThenCommitsUnaided() throws Exception {
        send("in", 1);
        halt(Transport.NETWORK, HALT_AFTER_THE_DECISION);
        for (int restarts = 0; restarts < 2; restarts++) {
            assertThat(drain("in")).isEmpty();
            assertThat(drain("out")).isEmpty();
            restartServer();
        }

        recover(Transport.NETWORK);

        assertMovedOnce();
    }

    @Test
    void aHaltAfterTheLastCommitOfAnEmbeddedQueueManagerLeavesOneMessageAndARecordThatClears() throws Exception {
        send("in", 1);
        crashServer();
        halt(Transport.EMBEDDED, HALT_AFTER_THE_LAST_COMMIT);

        recover(Transport.EMBEDDED);

        startServer();
        assertMovedOnce();
    }

    private void assertMovedOnce() throws Exception {
        assertThat(bodies("out")).containsExactly("0");
        assertThat(depth("in")).isZero();
        assertThat(output()).contains("rows [0]");
    }

    private void halt(Transport transport, HaltingApplication.Step step) throws Exception {
        assertThat(start(transport, step).waitFor()).as(this::output).isEqualTo(HaltingApplication.HALTED);
        assertThat(logRecords()).hasSize(1);
    }

    private void recover(Transport transport) throws Exception {
        Process application = start(transport, IDLE);
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(logRecords()).as(this::output).isEmpty());
        application.getOutputStream().close();
        assertThat(application.waitFor()).as(this::output).isZero();
    }

    private Process start(Transport transport, HaltingApplication.Step step) throws IOException {
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(entry -> Path.of(entry).toAbsolutePath().toString())
                .collect(Collectors.joining(File.pathSeparator));
        Process application = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-cp",
                        classPath,
                        HaltingApplication.class.getName(),
                        step.name(),
                        "--spring.config.location="
                                + DOCUMENTED.toAbsolutePath().normalize().toUri(),
                        "--spring.main.banner-mode=off",
                        "--logging.level.root=warn",
                        "--" + at(transport),
                        "--narayana.recovery-backoff-period=1")
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(directory.resolve("output").toFile())
                .start();
        own(() -> application.destroyForcibly().waitFor());
        return application;
    }

    private String output() {
        try {
            return Files.readString(directory.resolve("output"));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private List<String> logRecords() {
        File records = directory
                .resolve("data/narayana/ShadowNoFileLockStore/defaultStore")
                .resolve("StateManager/BasicAction/TwoPhaseCoordinator/AtomicAction")
                .toFile();
        return records.exists() ? List.of(records.list()) : List.of();
    }
}
