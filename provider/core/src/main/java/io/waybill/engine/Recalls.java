package io.waybill.engine;

import io.waybill.protocol.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Fetches back prefetched messages that would do better elsewhere, or that someone needs to see. */
final class Recalls {
    /** How long a message may lie in one consumer's buffer while another has nothing. */
    private static final long PATIENCE_MS = 20;

    private static final long OVERTAKE_INTERVAL_MS = 100;
    /** How long anyone waits for a client that does not answer. */
    private static final long LONGEST_WAIT_MS = 1_000;

    private final Timers uptime;

    Recalls(Timers uptime) {
        this.uptime = uptime;
    }

    /** Recalls all of a queue's prefetched messages. The result completes when they are back, or soon regardless. */
    CompletableFuture<Reply> recallAll(MessageQueue queue) {
        for (Receiver receiver : queue.receivers) {
            receiver.recall();
        }
        CompletableFuture<Reply> back = new CompletableFuture<>();
        if (isAnyRecalled(queue)) {
            queue.attention.awaitingRecalls.add(back);
            bound(back, () -> {
                back.complete(Reply.DONE);
                queue.attention.awaitingRecalls.removeIf(CompletableFuture::isDone);
            });
        } else {
            back.complete(Reply.DONE);
        }
        return back;
    }

    private void bound(CompletableFuture<Reply> wait, Runnable giveUp) {
        Timers.Timer timer = uptime.timer(giveUp);
        timer.armIn(LONGEST_WAIT_MS);
        var unused = wait.thenRun(timer::cancel);
    }

    private static boolean isAnyRecalled(MessageQueue queue) {
        for (Receiver receiver : queue.receivers) {
            if (receiver.isRecalled()) {
                return true;
            }
        }
        return false;
    }

    /** Recalls for a consumer that polled and found the queue empty, and returns whether it must wait. */
    boolean recallFor(Receiver poller) {
        boolean waiting = false;
        for (Receiver other : poller.queue.receivers) {
            if (!other.equals(poller) && hasSomethingFor(other, poller.view)) {
                other.recall();
                waiting |= other.msSinceRecall() < LONGEST_WAIT_MS;
            }
        }
        if (waiting && poller.poll != null) {
            bound(poller.poll, poller::answerPoll);
        }
        return waiting;
    }

    private static boolean hasSomethingFor(Receiver holder, View view) {
        for (Entry entry : holder.ahead) {
            if (holder.queue.groups.mayMove(entry) && view.matches(entry)) {
                return true;
            }
        }
        return false;
    }

    /** Lets a message of higher priority overtake prefetched ones, but not so often that nothing moves. */
    void makeWayFor(Entry urgent, View view) {
        for (Receiver receiver : view.receivers) {
            if (!receiver.ahead.isEmpty()
                    && receiver.ahead.getLast().lane() > urgent.lane()
                    && uptime.nowMs() >= receiver.nextOvertakeAtMs) {
                receiver.nextOvertakeAtMs = uptime.nowMs() + OVERTAKE_INTERVAL_MS;
                receiver.recall();
            }
        }
    }

    /** Looks at a queue that has just been dispatched. */
    void afterDispatch(MessageQueue queue) {
        Attention attention = queue.attention;
        if (!attention.awaitingRecalls.isEmpty() && !isAnyRecalled(queue)) {
            List<CompletableFuture<Reply>> waiting = List.copyOf(attention.awaitingRecalls);
            attention.awaitingRecalls.clear();
            waiting.forEach(back -> back.complete(Reply.DONE));
        }
        if (queue.receivers.size() > 1) {
            planReview(queue);
        }
    }

    private void planReview(MessageQueue queue) {
        if (!queue.attention.reviewPlanned) {
            queue.attention.reviewPlanned = true;
            uptime.timer(() -> review(queue)).armIn(PATIENCE_MS);
        }
    }

    /**
     * A consumer with credit and nothing ahead is starving, and others give way to it. One that has credit but has
     * reported no progress may be starving too, or stuck: recalling its own messages shows which.
     */
    private void review(MessageQueue queue) {
        queue.attention.reviewPlanned = false;
        long overdueMs = uptime.nowMs() - PATIENCE_MS;
        List<View> starving = new ArrayList<>();
        for (View view : queue.window.views) {
            if (!view.loading && view.hungry.stream().anyMatch(receiver -> receiver.ahead.isEmpty())) {
                starving.add(view);
            }
        }
        for (Receiver holder : queue.receivers) {
            if (holder.isRecalled() || holder.ahead.isEmpty()) {
                continue;
            }
            boolean stalled = !holder.takeProgress() && holder.hasCredit();
            boolean wanted = stalled || starving.stream().anyMatch(view -> hasSomethingFor(holder, view));
            if (wanted && holder.ahead.getFirst().deliveredAtUptimeMs <= overdueMs) {
                holder.recall();
            } else if (wanted || holder.hasCredit()) {
                planReview(queue);
            }
        }
    }
}
