package io.waybill.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.waybill.durability.Tmpfs;
import io.waybill.store.h2.Replica;
import jakarta.jms.JMSRuntimeException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Gives each node a real file system of 96 MiB. It is skipped without the right to mount a tmpfs. */
class FullDisksTest extends GroupFixture {
    private static final List<String> MEGABYTE = texts(100, 10_000);

    private final List<Path> mounted = new ArrayList<>();

    private void startOnSmallDisks(String settings) throws Exception {
        for (String node : group.names()) {
            Path disk = Files.createDirectory(group.directory(node));
            assumeTrue(Tmpfs.mount(disk), "no right to mount");
            mounted.add(disk);
        }
        group.with("memoryLimit=64MiB&" + settings).start();
    }

    @AfterEach
    void unmount() throws InterruptedException {
        factory().close();
        group.stopAll().join();
        for (Path disk : mounted) {
            assertThat(Tmpfs.unmount(disk)).isTrue();
        }
    }

    /** Takes all but {@code bytes} of a node's disk, as another program might. */
    private void leaveFree(String node, int bytes) throws IOException {
        Path filler = group.directory(node).resolve("filler");
        Files.deleteIfExists(filler);
        long free = group.directory(node).toFile().getUsableSpace();
        try {
            Files.write(filler, new byte[(int) (free - bytes)]);
        } catch (IOException full) {
            assertThat(filler).exists();
        }
    }

    /** Returns false if the messages were refused for lack of room. */
    private boolean trySend(List<String> texts) {
        try {
            send(factory(), "orders", texts);
            return true;
        } catch (JMSRuntimeException refused) {
            assertThat(refused).hasMessageContaining("diskReserve");
            return false;
        }
    }

    @Test
    void aGroupFullOfMessagesRefusesMoreAndIsFreedByDraining() throws Exception {
        startOnSmallDisks(STEADY + "&diskReserve=64MiB");
        int sent = 0;
        while (trySend(MEGABYTE)) {
            sent += MEGABYTE.size();
        }
        assertThat(drain("orders")).isNotEmpty().hasSize(sent);
        LocalGroup.patiently().until(() -> trySend(List.of("there is room again")));
        group.check();
    }

    @Test
    void nodesStopOnDisksThatAnotherProgramFillsAndGoOnOnceThereIsRoom() throws Exception {
        startOnSmallDisks("electionTimeout=1s&diskReserve=8MiB");
        send("orders", "two crates of tea");
        factory().close();
        for (String node : group.names()) {
            leaveFree(node, 0);
        }
        for (String node : group.names()) {
            assertThat(group.node(node).stopped()).succeedsWithin(Duration.ofMillis(PATIENCE_MS));
            leaveFree(node, 0);
            assertThatThrownBy(() -> group.start(node)).hasMessageContaining("free some space");
        }

        for (String node : group.names()) {
            leaveFree(node, 4 << 20);
        }
        group.start();
        assertThat(drain(factory(group.url()), "orders")).containsExactly("two crates of tea");
    }

    @Test
    void compactionKeepsWithinTheRoomThatANodeHas() throws Exception {
        startOnSmallDisks(STEADY + "&diskReserve=2MiB");
        for (int i = 0; i < 36; i++) {
            send(factory(), i % 3 == 0 ? "kept" : "passing", MEGABYTE);
        }
        File h2 = group.directory("a").resolve(Replica.H2_FILE).toFile();
        LocalGroup.patiently().until(() -> h2.length() > 36_000_000);
        drain("passing");
        long before = h2.length();
        leaveFree("a", 4 << 20);

        // With less room than a chunk takes, how far a file can shrink depends on where its chunks lie.
        File roomy = group.directory("b").resolve(Replica.H2_FILE).toFile();
        LocalGroup.patiently().failFast(group::check).until(() -> h2.length() != before && roomy.length() < 30_000_000);
        assertThat(drain("kept")).hasSize(12 * MEGABYTE.size());
        group.check();
    }
}
