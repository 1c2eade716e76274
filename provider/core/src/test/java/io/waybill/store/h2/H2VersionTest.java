package io.waybill.store.h2;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Random;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The reason for H2's pinned version, on H2 alone: 2.5.252 reopens at an older commit once it reuses file space. */
class H2VersionTest {
    @Test
    void aCopyOfASyncedFileOpensAtTheLastCommit(@TempDir Path directory) throws IOException {
        Random random = new Random(1);
        Path live = directory.resolve("live");
        try (MVStore store = open(live)) {
            store.setRetentionTime(0);
            store.setVersionsToKeep(H2File.VERSIONS_KEPT);
            MVMap<Long, byte[]> queue = store.openMap("queue");
            long head = 0;
            long tail = 0;
            for (int commit = 0; commit < 300; commit++) {
                for (int i = 1 + random.nextInt(30); i > 0; i--) {
                    queue.put(tail++, new byte[1_024]);
                }
                for (int i = random.nextInt(40); i > 0 && head < tail - 1; i--) {
                    queue.remove(head++);
                }
                store.commit();
                store.sync();
                Path copy = Files.copy(live, directory.resolve("copy"), StandardCopyOption.REPLACE_EXISTING);
                assertThat(lastKey(copy)).as("commit %d", commit).isEqualTo(tail - 1);
            }
            assertThat(Files.size(live)).as("space was reused").isLessThan(tail * 1_024 / 2);
        }
    }

    private static MVStore open(Path file) {
        return new MVStore.Builder()
                .fileName(file.toString())
                .autoCommitDisabled()
                .autoCommitBufferSize(0)
                .open();
    }

    private static Long lastKey(Path file) {
        MVStore copy = open(file);
        Long last = copy.<Long, byte[]>openMap("queue").lastKey();
        copy.closeImmediately();
        return last;
    }
}
