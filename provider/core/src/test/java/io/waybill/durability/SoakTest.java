package io.waybill.durability;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Keeps the soak in working order. A run this short says nothing about growth. */
class SoakTest {
    @Test
    void everyMessageComesThroughTheRestartsAndTheParkedOneStays(@TempDir Path directory) throws Exception {
        assertThat(new Soak(directory.resolve("data")).run(Duration.ofSeconds(1), 2))
                .hasSize(8);
    }

    @Test
    void aSlowRiseIsToldFromASawtooth() {
        assertThat(trend(300, step -> 50 + step % 7 * 10).isFlat()).isTrue();
        assertThat(trend(300, step -> 50 + step % 7 * 10 + step / 10.0).isFlat())
                .isFalse();
        assertThat(trend(3, step -> 50).isFlat()).isFalse();
    }

    private static Trend trend(int steps, IntToDoubleFunction sample) {
        Trend trend = new Trend("heap", 8);
        for (int step = 0; step < steps; step++) {
            trend.add(sample.applyAsDouble(step));
        }
        return trend;
    }
}
