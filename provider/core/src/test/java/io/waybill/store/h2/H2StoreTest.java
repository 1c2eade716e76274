package io.waybill.store.h2;

import static io.waybill.store.h2.Rows.put;
import static io.waybill.store.h2.Rows.remove;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.message.Lookup;
import io.waybill.settings.Settings;
import io.waybill.store.Effect;
import io.waybill.store.Page;
import io.waybill.store.Row;
import io.waybill.store.Scan;
import io.waybill.store.Store;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class H2StoreTest {
    private static final Settings SMALL = Settings.DEFAULTS.with("memoryLimit", "8MiB");

    @TempDir
    Path directory;

    private Driver open(Settings settings) {
        return new Driver(H2Store.open(directory, settings));
    }

    private static List<Effect> puts(long from, long to, int bytes) {
        return LongStream.range(from, to)
                .mapToObj(sequence -> put(1, sequence, bytes))
                .toList();
    }

    private static List<Long> range(long from, long to) {
        return LongStream.range(from, to).boxed().toList();
    }

    private long bytesOf(String suffix) {
        return Stream.of(directory.toFile().listFiles())
                .filter(file -> file.getName().endsWith(suffix))
                .mapToLong(File::length)
                .sum();
    }

    @Test
    void afterACleanCloseTheH2FileAloneHoldsEverything(@TempDir Path copy) throws IOException {
        try (Driver driver = open(SMALL)) {
            driver.append(puts(10, 20, 100));
        }
        Files.copy(directory.resolve(H2File.NAME), copy.resolve(H2File.NAME));
        Driver restored = new Driver(H2Store.open(copy, SMALL));
        restored.commit(put(1, 20, 100));
        restored.store.abandon();
        try (Driver driver = new Driver(H2Store.open(copy, SMALL))) {
            assertThat(driver.sequences(1)).isEqualTo(range(10, 21));
        }
    }

    @Test
    void rowsThatComeAndGoBetweenCheckpointsNeverReachH2() {
        try (Driver driver = open(Settings.DEFAULTS)) {
            driver.append(List.of(put(1, 9, 1_024)));
            for (long sequence = 10; sequence < 2_000; sequence++) {
                driver.append(List.of(put(1, sequence, 1_024), remove(1, sequence - 1)));
            }
        }
        assertThat(bytesOf(H2File.NAME)).as("of 2 MB that were logged").isLessThan(100_000);
    }

    @Test
    void aBusyCheckpointLeavesYoungRowsInTheLog() {
        Driver driver = open(Settings.DEFAULTS);
        driver.commit(put(1, 9, 1), remove(1, 9));
        for (long sequence = 10; sequence < 110; sequence++) {
            driver.append(
                    sequence < 20
                            ? List.of(put(1, sequence, 400_000))
                            : List.of(put(1, sequence, 400_000), remove(1, sequence - 10)));
        }
        driver.piece(1, 0);
        driver.store.abandon();

        assertThat(bytesOf(H2File.NAME)).as("with 4 MB alive at its checkpoint").isBetween(1L, 400_000L);
        try (Driver reopened = open(SMALL)) {
            assertThat(reopened.sequences(1)).isEqualTo(range(100, 110));
        }
    }

    @Test
    void aBatchFarLargerThanMemoryLimitSurvivesWholeOrNotAtAll() {
        Random random = new Random(1);
        Set<Integer> outcomes = new TreeSet<>();
        for (int changes : new int[] {5, 20, 45, 55, 70}) {
            FragileDisk disk = new FragileDisk();
            Driver driver = new Driver(H2Store.open(disk, Settings.DEFAULTS.with("memoryLimit", "4MiB")));
            disk.dieAfter(changes);
            driver.append(puts(10, 510, 10_000));
            driver.close();
            disk.cutPower(random);
            disk.dieAfter(Long.MAX_VALUE);
            try (Driver reopened = new Driver(H2Store.open(disk, SMALL))) {
                outcomes.add(reopened.all(1).size());
            }
        }
        assertThat(outcomes).containsExactly(0, 500);
    }

    @Test
    void logFilesAreReusedAndWhatTheyHeldBeforeStaysGone() {
        Driver driver = open(Settings.DEFAULTS.with("memoryLimit", "32MiB"));
        long largest = 0;
        for (long sequence = 10; sequence < 410; sequence++) {
            driver.commit(
                    sequence < 30
                            ? List.of(put(1, sequence, 400_000))
                            : List.of(put(1, sequence, 400_000), remove(1, sequence - 20)));
            largest = Math.max(largest, bytesOf(".wal"));
        }
        driver.store.abandon();
        assertThat(largest).as("of 160 MB that were logged").isLessThan(110 << 20);
        try (Driver reopened = open(SMALL)) {
            assertThat(reopened.sequences(1)).isEqualTo(range(390, 410));
        }
    }

    @Test
    void diskSpaceComesBackAfterADrainThatLeavesAFewRowsBehind() {
        try (Driver driver = open(SMALL)) {
            driver.commit(puts(100, 3_100, 10_000));
            assertThat(driver.sequences(1)).hasSize(3_000);
            assertThat(bytesOf(H2File.NAME)).isGreaterThan(29_000_000);
            driver.commit(LongStream.range(100, 3_100)
                    .filter(sequence -> sequence % 100 != 99)
                    .mapToObj(sequence -> remove(1, sequence))
                    .toList());
            await().atMost(Duration.ofSeconds(60)).until(() -> bytesOf(H2File.NAME) < 2_000_000);
        }
        assertThat(bytesOf("") - bytesOf(".ballast")).isLessThan(2_100_000);
        assertThat(bytesOf(".ballast")).isLessThan(5_000_000);
        try (Driver reopened = open(SMALL)) {
            assertThat(reopened.sequences(1)).hasSize(30).allMatch(sequence -> sequence % 100 == 99);
        }
    }

    @Test
    void aLookupOffersTheFilterOnlyTheRowsWithItsValue() {
        try (Driver driver = open(SMALL)) {
            driver.commit(puts(10, 10_010, 1_024));
            AtomicInteger offered = new AtomicInteger();
            for (long wanted : new long[] {10_009, 10, 10_010}) {
                Lookup lookup = new Lookup(Lookup.Field.CORRELATION_ID, "c" + wanted);
                Scan scan = new Scan(1, 0, Page.END, found -> offered.incrementAndGet() > 0, lookup, 10, 1 << 20);
                // Only the first has to build the index, and the last finds a row that came after that.
                Page first = driver.page(scan);
                assertThat(first.resumeKey() == Page.END).isEqualTo(wanted != 10_009);
                assertThat(driver.all(scan))
                        .singleElement()
                        .matches(found -> Row.sequence(found.row().key()) == wanted);
                driver.append(List.of(put(1, 10_010, 10)));
            }
            assertThat(offered).hasValue(5);
        }
    }

    @Test
    void aScanThatFindsNothingReturnsBeforeItHasReadAWholeBacklog() {
        try (Driver driver = new Driver(H2Store.inMemory(SMALL))) {
            driver.append(puts(10, 210, 100_000));
            Page page = driver.page(new Scan(1, 0, Page.END, found -> false, null, 10, 1 << 20));
            assertThat(page.rows()).isEmpty();
            assertThat(Row.sequence(page.resumeKey())).isBetween(11L, 209L);
        }
    }

    @Test
    void aCostlyFilterIsOfferedFewerRowsInOneRead() {
        try (Driver driver = new Driver(H2Store.inMemory(SMALL))) {
            driver.append(puts(10, 210, 1_000));
            assertThat(driver.page(new Scan(1, 0, Page.END, found -> true, null, 500, 1 << 20, 0))
                            .rows())
                    .hasSize(200);
            Page page = driver.page(new Scan(1, 0, Page.END, found -> true, null, 500, 1 << 20, 1_000));
            assertThat(page.rows()).hasSizeBetween(1, 9);
            assertThat(Row.sequence(page.resumeKey()))
                    .isEqualTo(10 + page.rows().size());
        }
    }

    @Test
    void aPageEndsWithTheRowThatReachesItsByteLimit() {
        try (Driver driver = new Driver(H2Store.inMemory(SMALL))) {
            driver.append(puts(10, 20, 10_000));
            Page page = driver.page(new Scan(1, 0, Page.END, null, null, 10, 25_000));
            assertThat(page.rows()).hasSize(3);
            assertThat(page.resumeKey()).isEqualTo(Row.key(5, 13));
        }
    }

    @Test
    void aStoreThatCannotKeepUpDelaysItsConfirmations() {
        try (Driver driver = new Driver(H2Store.inMemory(SMALL))) {
            CompletableFuture<Void> slowReader = new CompletableFuture<>();
            driver.store.piece(1, 0, piece -> slowReader.join());
            try {
                driver.commit(put(1, 10, 100));
                driver.append(puts(11, 61, 100_000));
                await().during(Duration.ofMillis(200)).until(() -> driver.storedBatches() == 1);
            } finally {
                slowReader.complete(null);
            }
            driver.awaitStored();
        }
    }

    @Test
    void aListenerMayAppendAndClose() {
        Store store = H2Store.open(directory, SMALL);
        CompletableFuture<Long> done = new CompletableFuture<>();
        store.start(new Store.Listener() {
            @Override
            public void stored(long batches) {
                if (batches < 50) {
                    store.append(List.of(put(1, 10 + batches, 10)));
                } else {
                    store.close();
                    done.complete(batches);
                }
            }

            @Override
            public void failed(Refusal why) {
                done.completeExceptionally(why);
            }
        });
        store.append(List.of(put(1, 10, 10)));
        assertThat(done).succeedsWithin(Duration.ofSeconds(60)).isEqualTo(50L);
        store.close();
        try (Driver reopened = open(SMALL)) {
            assertThat(reopened.sequences(1)).isEqualTo(range(10, 60));
        }
    }

    @Test
    void anInterruptedThreadCanOpenReadAndClose() {
        try (Driver driver = open(SMALL)) {
            driver.append(puts(10, 200, 1_024));
        }
        Thread.currentThread().interrupt();
        try {
            Store store = H2Store.open(directory, SMALL);
            assertThat(store.recovered().row(1, Row.key(5, 100))).isNotNull();
            try (Driver driver = new Driver(store)) {
                driver.append(List.of(put(1, 200, 10)));
            }
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
        try (Driver reopened = open(SMALL)) {
            assertThat(reopened.sequences(1)).isEqualTo(range(10, 201));
        }
    }

    @Test
    void itsThreadsAreDaemonsThatEndWithIt() {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        List<Thread> own;
        try (Driver driver = open(SMALL)) {
            driver.commit(puts(10, 300, 1_024));
            own = Thread.getAllStackTraces().keySet().stream()
                    .filter(thread ->
                            !before.contains(thread) && thread.getName().startsWith("waybill-"))
                    .toList();
        }
        assertThat(own).isNotEmpty().allMatch(Thread::isDaemon).noneMatch(Thread::isAlive);
    }

    @Test
    void aNearlyFullVolumeWithTwentyGigabytesFreeTakesMessages() {
        FragileDisk disk = new FragileDisk();
        disk.setUsableBytes(20L << 30);
        try (Driver driver = new Driver(H2Store.open(disk, Settings.DEFAULTS))) {
            driver.commit(put(1, 10, 10));
            assertThat(driver.store.full()).isNull();
        }
    }

    @Test
    void belowTheReserveItIsFullUntilSpaceIsFreedAndCanStillBeDrained() {
        FragileDisk disk = new FragileDisk();
        try (Driver driver = new Driver(H2Store.open(disk, SMALL.with("diskReserve", "1000")))) {
            assertThat(driver.store.full()).isNull();
            disk.setUsableBytes(999);
            driver.commit(put(1, 10, 10));
            await().until(() -> driver.store.full() != null);
            assertThat(driver.store.full()).contains("fragile/", "999 bytes", "diskReserve of 1000");
            driver.commit(remove(1, 10));
            disk.setUsableBytes(1_000);
            await().until(() -> driver.store.full() == null);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {".wal", H2File.NAME})
    void aFailedSyncStopsTheStoreAndIsNotRetried(String file) {
        FragileDisk disk = new FragileDisk();
        Driver driver = new Driver(H2Store.open(disk, SMALL));
        driver.commit(puts(10, 1_010, 1_024));
        driver.all(1);
        disk.failSyncsOf(file);
        assertThatThrownBy(() -> {
                    driver.commit(puts(1_010, 2_010, 1_024));
                    driver.all(1);
                })
                .isInstanceOfSatisfying(
                        Refusal.class, why -> assertThat(why.code()).isEqualTo(ErrorCode.STORE_FAILED))
                .hasMessageContainingAll("fragile/", "Input/output error");
        driver.close();
        assertThat(disk.failedSyncs()).isEqualTo(1);
    }

    @Test
    void aDirectoryMayHaveCharactersThatMeanSomethingToH2() {
        Path odd = directory.resolve("~").resolve("mem;a b").resolve("zip=%20");
        try (Driver driver = new Driver(H2Store.open(odd, SMALL))) {
            driver.commit(put(1, 10, 10));
        }
        assertThat(odd.resolve(H2File.NAME)).isNotEmptyFile();
    }
}
