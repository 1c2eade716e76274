package io.waybill.store.h2;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.waybill.error.Refusal;
import io.waybill.settings.Settings;
import io.waybill.store.Snapshot;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SnapshotTest {
    private static final Settings SMALL =
            Settings.DEFAULTS.with("memoryLimit", "1MiB").with("diskReserve", "1000");

    private final FragileDisk disk = new FragileDisk();
    private final FragileDisk target = new FragileDisk();

    /** Sends rows of 10,000 bytes through H2, and keeps the last 100. */
    private static void flow(Driver driver, long from, long to) {
        for (long sequence = from; sequence < to; sequence++) {
            driver.commit(
                    sequence <= 100
                            ? List.of(Rows.put(1, sequence, 10_000))
                            : List.of(Rows.put(1, sequence, 10_000), Rows.remove(1, sequence - 100)));
        }
    }

    private byte[] backup() {
        try (Driver driver = new Driver(H2Store.open(disk, SMALL))) {
            flow(driver, 1, 101);
            return driver.readAll(driver.await(driver.store::snapshot));
        }
    }

    private void restore(byte[] backup) throws IOException {
        H2Store.restore(new ByteArrayInputStream(backup), target, List.of());
    }

    private void assertRefused(byte[] backup, String words) {
        assertThatThrownBy(() -> restore(backup)).isInstanceOf(Refusal.class).hasMessageContaining(words);
        assertThat(target.list()).isEmpty();
    }

    @Test
    void aSnapshotKeepsRowsWhoseSpaceWouldHaveBeenReused() throws IOException {
        try (Driver driver = new Driver(H2Store.open(disk, SMALL))) {
            flow(driver, 1, 101);
            List<String> rows = Rows.describe(driver.all(1));
            Snapshot snapshot = driver.await(driver.store::snapshot);
            flow(driver, 101, 600);
            restore(driver.readAll(snapshot));
            try (Driver restored = new Driver(H2Store.open(target, SMALL))) {
                assertThat(Rows.describe(restored.all(1))).isEqualTo(rows);
            }
            long grown = disk.open(H2File.NAME).size();
            flow(driver, 600, 1_100);
            assertThat(disk.open(H2File.NAME).size()).isLessThan(grown + 1_000_000);
        }
    }

    @Test
    void aFullDiskAllowsASnapshotUntilItMakesTheFileGrow() {
        try (Driver driver = new Driver(H2Store.open(disk, SMALL))) {
            flow(driver, 1, 101);
            disk.setUsableBytes(999);
            assertThat(driver.readAll(driver.await(driver.store::snapshot))).hasSizeGreaterThan(1_000_000);
            Snapshot snapshot = driver.await(driver.store::snapshot);
            flow(driver, 101, 600);
            assertThat(driver.await(snapshot::read)).isEmpty();
        }
    }

    @Test
    void aChangedBackupIsRefusedWithThePositionAndLeavesNothing() {
        byte[] backup = backup();
        Random random = new Random(1);
        for (int position : IntStream.concat(
                        IntStream.of(24, 28, backup.length - 1), random.ints(10, 24, backup.length))
                .toArray()) {
            byte[] flipped = backup.clone();
            flipped[position] ^= (byte) (1 << random.nextInt(8));
            assertRefused(flipped, "bad block at position");
            assertRefused(Arrays.copyOf(backup, position), "cut short at position " + position);
        }
        assertRefused(Arrays.copyOf(backup, backup.length - 12), "cut short");
        assertRefused(Arrays.copyOf(backup, backup.length + 1), "goes on after its end");
    }

    @Test
    void whatIsNotABackupOfThisVersionIsNamed() {
        assertRefused(new byte[0], "does not begin with");
        assertRefused(Rows.content(1, 1_000), "does not begin with");
        assertRefused("Waybill backup format 1\r\n".getBytes(StandardCharsets.UTF_8), "like a text file");
        assertRefused("Waybill backup format 2\n".getBytes(StandardCharsets.UTF_8), "a newer Waybill");
    }

    @Test
    void aStoreIsNeverRestoredOver() throws IOException {
        byte[] backup = backup();
        restore(backup);
        assertThatThrownBy(() -> restore(backup)).hasMessageContaining("holds a store already");
        try (Driver restored = new Driver(H2Store.open(target, SMALL))) {
            assertThat(restored.all(1)).hasSize(100);
        }
    }

    @Test
    void aRestoreThatIsCutOffNeverOpensAsPartOfAStore() throws IOException {
        byte[] backup = backup();
        Random random = new Random(1);
        Set<String> outcomes = new TreeSet<>();
        for (int steps = 2; steps < 30; steps++) {
            FragileDisk cut = new FragileDisk();
            cut.dieAfter(steps);
            Throwable unused = catchThrowable(() -> H2Store.restore(new ByteArrayInputStream(backup), cut, List.of()));
            cut.dieAfter(Long.MAX_VALUE);
            cut.cutPower(random);
            try (Driver restored = new Driver(H2Store.open(cut, SMALL))) {
                outcomes.add(restored.all(1).size() + " rows");
            } catch (Refusal why) {
                assertThat(why).hasMessageContaining("cut off");
                H2Store.restore(new ByteArrayInputStream(backup), cut, List.of());
                outcomes.add("refused");
            }
        }
        assertThat(outcomes).containsExactly("100 rows", "refused");
    }
}
