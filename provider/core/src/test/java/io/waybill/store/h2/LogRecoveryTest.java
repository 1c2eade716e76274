package io.waybill.store.h2;

import static io.waybill.store.h2.Rows.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.waybill.error.Refusal;
import io.waybill.settings.Settings;
import java.io.IOException;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Faults that matter only in pairs. */
class LogRecoveryTest {
    private static final String SECOND_SEGMENT = "waybill-000000000002.wal";

    /** Makes the disk keep nothing that it need not. */
    @SuppressWarnings("serial")
    private static final class Worst extends Random {
        @Override
        protected int next(int bits) {
            return 0;
        }
    }

    private static Driver open(FragileDisk disk) {
        return new Driver(H2Store.open(disk, Settings.DEFAULTS));
    }

    @Test
    void theLossOfTheNewestSegmentIsNoticedAfterAPowerCut() throws IOException {
        FragileDisk disk = new FragileDisk();
        Driver driver = open(disk);
        driver.commit(put(1, 10, 200_000));
        await().until(() -> disk.list().contains(SECOND_SEGMENT));
        for (int sequence = 11; sequence < 13; sequence++) {
            driver.commit(put(1, sequence, 100_000));
        }
        driver.store.abandon();
        disk.cutPower(new Worst());
        disk.delete(SECOND_SEGMENT);
        assertThatThrownBy(() -> open(disk)).isInstanceOf(Refusal.class).hasMessageContaining(SECOND_SEGMENT);
    }

    @Test
    void aPowerCutWhileRecoveringFromAFailedSyncLeavesAStoreThatOpens() {
        for (int changes = 0; changes < 25; changes++) {
            FragileDisk disk = new FragileDisk();
            Driver driver = open(disk);
            driver.commit(put(1, 10, 100));
            disk.failSyncsOf(".wal");
            assertThatThrownBy(() -> driver.commit(put(1, 11, 100))).isInstanceOf(Refusal.class);
            disk.spoilSync("waybill-000000000001.wal", new Worst());
            disk.failSyncsOf("no file");

            disk.dieAfter(changes);
            try {
                open(disk).store.abandon();
            } catch (Refusal cutShort) {
                assertThat(cutShort).hasMessageContaining("the disk is gone");
            }
            disk.cutPower(new Worst());
            disk.dieAfter(Long.MAX_VALUE);
            try (Driver reopened = open(disk)) {
                assertThat(reopened.sequences(1)).startsWith(10L);
            }
        }
    }
}
