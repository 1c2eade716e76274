package io.waybill.store.h2;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.store.disk.Disk;
import io.waybill.store.disk.DiskFile;
import io.waybill.store.disk.LocalDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Random;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The reason for H2's pinned version: 2.5.252 reopens at an older commit once it reuses file space. */
class H2VersionTest {
    @Test
    void aCopyOfASyncedFileOpensAtTheLastCommit(@TempDir Path directory) throws IOException {
        Random random = new Random(1);
        Disk disk = new LocalDisk(directory);
        try (DiskFile file = disk.open("live")) {
            MVStore store = OrderedPath.openStore(file, 0);
            MVMap<byte[], byte[]> queue = Table.openMap(store, "queue");
            long head = 0;
            long tail = 0;
            for (int commit = 0; commit < 300; commit++) {
                for (int i = 1 + random.nextInt(30); i > 0; i--) {
                    queue.put(Keys.of(tail++), new byte[1_024]);
                }
                for (int i = random.nextInt(40); i > 0 && head < tail - 1; i--) {
                    queue.remove(Keys.of(head++));
                }
                store.commit();
                store.sync();
                Files.copy(directory.resolve("live"), directory.resolve("copy"), StandardCopyOption.REPLACE_EXISTING);
                assertThat(lastKey(disk)).as("commit %d", commit).isEqualTo(tail - 1);
            }
            assertThat(file.size()).as("space was reused").isLessThan(tail * 1_024 / 2);
            store.closeImmediately();
        }
    }

    private static long lastKey(Disk disk) throws IOException {
        try (DiskFile file = disk.open("copy")) {
            MVStore copy = OrderedPath.openStore(file, 0);
            long last = Keys.part(Table.openMap(copy, "queue").lastKey(), 0);
            copy.closeImmediately();
            return last;
        }
    }
}
