package io.waybill.narayana;

import static io.waybill.narayana.Application.Step.HALT_AFTER_THE_DECISION;
import static io.waybill.narayana.Application.Step.HALT_AFTER_THE_LAST_COMMIT;
import static io.waybill.narayana.Application.Step.HALT_BEFORE_THE_DECISION;
import static io.waybill.narayana.Application.Step.IDLE;
import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.xa.Rig;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Applications that halt in the middle of a commit, and on restart do nothing but create the factory. */
class RecoveryTest {
    private static final String[] QUICK_SCANS = {
        "-DRecoveryEnvironmentBean.recoveryBackoffPeriod=1", "-DJTAEnvironmentBean.orphanSafetyInterval=1"
    };

    private final List<Process> started = new ArrayList<>();

    @TempDir
    Path directory;

    @AfterEach
    void stopApplications() throws InterruptedException {
        for (Process application : started) {
            application.destroyForcibly().waitFor();
        }
    }

    @Test
    void anEmbeddedApplicationHaltedAfterTheDecisionCommitsByItselfWithNarayanasOwnTimings() throws Exception {
        Path data = directory.resolve("data");
        String url;
        try (Rig rig = new Rig(Rig.Transport.EMBEDDED, data)) {
            rig.send("in", "request");
            url = rig.url();
        }
        halt("app", url, HALT_AFTER_THE_DECISION);
        assertThat(logRecords("app")).hasSize(1);
        try (Rig rig = new Rig(Rig.Transport.EMBEDDED, data)) {
            assertThat(rig.drain("in")).isEmpty();
            assertThat(rig.drain("out")).isEmpty();
        }

        Process restarted = start("app", url, IDLE);
        await().until(() -> logRecords("app").isEmpty());
        restarted.getOutputStream().close();
        assertThat(restarted.waitFor())
                .as("no thread of recovery keeps the JVM alive")
                .isZero();

        try (Rig rig = new Rig(Rig.Transport.EMBEDDED, data)) {
            assertThat(rig.drain("out")).containsExactly("request");
            assertThat(rig.depth("in")).isZero();
        }
    }

    @Test
    void aRemoteApplicationHaltedAfterTheDecisionCommitsByItselfAlthoughTheServerCrashedToo() throws Exception {
        try (Rig rig = server()) {
            halt("app", rig.url(), HALT_AFTER_THE_DECISION);
            rig.crashAndRestart();
            assertThat(rig.drain("in")).isEmpty();
            assertThat(rig.drain("out")).isEmpty();

            start("app", rig.url(), IDLE, QUICK_SCANS);

            await().until(() -> logRecords("app").isEmpty());
            assertThat(rig.drain("out")).containsExactly("request");
            assertThat(rig.depth("in")).isZero();
        }
    }

    @Test
    void aHaltAfterTheLastCommitLeavesOneMessageAndALogRecordThatHoldsNoPasswordAndClears() throws Exception {
        try (Rig rig = server()) {
            halt("app", rig.url("password=swordfish"), HALT_AFTER_THE_LAST_COMMIT);
            assertThat(rig.depth("out")).isOne();
            assertThat(Files.readString(logRecords("app").get(0), StandardCharsets.ISO_8859_1))
                    .contains("waybill://127.0.0.1")
                    .doesNotContain("swordfish");

            start("app", rig.url(), IDLE, QUICK_SCANS);

            await().until(() -> logRecords("app").isEmpty());
            assertThat(rig.drain("out")).containsExactly("request");
        }
    }

    @Test
    void aHaltBeforeTheDecisionIsRolledBackByItsOwnApplicationAndAnothersBranchIsLeftAlone() throws Exception {
        try (Rig rig = server()) {
            rig.send("in", "another's request");
            halt("app", rig.url(), HALT_BEFORE_THE_DECISION);
            halt("another", rig.url(), HALT_AFTER_THE_DECISION);

            start("app", rig.url(), IDLE, QUICK_SCANS);
            assertThat(await().until(() -> rig.drain("in"), freed -> !freed.isEmpty()))
                    .containsExactly("request");
            start("another", rig.url(), IDLE, QUICK_SCANS);

            await().until(() -> logRecords("another").isEmpty());
            assertThat(rig.drain("out")).containsExactly("another's request");
        }
    }

    @Test
    void aUserWhoCannotSeeABranchDoesNotMakeRecoveryForgetItsDecision() throws Exception {
        Path data = directory.resolve("data");
        String url;
        try (Rig rig = new Rig(Rig.Transport.EMBEDDED, data)) {
            rig.send("in", "request");
            url = rig.url(
                    "role.clerk.send=*&role.clerk.receive=*&role.clerk.create=*&password=p",
                    "user.ann.password=p&user.ann.roles=clerk&user.bob.password=p&user.bob.roles=clerk",
                    "user=");
        }
        halt("app", url + "ann", HALT_AFTER_THE_DECISION);

        Process asBob = start("app", url + "bob", IDLE, QUICK_SCANS);
        // Narayana logs this when it finds no resource for a branch, and so once for each of the two.
        await().until(() -> Files.readString(directory.resolve("app/errors")).split("ARJUNA016038").length > 2);
        asBob.getOutputStream().close();
        asBob.waitFor();
        start("app", url + "ann", IDLE, QUICK_SCANS);
        await().until(() -> logRecords("app").isEmpty());
        stopApplications();

        try (Rig rig = new Rig(Rig.Transport.EMBEDDED, data)) {
            assertThat(rig.drain("out")).containsExactly("request");
        }
    }

    @Test
    void aSecondProcessIsRefusedTheSameTransactionLog() throws Exception {
        assertThat(nodeOf(start("app", "waybill:mem:first", IDLE))).startsWith("waybill-");

        assertThat(start("app", "waybill:mem:second", IDLE).waitFor()).isOne();
        assertThat(directory.resolve("app/errors")).content().contains("another process", "objectStoreDir");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aChosenNodeIdentifierIsKeptAndNothingListensOnASocket() throws Exception {
        Process application = start("app", "waybill:mem:quiet", IDLE, "-DCoreEnvironmentBean.nodeIdentifier=till-7");
        assertThat(nodeOf(application)).isEqualTo("till-7");

        Path process = Path.of("/proc", String.valueOf(application.pid()));
        String listening = Files.readString(process.resolve("net/tcp")) + tcp6(process);
        try (Stream<Path> descriptors = Files.list(process.resolve("fd"))) {
            assertThat(descriptors.map(RecoveryTest::socketNumber).filter(Objects::nonNull))
                    .noneMatch(socket -> listening.contains(" " + socket + " "));
        }
    }

    private static String tcp6(Path process) throws IOException {
        Path table = process.resolve("net/tcp6");
        return Files.exists(table) ? Files.readString(table) : "";
    }

    private static String socketNumber(Path descriptor) {
        try {
            String target = Files.readSymbolicLink(descriptor).toString();
            return target.startsWith("socket:") ? target.replaceAll("\\D", "") : null;
        } catch (IOException closedSince) {
            return null;
        }
    }

    private Rig server() {
        Rig rig = new Rig(Rig.Transport.TCP, directory.resolve("data"));
        rig.send("in", "request");
        return rig;
    }

    private void halt(String home, String url, Application.Step step) throws Exception {
        assertThat(start(home, url, step).waitFor())
                .as(Files.readString(directory.resolve(home).resolve("errors")))
                .isEqualTo(Application.HALTED);
    }

    /** Starts an application in the directory {@code home}, where Narayana keeps its log unless told otherwise. */
    private Process start(String home, String url, Application.Step step, String... options) throws IOException {
        Path workingDirectory = Files.createDirectories(directory.resolve(home));
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-XX:TieredStopAtLevel=1", "-cp", System.getProperty("java.class.path")));
        command.addAll(List.of(options));
        command.addAll(List.of(Application.class.getName(), url, step.name()));
        Process application = new ProcessBuilder(command)
                .directory(workingDirectory.toFile())
                .redirectError(workingDirectory.resolve("errors").toFile())
                .start();
        started.add(application);
        return application;
    }

    private static String nodeOf(Process application) throws IOException {
        return application.inputReader().readLine();
    }

    private List<Path> logRecords(String home) throws IOException {
        Path records = directory
                .resolve(home)
                .resolve(
                        "PutObjectStoreDirHere/ShadowNoFileLockStore/defaultStore/StateManager/BasicAction/TwoPhaseCoordinator/AtomicAction");
        try (Stream<Path> files = Files.list(records)) {
            return files.toList();
        }
    }

    private static ConditionFactory await() {
        return Awaitility.await().atMost(Duration.ofSeconds(60));
    }
}
