package io.waybill.store.h2;

import static io.waybill.store.h2.Rows.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.settings.Settings;
import io.waybill.store.Fingerprint;
import io.waybill.store.disk.LocalDisk;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A directory that cannot be trusted is refused with the cause, and left as it is. */
class RefusedDirectoryTest {
    private static final Settings SETTINGS = Settings.DEFAULTS;

    @TempDir
    Path directory;

    private Path h2() {
        return directory.resolve(H2File.NAME);
    }

    /** Commits rows of 1,000 bytes one by one, and leaves the store running. */
    private Driver add(long from, long to) {
        Driver driver = new Driver(H2Store.open(directory, SETTINGS));
        LongStream.range(from, to).forEach(sequence -> driver.commit(put(1, sequence, 1_000)));
        return driver;
    }

    /** Leaves the rows in the log alone, even if a slow machine has let a checkpoint come between. */
    private void logOnly(long from, long to) throws IOException {
        byte[] before = Files.exists(h2()) ? Files.readAllBytes(h2()) : new byte[0];
        add(from, to).store.abandon();
        Files.write(h2(), before);
    }

    private List<Path> files(String suffix) throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.filter(file -> file.toString().endsWith(suffix))
                    .sorted()
                    .toList();
        }
    }

    private Path lastSegment() throws IOException {
        return files(".wal").get(files(".wal").size() - 1);
    }

    private void assertRefused(ErrorCode code, String... words) throws IOException {
        Map<String, Integer> before = Fingerprint.of(directory);
        for (int attempt = 0; attempt < 2; attempt++) {
            assertThatThrownBy(() -> H2Store.open(directory, SETTINGS))
                    .isInstanceOfSatisfying(
                            Refusal.class, why -> assertThat(why.code()).isEqualTo(code))
                    .hasMessageContaining(directory.toString())
                    .hasMessageContainingAll(words);
        }
        assertThat(Fingerprint.of(directory)).isEqualTo(before);
    }

    private static void flip(Path file, int position) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        bytes[position] ^= 4;
        Files.write(file, bytes);
    }

    private static int find(Path file, long sequence) throws IOException {
        String text = new String(Files.readAllBytes(file), StandardCharsets.ISO_8859_1);
        return text.indexOf(new String(Rows.content(sequence, 1_000), StandardCharsets.ISO_8859_1));
    }

    private static void truncate(Path file, long size) throws IOException {
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), (int) size));
    }

    @Test
    void aTornLastEntryIsDroppedAndTheLogGoesOn() throws IOException {
        logOnly(10, 15);
        flip(lastSegment(), find(lastSegment(), 14));
        add(20, 21).store.abandon();
        try (Driver driver = add(0, 0)) {
            assertThat(driver.sequences(1)).containsExactly(10L, 11L, 12L, 13L, 20L);
        }
    }

    @Test
    void aBadEntryBeforeGoodOnesIsDamage() throws IOException {
        logOnly(10, 15);
        flip(lastSegment(), find(lastSegment(), 13));
        assertRefused(ErrorCode.STORE_DAMAGED, lastSegment().toString(), "bad entry at position");
    }

    @Test
    void aZeroedBlockBeforeGoodEntriesIsDamage() throws IOException {
        logOnly(10, 30);
        byte[] bytes = Files.readAllBytes(lastSegment());
        Arrays.fill(bytes, 4_096, 8_192, (byte) 0);
        Files.write(lastSegment(), bytes);
        assertRefused(ErrorCode.STORE_DAMAGED, "bad entry at position 4096");
    }

    @Test
    void aBadSegmentHeaderIsDamage() throws IOException {
        logOnly(10, 15);
        flip(lastSegment(), 30);
        assertRefused(ErrorCode.STORE_DAMAGED, lastSegment().toString(), "bad header");
    }

    @Test
    void aTruncatedSegmentIsDamage() throws IOException {
        logOnly(10, 15);
        truncate(lastSegment(), 6_000);
        assertRefused(ErrorCode.STORE_DAMAGED, "cut short at position 6000");
    }

    @Test
    void aMissingLastSegmentIsDamage() throws IOException {
        logOnly(10, 15);
        logOnly(15, 20);
        Path last = lastSegment();
        Files.delete(last);
        assertRefused(ErrorCode.STORE_DAMAGED, last + " is missing");
    }

    @Test
    void aMissingSegmentInTheMiddleIsDamage() throws IOException {
        logOnly(10, 15);
        logOnly(15, 20);
        logOnly(20, 25);
        Path middle = files(".wal").get(1);
        Files.delete(middle);
        assertRefused(ErrorCode.STORE_DAMAGED, middle + " is missing");
    }

    @Test
    void aMissingLogAfterACrashIsDamage() throws IOException {
        add(10, 15).close();
        add(15, 20).store.abandon();
        for (Path segment : files(".wal")) {
            Files.delete(segment);
        }
        assertRefused(ErrorCode.STORE_DAMAGED, "was not closed", "log");
    }

    @Test
    void aMissingH2FileIsDamage() throws IOException {
        logOnly(10, 15);
        Files.delete(h2());
        assertRefused(ErrorCode.STORE_DAMAGED, h2() + " is missing");
    }

    @Test
    void anH2FileOlderThanTheLogIsDamage() throws IOException {
        add(10, 15).close();
        byte[] old = Files.readAllBytes(h2());
        add(15, 20).close();
        Files.write(h2(), old);
        assertRefused(ErrorCode.STORE_DAMAGED, "the H2 file is older than the log");
    }

    @Test
    void anH2FileThatLostCommitsWhichTheLogStillHasIsMadeGood() throws IOException {
        add(10, 15).close();
        logOnly(15, 20);
        logOnly(20, 25);
        try (Driver driver = add(0, 0)) {
            assertThat(driver.sequences(1)).hasSize(15);
        }
    }

    @Test
    void aDamagedNewestChunkIsMadeGoodFromTheLog() throws IOException {
        add(10, 15).close();
        add(15, 20).store.abandon();
        String header = new String(Files.readAllBytes(h2()), 0, 200, StandardCharsets.ISO_8859_1);
        Matcher block = Pattern.compile("block:([0-9a-f]+)").matcher(header);
        assertThat(block.find()).isTrue();
        flip(h2(), Integer.parseInt(block.group(1), 16) * 4_096);
        try (Driver driver = add(0, 0)) {
            assertThat(driver.sequences(1)).hasSize(10);
        }
    }

    @Test
    void anEmptiedH2FileIsDamage() throws IOException {
        add(10, 15).close();
        truncate(h2(), 0);
        assertRefused(ErrorCode.STORE_DAMAGED, "the H2 file is older than the log");
    }

    @Test
    void anH2FileOfAnotherStoreIsDamage(@TempDir Path other) throws IOException {
        add(0, 0).close();
        H2Store.open(other, SETTINGS).close();
        Files.copy(other.resolve(H2File.NAME), h2(), StandardCopyOption.REPLACE_EXISTING);
        assertRefused(ErrorCode.STORE_DAMAGED, "another store");
    }

    @Test
    void aFileThatIsNotH2sIsDamage() throws IOException {
        add(10, 15).close();
        Files.write(h2(), Rows.content(1, 50_000));
        assertRefused(ErrorCode.STORE_DAMAGED, h2() + " cannot be read");
    }

    @Test
    void aChangedListOfChunksIsDamageThatACheckCanReport() throws IOException {
        add(10, 100).close();
        add(100, 110).close();
        String sound = Files.readString(h2(), StandardCharsets.ISO_8859_1);
        assertThat(sound).contains("occupancy:");
        Files.writeString(h2(), sound.replaceAll("occupancy:.", "occupancy:g"), StandardCharsets.ISO_8859_1);
        assertRefused(ErrorCode.STORE_DAMAGED, h2().toString());
        List<String> damage = Survey.run(new LocalDisk(directory), null, remains -> List.copyOf(remains.damage()));
        assertThat(damage).isNotEmpty();
    }

    @Test
    void aChangedRecordStopsTheStoreWhenItIsRead() throws IOException {
        add(10, 100).close();
        flip(h2(), find(h2(), 50) + 500);
        try (Driver driver = add(0, 0)) {
            assertThatThrownBy(() -> driver.all(1))
                    .isInstanceOfSatisfying(
                            Refusal.class, why -> assertThat(why.code()).isEqualTo(ErrorCode.STORE_DAMAGED))
                    .hasMessageContainingAll(h2().toString(), "checksum", "position");
        }
    }

    @Test
    void noFlippedBitOrCutInTheH2FileGivesOtherRows() throws IOException {
        List<String> rows;
        add(10, 20).close();
        try (Driver driver = add(20, 30)) {
            rows = Rows.describe(driver.all(1));
        }
        Map<Path, byte[]> sound = new HashMap<>();
        for (Path file : files("")) {
            sound.put(file, Files.readAllBytes(file));
        }
        Random random = new Random(1);
        int refused = 0;
        for (int trial = Integer.getInteger("store.flips", 80); trial > 0; trial--) {
            restore(sound);
            spoil(sound.get(h2()), random);
            try (Driver driver = add(0, 0)) {
                assertThat(Rows.describe(driver.all(1))).isEqualTo(rows);
            } catch (Refusal why) {
                assertThat(why.code()).as(why.getMessage()).isEqualTo(ErrorCode.STORE_DAMAGED);
                refused++;
            }
        }
        assertThat(refused).isPositive();
    }

    private void restore(Map<Path, byte[]> sound) throws IOException {
        for (Path file : files("")) {
            Files.delete(file);
        }
        for (Map.Entry<Path, byte[]> file : sound.entrySet()) {
            Files.write(file.getKey(), file.getValue());
        }
    }

    private void spoil(byte[] sound, Random random) throws IOException {
        int position;
        do {
            position = random.nextInt(sound.length);
        } while (sound[position] == 0 || sound[position] == ' ');
        if (random.nextInt(10) == 0) {
            truncate(h2(), position);
        } else {
            flip(h2(), position);
        }
    }

    @Test
    void aNewerFormatIsRefused() throws IOException {
        add(10, 15).close();
        Files.writeString(directory.resolve(FormatFile.NAME), "Waybill store format 2\nand more\n");
        assertRefused(ErrorCode.STORE_TOO_NEW, "has format 2", "reads format 1");
    }

    @Test
    void aFormatFileThatSaysSomethingElseIsDamage() throws IOException {
        add(10, 15).close();
        Files.writeString(directory.resolve(FormatFile.NAME), "\u001b[2Jformat");
        assertRefused(ErrorCode.STORE_DAMAGED, "says '\\u001b[2Jformat'");
    }

    @Test
    void aFormatFileMayHaveBeenThroughAnEditor() throws IOException {
        add(10, 15).close();
        Files.writeString(directory.resolve(FormatFile.NAME), "\uFEFFWaybill store format 1 \r\n");
        try (Driver driver = add(0, 0)) {
            assertThat(driver.sequences(1)).hasSize(5);
        }
    }

    @Test
    void aSecondStoreInThisJvmIsRefusedAndTheFirstGoesOn() {
        try (Driver first = add(10, 11)) {
            assertThatThrownBy(() -> H2Store.open(directory.resolve("."), SETTINGS))
                    .isInstanceOfSatisfying(
                            Refusal.class, why -> assertThat(why.code()).isEqualTo(ErrorCode.STORE_LOCKED))
                    .hasMessageContainingAll(
                            "this JVM", "process " + ProcessHandle.current().pid());
            first.commit(put(1, 11, 10));
        }
    }

    @Test
    void aPathThatIsAFileIsRefused() throws IOException {
        Path file = Files.writeString(directory.resolve("notes"), "mine");
        for (Path path : List.of(file, file.resolve("below"))) {
            assertThatThrownBy(() -> H2Store.open(path, SETTINGS))
                    .isInstanceOf(Refusal.class)
                    .hasMessageContaining(file + " is a file, not a directory");
        }
        assertThat(file).hasContent("mine");
    }

    @Test
    void aDirectoryThatCannotBeWrittenIsRefused() throws IOException {
        try {
            assumeTrue(
                    directory.toFile().setWritable(false) && !Files.isWritable(directory),
                    "this user may write anywhere");
            assertRefused(ErrorCode.STORE_FAILED, "no permission to write");
        } finally {
            directory.toFile().setWritable(true);
        }
    }
}
