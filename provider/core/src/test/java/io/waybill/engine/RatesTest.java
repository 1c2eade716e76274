package io.waybill.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.QueueSettings;
import io.waybill.admin.Traffic;
import io.waybill.store.Row;
import org.junit.jupiter.api.Test;

class RatesTest {
    private long nowMs;
    private final Timers uptime = new Timers(() -> nowMs);
    private final Rates rates = new Rates(uptime);
    private final MessageQueue queue =
            new MessageQueue(1, "orders", MessageQueue.Role.APPLICATION, true, QueueSettings.DEFAULTS, null);

    private void pass(int seconds, int arrivalsPerSecond) {
        for (int i = 0; i < seconds; i++) {
            if (arrivalsPerSecond > 0) {
                queue.traffic.arrived += arrivalsPerSecond;
                rates.noteChange(queue);
            }
            nowMs += 1_000;
            uptime.run();
        }
    }

    @Test
    void theLastMinuteForgetsWhatIsOlderAndAQuietQueueNeedsNoTimer() {
        pass(182, 10);
        assertThat(queue.traffic.lastMinute().arrived()).isBetween(550L, 600L);

        pass(65, 0);
        assertThat(queue.traffic.lastMinute()).isEqualTo(Traffic.NONE);
        assertThat(uptime.nextAtMs()).isEqualTo(Row.NEVER);

        pass(1, 7);
        assertThat(queue.traffic.lastMinute().arrived()).isEqualTo(7);
    }
}
