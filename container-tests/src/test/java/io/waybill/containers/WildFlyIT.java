package io.waybill.containers;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.protocol.Request;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

class WildFlyIT extends ServerContract {
    @Override
    Server unpack() throws IOException {
        return new WildFly("-Xmx512m " + Server.QUICK_START);
    }

    @Test
    @Order(DISRUPTIVE)
    void aKillJustAfterWaybillHasCommittedLeavesALogRecordThatClears() throws Exception {
        killAt(Request.XaCommit.class, true, () -> waybill.send("in", "record finished"));
        assertThat(logRecords()).isNotEmpty();

        restartAndAwaitRecovery();

        Programs.await().untilAsserted(() -> assertThat(logRecords()).isEmpty());
        assertThat(database.entries()).containsOnlyOnce("record finished");
        assertThat(waybill.take("out", 1)).containsExactly("record finished #1");
    }

    private List<Path> logRecords() throws IOException {
        Path records = server.home.resolve("standalone/data/tx-object-store/ShadowNoFileLockStore/defaultStore"
                + "/StateManager/BasicAction/TwoPhaseCoordinator/AtomicAction");
        try (Stream<Path> files = Files.list(records)) {
            return files.toList();
        }
    }
}
