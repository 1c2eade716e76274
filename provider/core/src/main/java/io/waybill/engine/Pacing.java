package io.waybill.engine;

import io.waybill.protocol.Reply;
import java.util.Iterator;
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
                return new Pause(placement.queue(), MOST_PAUSES, LONGEST_PAUSE_MS).over;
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
                    return new Pause(queue, 1, COMMIT_PAUSE_MS).over;
                }
            }
        }
        return null;
    }

    void afterDispatch(MessageQueue queue) {
        if (!queue.attention.pacedSenders.isEmpty() && !isBehind(queue, 4)) {
            List.copyOf(queue.attention.pacedSenders).forEach(Pause::moveOn);
        }
    }

    private boolean isBehind(MessageQueue queue, int fraction) {
        View whole = queue.window.whole;
        // Shares shrink when memory is tight, and what the sender has in flight must still fit then.
        long room = budget.of(whole) / (budget.isNearlyTight() ? 2 : 1);
        return !whole.receivers.isEmpty() && (whole.hasCold() || whole.bytes() > room / fraction);
    }

    /** One sender's wait for each of the queues that it last sent to. */
    final class Pause {
        private final CompletableFuture<Reply> over = new CompletableFuture<>();
        private final Iterator<Parcel.Placement> unchecked = lastSentTo.iterator();
        private final Timers.Timer timer = uptime.timer(this::review);
        private final long eachMs;
        private int left;
        private MessageQueue awaited;
        private long consumedBefore;
        private boolean movedOn;

        private Pause(MessageQueue behind, int pauses, long eachMs) {
            this.eachMs = eachMs;
            left = pauses;
            awaited = behind;
            await(behind);
            timer.armIn(eachMs);
        }

        private void await(MessageQueue queue) {
            awaited = queue;
            consumedBefore = queue.traffic.consumed;
            queue.attention.pacedSenders.add(this);
        }

        private void moveOn() {
            while (unchecked.hasNext()) {
                MessageQueue next = unchecked.next().queue();
                if (isBehind(next, 4)) {
                    awaited.attention.pacedSenders.remove(this);
                    await(next);
                    movedOn = true;
                    return;
                }
            }
            end();
        }

        private void review() {
            // A consumer that waits for the store is not slow, and more spilling would only make it wait longer.
            boolean gaining = movedOn
                    || awaited.traffic.consumed - consumedBefore >= BRISK_MESSAGES
                    || awaited.window.whole.loading;
            if (--left > 0 && gaining) {
                movedOn = false;
                consumedBefore = awaited.traffic.consumed;
                timer.armIn(eachMs);
            } else {
                end();
            }
        }

        private void end() {
            timer.cancel();
            awaited.attention.pacedSenders.remove(this);
            over.complete(Reply.DONE);
        }
    }
}
