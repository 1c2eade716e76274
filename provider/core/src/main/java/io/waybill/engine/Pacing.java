package io.waybill.engine;

import io.waybill.protocol.Reply;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Holds a fast sender back for a moment while its consumers are catching up, which is cheaper than spilling its
 * messages to the store and reading them again. The moment is short unless they are gaining fast, so a slow consumer never stops a sender.
 */
final class Pacing {
    private static final long LONGEST_PAUSE_MS = 20;

    private static final int MOST_PAUSES = 10;
    private static final int BRISK_MESSAGES = 64;

    /** Committed messages are worth a pause only about as long as H2 would take to write them. */
    private static final long COMMIT_PAUSE_MS = 4;

    private static final long COMMITTED_BYTES_FOR_A_PAUSE = 2 << 20;

    /** Behind more than this, consumers will not catch up in a moment. */
    private static final long DEEP_BYTES = 128 << 20;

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

    /** Notes a transaction of {@code bytes} whose last message went to {@code queues}. */
    void noteCommitted(List<Parcel.Placement> queues, long bytes) {
        lastSentTo = queues;
        for (Parcel.Placement placement : queues) {
            placement.queue().attention.unpacedBytes += bytes;
        }
    }

    /** Returns the delayed answer to the streamed send that has just been carried out, or null for no delay. */
    @Nullable
    CompletableFuture<Reply> pauseStream() {
        for (Parcel.Placement placement : lastSentTo) {
            if (isBehind(placement.queue(), 3)) {
                return pause(placement.queue(), MOST_PAUSES, LONGEST_PAUSE_MS);
            }
        }
        return null;
    }

    /** Returns the same for a commit. */
    @Nullable
    CompletableFuture<Reply> pauseCommit() {
        for (Parcel.Placement placement : lastSentTo) {
            MessageQueue queue = placement.queue();
            if (queue.attention.unpacedBytes >= COMMITTED_BYTES_FOR_A_PAUSE) {
                queue.attention.unpacedBytes = 0;
                if (queue.bytes < DEEP_BYTES && isBehind(queue, 3)) {
                    return pause(queue, 1, COMMIT_PAUSE_MS);
                }
            }
        }
        return null;
    }

    private CompletableFuture<Reply> pause(MessageQueue queue, int pauses, long eachMs) {
        CompletableFuture<Reply> resumed = new CompletableFuture<>();
        queue.attention.pacedSenders.add(resumed);
        endLater(resumed, queue, pauses, eachMs);
        return resumed;
    }

    private void endLater(CompletableFuture<Reply> resumed, MessageQueue queue, int pauses, long eachMs) {
        long consumedBefore = queue.traffic.consumed;
        Timers.Timer timer = uptime.timer(() -> {
            if (pauses > 1 && queue.traffic.consumed - consumedBefore >= BRISK_MESSAGES) {
                endLater(resumed, queue, pauses - 1, eachMs);
            } else {
                resume(queue);
            }
        });
        timer.armIn(eachMs);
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
