package io.waybill.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.QueueSettings;
import io.waybill.protocol.Hello;
import io.waybill.protocol.Reply;
import io.waybill.settings.Settings;
import io.waybill.store.Page;
import io.waybill.store.Store;
import io.waybill.store.h2.H2Store;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A streaming sender has run so far ahead of its consumer that its messages have spilled. */
class PacingTest {
    private static final int PAUSE_MS = 20;
    private static final int BRISK_PER_PAUSE = 64;

    private long nowMs;
    private final Timers uptime = new Timers(() -> nowMs);
    private final Budget budget = new Budget(64 << 20, () -> 1);
    private final Pacing pacing = new Pacing(budget, uptime);
    private final Store store = H2Store.inMemory(Settings.DEFAULTS);
    private final MessageQueue queue =
            new MessageQueue(1, "orders", MessageQueue.Role.APPLICATION, true, QueueSettings.DEFAULTS, null);
    private final View view = queue.window.whole;

    @BeforeEach
    void runAhead() {
        Client client = new Client(new Hello(UUID.randomUUID(), 0, null), event -> {});
        ClientSession session = new ClientSession(1, client, new Effects(store, uptime));
        view.receivers.add(new Receiver(1, session, queue, view, 1, budget, uptime));
        view.markAllCold();
        pacing.noteSentTo(List.of(new Parcel.Placement(queue, null, null)));
    }

    @AfterEach
    void releaseStore() {
        store.abandon();
    }

    @Test
    void aBriskConsumerHoldsTheSenderForTenPausesAndNoMore() {
        assertThat(msHeld(pacing.pauseStream(), BRISK_PER_PAUSE)).isEqualTo(10 * PAUSE_MS);
    }

    @Test
    void aSlowConsumerHoldsTheSenderForOnePause() {
        assertThat(msHeld(pacing.pauseStream(), BRISK_PER_PAUSE - 1)).isEqualTo(PAUSE_MS);
        assertThat(msHeld(pacing.pauseStream(), 0)).isEqualTo(PAUSE_MS);
    }

    @Test
    void theFirstSlowPauseIsTheLastHoweverBriskTheEarlierOnes() {
        CompletableFuture<Reply> sender = pacing.pauseStream();
        queue.traffic.consumed += 100 * BRISK_PER_PAUSE;

        assertThat(msHeld(sender, 0)).isEqualTo(2 * PAUSE_MS);
    }

    @Test
    void aConsumerThatCatchesUpFreesTheSenderAtOnce() {
        CompletableFuture<Reply> sender = pacing.pauseStream();
        pacing.afterDispatch(queue);
        assertThat(sender).isNotDone();

        view.beginRead(queue.id, 1, 1);
        view.endRead(Page.END);
        pacing.afterDispatch(queue);

        assertThat(sender).isCompletedWithValue(Reply.DONE);
        assertThat(pacing.pauseStream()).isNull();
    }

    @Test
    void aQueueWithNoConsumerHoldsNoSender() {
        view.receivers.clear();

        assertThat(pacing.pauseStream()).isNull();
    }

    /** Moves the clock until the sender is free, or for a second at most. */
    private long msHeld(CompletableFuture<Reply> sender, int consumedPerPause) {
        long heldMs = 0;
        for (; !sender.isDone() && heldMs < 1_000; heldMs++) {
            queue.traffic.consumed += heldMs % PAUSE_MS == 0 ? consumedPerPause : 0;
            nowMs++;
            uptime.run();
            pacing.afterDispatch(queue);
        }
        return heldMs;
    }
}
