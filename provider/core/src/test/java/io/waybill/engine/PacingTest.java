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

/** A sender has run so far ahead of its consumer that its messages have spilled. */
class PacingTest {
    private static final int PAUSE_MS = 20;
    private static final int BRISK_PER_PAUSE = 64;

    private long nowMs;
    private final Timers uptime = new Timers(() -> nowMs);
    private final Budget budget = new Budget(64 << 20, () -> 1);
    private final Pacing pacing = new Pacing(budget, uptime);
    private final Store store = H2Store.inMemory(Settings.DEFAULTS);
    private final MessageQueue queue = queue(1);
    private final View view = queue.window.whole;

    @BeforeEach
    void runAhead() {
        pacing.noteSentTo(List.of(spill(queue)));
    }

    private static MessageQueue queue(int id) {
        return new MessageQueue(id, "orders" + id, MessageQueue.Role.APPLICATION, true, QueueSettings.DEFAULTS, null);
    }

    private Parcel.Placement spill(MessageQueue behind) {
        Client client = new Client(new Hello(UUID.randomUUID(), 0, null), event -> {});
        ClientSession session = new ClientSession(1, client, new Effects(store, uptime));
        behind.window.whole.receivers.add(new Receiver(1, session, behind, behind.window.whole, 1, budget, uptime));
        behind.window.whole.markAllCold();
        return new Parcel.Placement(behind, null, null);
    }

    private void catchUp(MessageQueue behind) {
        behind.window.whole.beginRead(behind.id, 1, 1);
        behind.window.whole.endRead(Page.END);
        pacing.afterDispatch(behind);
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

        catchUp(queue);

        assertThat(sender).isCompletedWithValue(Reply.DONE);
        assertThat(pacing.pauseStream()).isNull();
    }

    @Test
    void aSenderToSeveralQueuesWaitsForTheLastToCatchUp() {
        MessageQueue other = queue(2);
        pacing.noteSentTo(List.of(new Parcel.Placement(queue, null, null), spill(other)));
        CompletableFuture<Reply> sender = pacing.pauseStream();

        catchUp(queue);
        assertThat(sender).isNotDone();
        catchUp(other);
        assertThat(sender).isDone();
    }

    @Test
    void aConsumerThatWaitsForTheStoreCountsAsBrisk() {
        view.loading = true;

        assertThat(msHeld(pacing.pauseStream(), 0)).isEqualTo(10 * PAUSE_MS);
    }

    @Test
    void commitsAreHeldFourMillisecondsForEachTwoMebibytesUnlessTheQueueIsDeep() {
        List<Parcel.Placement> queues = List.of(new Parcel.Placement(queue, null, null));
        pacing.noteCommitted(queues, 1 << 20);
        assertThat(pacing.pauseCommit()).isNull();
        pacing.noteCommitted(queues, 1 << 20);
        assertThat(msHeld(pacing.pauseCommit(), BRISK_PER_PAUSE)).isEqualTo(4);
        pacing.noteCommitted(queues, 1 << 20);
        assertThat(pacing.pauseCommit()).isNull();

        queue.bytes = 128 << 20;
        pacing.noteCommitted(queues, 2 << 20);
        assertThat(pacing.pauseCommit()).isNull();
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
