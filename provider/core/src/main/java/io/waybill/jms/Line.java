package io.waybill.jms;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.jms.errors.JmsErrors;
import io.waybill.message.Body;
import io.waybill.message.Envelope;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import jakarta.jms.JMSException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One session's share of a link, and the lock that guards the session's state. */
final class Line {
    final Link link;
    final int id;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();
    private volatile Runnable onChange = () -> {};
    private volatile Runnable onRestored = () -> {};

    Line(Link link, int id) {
        this.link = link;
        this.id = id;
        link.lines().add(this);
    }

    void lock() {
        lock.lock();
    }

    void unlock() {
        lock.unlock();
    }

    void locked(Runnable action) {
        lock.lock();
        try {
            action.run();
        } finally {
            lock.unlock();
        }
    }

    <T> T holding(Supplier<T> action) {
        lock.lock();
        try {
            return action.get();
        } finally {
            lock.unlock();
        }
    }

    /** Wakes every waiter. The caller holds the lock. */
    void signal() {
        changed.signalAll();
        onChange.run();
    }

    void wake() {
        locked(this::signal);
    }

    @SuppressWarnings("WaitNotInLoop") // Its callers loop.
    void awaitChange() {
        changed.awaitUninterruptibly();
    }

    /** Waits for a change, for at most {@code nanos} unless that is {@link Long#MAX_VALUE}. */
    @SuppressWarnings("WaitNotInLoop") // Its callers loop.
    void awaitChange(long nanos) throws InterruptedException {
        if (nanos == Long.MAX_VALUE) {
            changed.await();
        } else {
            changed.awaitNanos(nanos);
        }
    }

    void awaitUntil(BooleanSupplier condition) {
        lock.lock();
        try {
            while (!condition.getAsBoolean()) {
                changed.awaitUninterruptibly();
            }
        } finally {
            lock.unlock();
        }
    }

    /** Has {@code action} run under the lock whenever waiters are woken. */
    void onChange(Runnable action) {
        onChange = action;
    }

    void onRestored(Runnable action) {
        onRestored = action;
    }

    void restored() {
        locked(onRestored);
    }

    /** Sends a request that needs no answer. Events may be heard before this returns. */
    void tell(Request request) {
        link.send(id, request, null);
    }

    CompletableFuture<Reply> ask(Request request) {
        return link.ask(id, request);
    }

    /** Sends a request, and wakes the waiters when it is answered. */
    CompletableFuture<Reply> askAndWake(Request request) {
        CompletableFuture<Reply> answer = ask(request);
        if (!answer.isDone()) {
            var unused = answer.whenComplete((reply, failure) -> wake());
        }
        return answer;
    }

    Reply call(Request request) throws JMSException {
        return Link.await(ask(request));
    }

    /** Returns a message's body, fetching it if need be, or null if the message has gone. Call it without the lock. */
    byte @Nullable [] bodyOf(Envelope envelope) throws JMSException {
        Body body = envelope.body();
        if (body.bytes() != null) {
            return body.bytes();
        }
        byte[] whole = new byte[body.length()];
        CompletableFuture<Reply> next = ask(new Request.FetchPiece(body.id(), 0));
        for (int index = 0; index < body.pieces(); index++) {
            CompletableFuture<Reply> current = next;
            if (index + 1 < body.pieces()) {
                next = ask(new Request.FetchPiece(body.id(), index + 1));
            }
            try {
                byte[] piece = ((Reply.Piece) current.join()).bytes();
                System.arraycopy(piece, 0, whole, index * Body.PIECE_BYTES, piece.length);
            } catch (CompletionException failed) {
                Refusal refusal = Link.refusalIn(failed);
                if (refusal.code() == ErrorCode.INTERRUPTED || refusal.code() == ErrorCode.MQ_ERROR_MESSAGE_NOT_FOUND) {
                    return null;
                }
                throw JmsErrors.translate(refusal);
            }
        }
        return whole;
    }

    void release() {
        link.lines().remove(this);
    }
}
