package io.waybill.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.cluster.LocalGroup;
import io.waybill.manager.QueueManager;
import io.waybill.settings.WaybillUrl;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StoreCommandsTest extends CommandLineFixture {
    private String path(String name) {
        return directory.resolve(name).toString();
    }

    private void backUpAndRestore() {
        output("send", "orders", "two crates of tea");
        output("send", "orders", "one sack of rice");
        assertThat(output("backup", path("monday"))).contains("bytes to");
        assertThat(output("restore", path("monday"), "--data", path("data"))).startsWith("Restored");
    }

    private String receiveAll(String data) {
        return output("receive", "orders", "--all", "--url", "waybill:file:" + path(data));
    }

    @Test
    void aBackupOfAServerRestoresHereAndNothingIsOverwritten() {
        backUpAndRestore();
        assertThat(directory.toFile().list()).containsOnly("monday", "data");
        assertThat(run("backup", path("monday")).expect(Exit.USAGE).err()).contains("exists already");
        assertThat(run("backup", path("nowhere/monday")).expect(Exit.USAGE).err())
                .contains("no directory");
        assertThat(run("restore", path("monday"), "--data", path("data"))
                        .expect(Exit.STORE)
                        .err())
                .contains("holds a store already");
        assertThat(receiveAll("data")).isEqualTo("two crates of tea\none sack of rice\n");
    }

    @Test
    void aBackupGoesThroughPipesAndOneThatIsCutShortIsRefused() {
        output("send", "orders", "tea");
        ByteArrayOutputStream pipe = new ByteArrayOutputStream();
        run(pipe, "backup", "-").expect(Exit.DONE);
        input = Arrays.copyOf(pipe.toByteArray(), pipe.size() - 1);
        assertThat(run("restore", "-", "--data", path("data"))
                        .expect(Exit.STORE)
                        .err())
                .contains("cut short");
        input = pipe.toByteArray();
        output("restore", "-", "--data", path("data"));
        assertThat(receiveAll("data")).isEqualTo("tea\n");
    }

    @Test
    void checkSaysWhatIsWholeAndSalvageCopiesIt() throws IOException {
        backUpAndRestore();
        assertThat(output("store", "check", "--data", path("data"))).endsWith("The store is whole, with 2 messages.\n");
        Path h2 = directory.resolve("data/waybill.mv.db");
        replaceIn(h2, "of tea", "of ten");

        assertThat(run("store", "check", "--data", path("data"))
                        .expect(Exit.STORE)
                        .out())
                .contains("Damage: " + h2, "at position", "can copy out 1 message.")
                .containsPattern("orders +1 +1");
        assertThat(run("store", "salvage", "--data", path("data"), "--to", path("copy"), "--json")
                        .expect(Exit.DONE)
                        .json()
                        .get(0))
                .containsEntry("whole", 1)
                .containsEntry("lost", 1);
        assertThat(receiveAll("copy")).isEqualTo("one sack of rice\n");
    }

    /** Returns the directory of a stopped node whose H2 file has two messages, and whose log has a third. */
    private Path stoppedNode() {
        backUpAndRestore();
        try (LocalGroup group = new LocalGroup(directory, "data").start()) {
            output("send", "orders", "a bale of silk", "--url", group.url());
            assertThat(run("store", "check", "--data", path("data"))
                            .expect(Exit.STORE)
                            .err())
                    .contains("is locked by");
            return group.directory("data");
        }
    }

    private static void replaceIn(Path file, String text, String replacement) throws IOException {
        Files.writeString(
                file,
                Files.readString(file, StandardCharsets.ISO_8859_1).replace(text, replacement),
                StandardCharsets.ISO_8859_1);
    }

    @Test
    void aNodeIsCheckedAndSalvagedWithWhatOnlyItsLogHas() throws IOException {
        Path node = stoppedNode();
        assertThat(output("store", "check", "--data", path("data")))
                .contains("one node of a group")
                .endsWith("The store is whole, with 3 messages.\n");

        replaceIn(node.resolve("waybill.mv.db"), "of tea", "of ten");
        assertThat(run("store", "check", "--data", path("data"))
                        .expect(Exit.STORE)
                        .out())
                .contains("waybill.mv.db is damaged")
                .containsPattern("orders +2 +1");
        output("store", "salvage", "--data", path("data"), "--to", path("copy"));
        assertThat(receiveAll("copy")).isEqualTo("one sack of rice\na bale of silk\n");
    }

    @Test
    void checkFindsDamageInTheLogOfANode() throws IOException {
        try (Stream<Path> files = Files.walk(stoppedNode().resolve("waybill-log"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                replaceIn(file, "of silk", "of milk");
            }
        }
        assertThat(run("store", "check", "--data", path("data"))
                        .expect(Exit.STORE)
                        .out())
                .contains("its log has a bad entry at position");
    }

    @Test
    void aDirectoryThatIsMissingEmptyOrInUseIsNamed() {
        assertThat(run("store", "check", "--data", path("none"))
                        .expect(Exit.USAGE)
                        .err())
                .contains("no directory");
        assertThat(run("store", "check", "--data", path("")).expect(Exit.STORE).err())
                .contains("no store in");
        assertThat(directory).isEmptyDirectory();
        try (QueueManager running = QueueManager.open(WaybillUrl.parse("waybill:file:" + path("data")))) {
            assertThat(run("store", "check", "--data", path("data"))
                            .expect(Exit.STORE)
                            .err())
                    .contains("is locked by");
        }
        run("store", "salvage", "--data", path("data"), "--to", path("data/.")).expect(Exit.USAGE);
    }
}
