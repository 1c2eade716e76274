package io.waybill.jms;

import io.waybill.protocol.Reply;
import jakarta.jms.CompletionListener;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A session's asynchronous sends, whose listeners are called one at a time and in the order of sending. */
final class Completions {
    private static final int MOST_UNANSWERED = 2_048;
    private static final long MOST_UNANSWERED_BYTES = 16 << 20;

    private record Pending(Message message, CompletionListener listener, CompletableFuture<Reply> answer) {}

    private final Line line;
    private final @Nullable ClassLoader loader = Thread.currentThread().getContextClassLoader();
    private final ArrayDeque<Pending> pending = new ArrayDeque<>();
    private final List<Pending> due = new ArrayList<>();
    private int unanswered;
    private long unansweredBytes;
    private boolean calling;
    private volatile @Nullable Thread caller;

    Completions(Line line) {
        this.line = line;
    }

    /** Waits until another send may be under way. The caller holds the line's lock. */
    void awaitRoom() {
        while (unanswered >= MOST_UNANSWERED || unansweredBytes >= MOST_UNANSWERED_BYTES) {
            line.awaitChange();
        }
    }

    /** Adds a send that has just been made. The caller holds the line's lock. */
    void add(Message message, CompletionListener listener, CompletableFuture<Reply> answer, long bytes) {
        pending.add(new Pending(message, listener, answer));
        if (unanswered++ == 0) {
            line.link.countSleepers(1);
        }
        unansweredBytes += bytes;
        var unused = answer.whenComplete((reply, failure) -> answered(bytes));
    }

    private void answered(long bytes) {
        line.lock();
        try {
            boolean wasFull = unanswered >= MOST_UNANSWERED || unansweredBytes >= MOST_UNANSWERED_BYTES;
            if (--unanswered == 0) {
                line.link.countSleepers(-1);
            }
            unansweredBytes -= bytes;
            if (wasFull || unanswered == 0) {
                line.signal();
            }
            if (!calling) {
                calling = true;
                Callbacks.run(loader, this::callListeners);
            }
        } finally {
            line.unlock();
        }
    }

    private void callListeners() {
        while (line.holding(this::collectDue)) {
            due.forEach(this::call);
        }
    }

    private boolean collectDue() {
        due.clear();
        while (!pending.isEmpty() && pending.getFirst().answer.isDone()) {
            due.add(pending.removeFirst());
        }
        calling = !due.isEmpty();
        caller = calling ? Thread.currentThread() : null;
        if (!calling) {
            line.signal();
        }
        return calling;
    }

    private void call(Pending send) {
        try {
            try {
                line.link.await(send.answer);
            } catch (JMSException refused) {
                send.listener.onException(send.message, refused);
                return;
            }
            send.listener.onCompletion(send.message);
        } catch (RuntimeException | Error thrown) {
            Callbacks.logThrown("A CompletionListener", thrown);
        }
    }

    boolean isCurrentThread() {
        return Thread.currentThread().equals(caller);
    }

    void awaitAnswers() {
        line.awaitUntil(() -> unanswered == 0);
    }

    /** Waits until every send has completed and its listener has returned. */
    void awaitAll() {
        line.awaitUntil(() -> pending.isEmpty() && !calling);
    }
}
