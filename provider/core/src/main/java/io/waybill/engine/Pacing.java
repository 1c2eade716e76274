package io.waybill.engine;

import io.waybill.protocol.Reply;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Holds a streaming sender back for a moment while its consumers are catching up, which is cheaper than spilling its
 * messages to the store and reading them again. The moment is short unless they are gaining fast, so a slow consumer never stops a sender.
 */
final class Pacing {
    private static final long LONGEST_PAUSE_MS = 20;

    private static final int MOST_PAUSES = 10;
    private static final int BRISK_MESSAGES = 64;

    private final Budget budget;
    private final Timers uptime;
    private List<Parcel.Placement> lastSentTo = List.of();

    Pacing(Budget budget, Timers uptime) {
        this.budget = budget;
        this.uptime = uptime;
    }

    void noteSentTo(List<Parcel.Placement> queues) {
        lastSentTo = queues;
    }

    /** Returns the delayed answer to the streamed send that has just been carried out, or null for no delay. */
    @Nullable
    CompletableFuture<Reply> pause() {
        for (Parcel.Placement placement : lastSentTo) {
            MessageQueue queue = placement.queue();
            if (isBehind(queue, 3)) {
                CompletableFuture<Reply> resumed = new CompletableFuture<>();
                queue.attention.pacedSenders.add(resumed);
                endLater(resumed, queue, MOST_PAUSES);
                return resumed;
            }
        }
        return null;
    }

    private void endLater(CompletableFuture<Reply> resumed, MessageQueue queue, int pauses) {
        long consumedBefore = queue.traffic.consumed;
        Timers.Timer timer = uptime.timer(() -> {
            if (pauses > 1 && queue.traffic.consumed - consumedBefore >= BRISK_MESSAGES) {
                endLater(resumed, queue, pauses - 1);
            } else {
                resume(queue);
            }
        });
        timer.armIn(LONGEST_PAUSE_MS);
        var unused = resumed.thenRun(timer::cancel);
    }

    void afterDispatch(MessageQueue queue) {
        if (!queue.attention.pacedSenders.isEmpty() && !isBehind(queue, 4)) {
            resume(queue);
        }
    }

    private boolean isBehind(MessageQueue queue, int fraction) {
        View whole = queue.window.whole;
        // Shares shrink when memory is tight, and what the sender has in flight must still fit then.
        long room = budget.of(whole) / (budget.isNearlyTight() ? 2 : 1);
        return !whole.receivers.isEmpty() && (whole.hasCold() || whole.bytes() > room / fraction);
    }

    private static void resume(MessageQueue queue) {
        List<CompletableFuture<Reply>> paused = List.copyOf(queue.attention.pacedSenders);
        queue.attention.pacedSenders.clear();
        paused.forEach(sender -> sender.complete(Reply.DONE));
    }
}
