package io.waybill.cluster.data;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.store.disk.Disk;
import io.waybill.store.disk.DiskFile;
import io.waybill.store.disk.LocalDisk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MirroredFileTest {
    @TempDir
    Path root;

    @Test
    void theCopyIsTheFileAsItWasWhenTheCopyEnded() throws IOException {
        Random random = new Random(1);
        Disk disk = new LocalDisk(root);
        for (int round = 0; round < 10; round++) {
            MirroredFile file = new MirroredFile(disk.open("file" + round));
            write(file, random, 0, 6 << 20);

            try (DiskFile copy = disk.open("copy" + round)) {
                file.copyTo(copy, () -> change(file, random));
            }

            assertThat(Files.mismatch(root.resolve("file" + round), root.resolve("copy" + round)))
                    .isEqualTo(-1);
            file.release();
        }
    }

    private static boolean change(MirroredFile file, Random random) {
        try {
            for (int i = 0; i < 5; i++) {
                if (random.nextInt(10) == 0) {
                    file.truncate(random.nextLong(file.size() + 1));
                }
                write(file, random, random.nextLong(file.size() + 10_000), random.nextInt(400_000));
            }
            return true;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static void write(DiskFile file, Random random, long position, int length) throws IOException {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        file.write(position, ByteBuffer.wrap(bytes));
    }
}
