package io.waybill.store.h2;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.message.Headers;
import io.waybill.message.Lookup;
import io.waybill.settings.Settings;
import io.waybill.store.Due;
import io.waybill.store.Effect;
import io.waybill.store.Found;
import io.waybill.store.Page;
import io.waybill.store.Recovered;
import io.waybill.store.Row;
import io.waybill.store.Scan;
import io.waybill.store.Snapshot;
import io.waybill.store.Store;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random histories against {@link Model}. The property {@code store.seeds} asks for more of them. */
class StoreModelTest {
    private final List<List<Effect>> history = new ArrayList<>();
    private Random random;
    private Workload workload;
    private Model model = new Model();
    private Driver driver;
    private int confirmed;

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("store.seeds", 2));
    }

    @AfterEach
    void release() {
        if (driver != null) {
            driver.store.abandon();
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aReadInMemorySeesExactlyTheBatchesBeforeIt(long seed) {
        begin(seed);
        live(H2Store.inMemory(settings()), 300);
        checkEverything();
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void filesKeepWhatWasConfirmedThroughClosingAndAbandoning(long seed, @TempDir Path directory) {
        begin(seed);
        for (int life = 0; life < 5; life++) {
            live(H2Store.open(directory, settings()), random.nextInt(120));
            end(random.nextBoolean());
        }
        live(H2Store.open(directory, settings()), 0);
        end(true);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aPowerCutAtAnyStepKeepsWhatWasConfirmedAndNoPartOfABatch(long seed) {
        begin(seed);
        FragileDisk disk = new FragileDisk();
        for (int life = 0; life < 25; life++) {
            disk.dieAfter(random.nextInt(random.nextInt(3) == 0 ? 30 : 200));
            driver = null;
            try {
                live(H2Store.open(disk, settings()), random.nextInt(80));
                end(random.nextBoolean());
            } catch (Refusal stopped) {
                assertThat(stopped).hasMessageContaining("the disk is gone");
                assertThat(stopped.code()).isEqualTo(ErrorCode.STORE_FAILED);
            }
            if (random.nextInt(4) > 0) {
                disk.cutPower(random);
            }
        }
        disk.dieAfter(Long.MAX_VALUE);
        live(H2Store.open(disk, settings()), 0);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aSnapshotHoldsExactlyTheBatchesBeforeItWhateverFollows(long seed) throws IOException {
        begin(seed);
        Settings settings = Settings.DEFAULTS.with("memoryLimit", "1MiB");
        live(seed % 4 == 3 ? H2Store.inMemory(settings) : H2Store.open(new FragileDisk(), settings), 0);
        Map<Integer, Snapshot> snapshots = new TreeMap<>();
        for (int i = 0; i < 400; i++) {
            history.add(workload.batch(history.size() + 1));
            driver.append(history.get(history.size() - 1));
            if (i % 50 == 49 && i < 300) {
                snapshots.put(history.size(), driver.await(driver.store::snapshot));
            }
        }
        Map<Integer, byte[]> backups = new TreeMap<>(Comparator.reverseOrder());
        snapshots.forEach((batches, snapshot) -> backups.put(batches, driver.readAll(snapshot)));
        for (Map.Entry<Integer, byte[]> backup : backups.entrySet()) {
            end(false);
            FragileDisk disk = new FragileDisk();
            H2Store.restore(new ByteArrayInputStream(backup.getValue()), disk, List.of());
            disk.cutPower(random);
            history.subList(backup.getKey(), history.size()).clear();
            confirmed = history.size();
            live(H2Store.open(disk, settings), 10);
            checkEverything();
        }
    }

    private void begin(long seed) {
        random = new Random(seed);
        workload = new Workload(random);
    }

    /** A small limit brings a checkpoint every few batches, and commits in the middle of one. */
    private Settings settings() {
        return Settings.DEFAULTS.with("memoryLimit", random.nextInt(4) == 0 ? "32MiB" : "1MiB");
    }

    private void live(Store store, int batches) {
        checkRecovered(store.recovered());
        int base = history.size();
        confirmed = base;
        driver = new Driver(store);
        try {
            checkEverything();
            List<Runnable> checks = new ArrayList<>();
            for (int i = 0; i < batches; i++) {
                history.add(workload.batch(history.size() + 1));
                driver.append(history.get(history.size() - 1));
                if (random.nextInt(5) == 0) {
                    checks.add(random.nextInt(3) == 0 ? askDue() : askScan());
                }
                if (random.nextInt(3) == 0) {
                    driver.awaitStored();
                }
            }
            checks.forEach(Runnable::run);
        } finally {
            confirmed = base + (int) driver.storedBatches();
        }
    }

    private void end(boolean cleanly) {
        if (cleanly) {
            driver.close();
            confirmed = driver.failure.isDone() ? confirmed : history.size();
        } else {
            driver.store.abandon();
        }
        if (driver.failure.isDone()) {
            throw driver.failure.join();
        }
    }

    private void checkRecovered(Recovered recovered) {
        byte[] count = recovered.records().get(Workload.COUNT);
        int survived = count == null ? 0 : ByteBuffer.wrap(count).getInt();
        assertThat(history.subList(Math.min(survived, confirmed), confirmed))
                .as("confirmed batches that were lost")
                .allMatch(batch -> batch.stream().noneMatch(Effect::durable));
        history.subList(survived, history.size()).clear();
        confirmed = survived;
        model = Model.recovered(history);
        workload.continueFrom(model);

        assertThat(recovered.records().keySet()).isEqualTo(model.records.keySet());
        model.records.forEach(
                (key, value) -> assertThat(recovered.records().get(key)).isEqualTo(value));
        List<Recovered.Outstanding> outstanding = new ArrayList<>();
        for (long queueId = 1; queueId <= Workload.QUEUES; queueId++) {
            List<Found> rows = model.matches(whole(queueId));
            long bytes = rows.stream()
                    .mapToLong(found -> found.row().envelope().size())
                    .sum();
            assertThat(recovered.totals(queueId)).isEqualTo(new Recovered.Totals(rows.size(), bytes));
            rows.stream()
                    .filter(found -> found.deliveries().outstanding())
                    .forEach(found -> outstanding.add(new Recovered.Outstanding(
                            found.row().queueId(), found.row().key(), found.deliveries())));
        }
        assertThat(recovered.outstanding()).isEqualTo(outstanding);
        assertThat(recovered.row(1, 0)).isNull();
        model.rows.values().stream()
                .limit(3)
                .forEach(found -> assertThat(Rows.describe(
                                recovered.row(found.row().queueId(), found.row().key())))
                        .isEqualTo(Rows.describe(model.asRead(found))));
    }

    private void checkEverything() {
        for (long queueId = 1; queueId <= Workload.QUEUES; queueId++) {
            assertThat(Rows.describe(driver.all(queueId))).isEqualTo(Rows.describe(model.matches(whole(queueId))));
        }
        for (long bodyId : workload.bodyIds) {
            List<byte[]> pieces = model.pieces.getOrDefault(bodyId, List.of());
            for (int index = 0; index <= pieces.size(); index++) {
                assertThat(driver.piece(bodyId, index).orElse(null))
                        .as("piece %d of body %d", index, bodyId)
                        .isEqualTo(index < pieces.size() ? pieces.get(index) : null);
            }
        }
    }

    private static Scan whole(long queueId) {
        return new Scan(queueId, 0, Page.END, null, null, 1, 1);
    }

    /** Asks now, and returns the check, which runs after later batches have been appended. */
    private Runnable askScan() {
        long from = Row.key(random.nextInt(6), random.nextInt(500));
        long to = random.nextBoolean() ? Page.END : from + Row.key(random.nextInt(7), random.nextInt(500));
        Predicate<Found> filter =
                random.nextBoolean() ? null : found -> !found.deliveries().outstanding();
        Lookup lookup = switch (random.nextInt(4)) {
            case 0 -> new Lookup(Lookup.Field.CORRELATION_ID, "c" + random.nextInt(Workload.CORRELATION_IDS));
            case 1 -> new Lookup(Lookup.Field.MESSAGE_ID, Headers.messageId(new UUID(7, random.nextInt(100))));
            default -> null;
        };
        Scan scan =
                new Scan(1 + random.nextInt(Workload.QUEUES), from, to, filter, lookup, 1 + random.nextInt(60), 50_000);
        List<Found> matches = model.matches(scan);
        CompletableFuture<Page> answer = new CompletableFuture<>();
        driver.store.scan(scan, answer::complete);
        return () -> {
            Page page = driver.await(answer);
            List<Found> below = matches.stream()
                    .filter(found -> found.row().key() < page.resumeKey())
                    .toList();
            assertThat(Rows.describe(page.rows()))
                    .isEqualTo(Rows.describe(below))
                    .hasSizeLessThanOrEqualTo(scan.maxRows());
            assertThat(page.resumeKey()).isGreaterThanOrEqualTo(lookup == null ? from + 1 : from);
        };
    }

    private Runnable askDue() {
        long fromMs = random.nextInt(Workload.TIMES);
        long fromKey = Row.key(random.nextInt(11), random.nextInt(500));
        long nowMs = fromMs + random.nextInt(20);
        int maxRows = 1 + random.nextInt(20);
        List<Found> timed = model.timed(fromMs, fromKey);
        List<Found> expected = timed.stream()
                .filter(found -> found.row().dueAtMs() <= nowMs)
                .limit(maxRows)
                .toList();
        Row next = expected.size() < timed.size() ? timed.get(expected.size()).row() : null;
        CompletableFuture<Due> answer = new CompletableFuture<>();
        driver.store.due(fromMs, fromKey, nowMs, maxRows, answer::complete);
        return () -> {
            Due due = driver.await(answer);
            assertThat(Rows.describe(due.rows())).isEqualTo(Rows.describe(expected));
            assertThat(due.nextDueAtMs()).isEqualTo(next == null ? Row.NEVER : next.dueAtMs());
            assertThat(due.nextKey()).isEqualTo(next == null ? 0 : next.key());
        };
    }
}
