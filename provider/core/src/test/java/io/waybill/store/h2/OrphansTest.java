package io.waybill.store.h2;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.settings.Settings;
import io.waybill.store.disk.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.LongStream;
import org.h2.mvstore.MVStore;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OrphansTest {
    private static final Settings SMALL = Settings.DEFAULTS.with("memoryLimit", "1MiB");

    /** The removed rows are still in the file, in pages that are out of date. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theRowsBelowALostPageAreSalvagedAndNoRemovedOneComesBack(boolean crashed) throws IOException {
        FragileDisk disk = new FragileDisk();
        Driver driver = new Driver(H2Store.open(disk, SMALL));
        driver.commit(LongStream.range(1, 6_000)
                .mapToObj(sequence -> Rows.put(1, sequence, 200))
                .toList());
        driver.all(1);
        driver.commit(LongStream.range(1, 6_000)
                .filter(sequence -> sequence % 500 < 60 || sequence % 333 == 0)
                .mapToObj(sequence -> Rows.remove(1, sequence))
                .toList());
        List<String> rows = Rows.describe(driver.all(1));
        if (crashed) {
            driver.store.abandon();
        }
        driver.close();
        eraseRootOfRows(disk);

        FragileDisk copy = new FragileDisk();
        List<String> damage = Survey.run(disk, copy, remains -> List.copyOf(remains.damage()));
        assertThat(damage).anyMatch(finding -> finding.contains("first page of the table rows"));
        try (Driver salvaged = new Driver(H2Store.open(copy, SMALL))) {
            assertThat(Rows.describe(salvaged.all(1))).isEqualTo(rows);
        }
    }

    private static void eraseRootOfRows(FragileDisk disk) throws IOException {
        DiskFile file = disk.open(H2File.NAME);
        UnverifiedFile chunks = new UnverifiedFile(0, 0);
        MVStore store = OrderedPath.openStore(file, chunks);
        long root = chunks.positionOf(
                Table.openMap(store, "rows", false).getRootPage().getPos());
        store.closeImmediately();
        file.write(root, ByteBuffer.allocate(40));
    }
}
