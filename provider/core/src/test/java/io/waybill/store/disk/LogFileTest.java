package io.waybill.store.disk;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LogFileTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void writesOfAnySizeAndGapAreAllThere(long seed) throws IOException {
        Random random = new Random(seed);
        ByteArrayOutputStream expected = new ByteArrayOutputStream();
        LocalDisk disk = new LocalDisk(directory);
        for (int opening = 0; opening < 3; opening++) {
            try (DiskFile file = disk.openLog("log")) {
                for (int write = 0; write < 60; write++) {
                    expected.writeBytes(new byte[random.nextInt(8)]);
                    int toBlocksEnd = 4096 - expected.size() % 4096;
                    int[] sizes = {1 + random.nextInt(3_000), toBlocksEnd, 1 + random.nextInt(900_000)};
                    byte[] bytes = new byte[sizes[Math.max(0, random.nextInt(8) - 5)]];
                    random.nextBytes(bytes);
                    file.write(expected.size(), ByteBuffer.wrap(bytes));
                    expected.writeBytes(bytes);
                }
                file.sync();
            }
        }

        byte[] found = Files.readAllBytes(directory.resolve("log"));
        assertThat(Arrays.mismatch(found, Arrays.copyOf(expected.toByteArray(), found.length)))
                .isEqualTo(-1);
        assertThat(found.length).isBetween(expected.size(), expected.size() + 4095);
    }

    @Test
    void anInterruptDoesNotCloseIt() throws IOException {
        try (DiskFile file = new LocalDisk(directory).openLog("log")) {
            Thread.currentThread().interrupt();
            file.write(0, ByteBuffer.wrap(new byte[] {1}));
            file.sync();
            assertThat(Thread.interrupted()).isTrue();
            file.write(1, ByteBuffer.wrap(new byte[] {2}));
            file.sync();
        }
        assertThat(Files.readAllBytes(directory.resolve("log"))).startsWith(1, 2);
    }
}
