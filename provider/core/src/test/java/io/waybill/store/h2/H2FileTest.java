package io.waybill.store.h2;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waybill.store.disk.DiskFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Random;
import java.util.stream.LongStream;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.MVStoreException;
import org.junit.jupiter.api.Test;

class H2FileTest {
    private static final byte[] COMMITS = Keys.of(-1);

    private long confirmed;

    /** The log would make good a lost commit or two, but not a return to one from long ago. */
    @Test
    void aBadKeyInTheListOfRootsIsRefusedOnOpening() throws IOException {
        FragileDisk disk = new FragileDisk();
        try (H2File file = new H2File(disk.open(H2File.NAME), 0)) {
            file.map("spilled").put(Keys.of(1), new byte[1]);
            file.commit();
        }
        DiskFile raw = disk.open(H2File.NAME);
        byte[] bytes = new byte[(int) raw.size()];
        raw.read(0, ByteBuffer.wrap(bytes));
        raw.write(new String(bytes, StandardCharsets.ISO_8859_1).lastIndexOf("root.2"), ByteBuffer.wrap(new byte[] {'b'
        }));
        try (H2File file = new H2File(raw, 0)) {
            assertThatThrownBy(file::openIfUsed).hasMessageContaining("boot.2");
        }
    }

    @Test
    void spaceIsReusedAfterTheClockWasSetBack() throws IOException {
        FragileDisk disk = new FragileDisk();
        MVStore inTheFuture = OrderedPath.openStore(disk.open(H2File.NAME), new HeaderLedFile(0) {
            @Override
            public long getCreationTime() {
                return 0;
            }
        });
        Table.openMap(inTheFuture, "rows", false).put(Keys.of(1), new byte[1]);
        inTheFuture.commit();
        inTheFuture.closeImmediately();
        try (H2File file = new H2File(disk.open(H2File.NAME), 0)) {
            file.openIfUsed();
            for (int commit = 0; commit < 100; commit++) {
                file.map("rows").put(Keys.of(1), new byte[10_000]);
                file.commit();
            }
            assertThat(file.size()).isLessThan(300_000);
        }
    }

    @Test
    void aPowerCutInACommitOrACompactionLosesNoCommitThatReturned() throws IOException {
        // Each of these three once found a way in which H2's own recovery goes wrong.
        LongStream seeds = LongStream.concat(
                LongStream.of(3, 157, 241), LongStream.range(1_000, 1_000 + 2 * Long.getLong("store.seeds", 2)));
        for (long seed : seeds.toArray()) {
            Random random = new Random(seed);
            FragileDisk disk = new FragileDisk();
            confirmed = 0;
            for (int life = 0; life < 30; life++) {
                disk.dieAfter(Long.MAX_VALUE);
                try (H2File file = new H2File(disk.open(H2File.NAME), 0)) {
                    disk.syncDirectory();
                    file.openIfUsed();
                    Table table = new Table(file, "rows");
                    checkAllOf(table, "seed " + seed + ", life " + life);
                    disk.dieAfter(random.nextInt(random.nextBoolean() ? 10 : 150));
                    work(file, table, random);
                }
                disk.cutPower(random);
            }
        }
    }

    private void checkAllOf(Table table, String where) {
        byte[] commits = table.get(COMMITS);
        long found = commits == null ? 0 : Keys.part(commits, 0);
        assertThat(found).as(where).isBetween(confirmed, confirmed + 1);
        confirmed = found;
        long readable = 0;
        for (Table.Walk walk = table.walk(); walk.hasEntry(); walk.advance()) {
            readable++;
        }
        assertThat(readable).as(where).isEqualTo(table.size());
    }

    private void work(H2File file, Table table, Random random) {
        try {
            do {
                change(table, random);
                table.put(COMMITS, Keys.of(confirmed + 1));
                file.commit();
                confirmed++;
                if (random.nextInt(8) == 0) {
                    file.compact(100_000, true);
                }
            } while (random.nextInt(15) > 0);
        } catch (MVStoreException | UncheckedIOException stopped) {
            assertThat(stopped).hasStackTraceContaining("the disk is gone");
        }
    }

    /** Most commits are small, so that they take turns in the holes that larger ones left. */
    private static void change(Table table, Random random) {
        int first = random.nextInt(200);
        boolean put = random.nextBoolean();
        for (int i = random.nextInt(4) == 0 ? random.nextInt(60) : 0; i > 0; i--) {
            if (put) {
                table.put(Keys.of(first + i), new byte[2_000]);
            } else {
                table.remove(Keys.of(first + i));
            }
        }
    }
}
