package io.waybill.store.h2;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.settings.Settings;
import io.waybill.store.Effect;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplayRoomTest {
    private static final Settings SETTINGS = Settings.DEFAULTS.with("memoryLimit", "256MiB");

    @Test
    void aReplayOfBodiesThatHaveGoneFitsInTheBallast(@TempDir Path directory) throws IOException {
        Driver crashed = new Driver(H2Store.open(directory, SETTINGS));
        byte[] piece = Rows.content(1, 64 << 10);
        for (long id = 10; id < 910; id++) {
            crashed.append(List.of(
                    new Effect.PutPiece(id, 0, piece, true), new Effect.HoldBody(id, 1, true), Rows.put(1, id, 10)));
            crashed.commit(Rows.remove(1, id), new Effect.HoldBody(id, -1, true));
        }
        crashed.piece(10, 0);
        crashed.store.abandon();
        Path h2 = directory.resolve(H2File.NAME);
        long room = Files.size(h2) + Files.size(directory.resolve("waybill.ballast"));

        try (Driver reopened = new Driver(H2Store.open(directory, SETTINGS))) {
            assertThat(Files.size(h2)).as("the H2 file of an empty store").isLessThanOrEqualTo(room);
            assertThat(reopened.all(1)).isEmpty();
        }
    }
}
