package io.waybill.jms;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.jms.errors.JmsErrors;
import io.waybill.message.Body;
import io.waybill.message.Envelope;
import io.waybill.protocol.Channel;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import io.waybill.protocol.Wakeups;
import jakarta.jms.JMSException;
import java.util.ArrayDeque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One session's share of a link, and the lock that guards the session's state. */
final class Line {
    final Link link;
    final int id;
    private final ReentrantLock lock = new ReentrantLock();

    /** The threads that sleep until a change. The first {@code due} of them are woken when the lock is released. */
    private final ArrayDeque<Thread> sleepers = new ArrayDeque<>(2);

    private int due;
    private Channel.@Nullable Turn turn;
    private @Nullable Thread reader;
    private volatile boolean changedDuringTurn;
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
        Thread sleeper = null;
        for (; due > 0 && lock.getHoldCount() == 1; due--) {
            if (sleeper != null) {
                Wakeups.wake(sleeper);
            }
            sleeper = sleepers.remove();
        }
        lock.unlock();
        if (sleeper != null) {
            Wakeups.wake(sleeper);
        }
    }

    void locked(Runnable action) {
        lock.lock();
        try {
            action.run();
        } finally {
            unlock();
        }
    }

    <T> T holding(Supplier<T> action) {
        lock.lock();
        try {
            return action.get();
        } finally {
            unlock();
        }
    }

    /** Wakes every waiter. The caller holds the lock. */
    void signal() {
        due = sleepers.size();
        if (turn != null && !changedDuringTurn) {
            changedDuringTurn = true;
            if (!Thread.currentThread().equals(reader)) {
                turn.wake();
            }
        }
        onChange.run();
    }

    void wake() {
        locked(this::signal);
    }

    /** Waits for a change, through interrupts. It may return without one. */
    void awaitChange() {
        boolean interrupted = Thread.interrupted();
        pause(Long.MAX_VALUE);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Waits for a change, for at most {@code nanos} unless that is {@link Long#MAX_VALUE}. It may return without one. */
    void awaitChange(long nanos) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        pause(nanos);
    }

    private void pause(long nanos) {
        if (!readUntilChange(nanos)) {
            sleep(nanos);
        }
    }

    private void sleep(long nanos) {
        Thread self = Thread.currentThread();
        int holds = lock.getHoldCount();
        sleepers.add(self);
        link.countSleepers(1);
        for (int i = 0; i < holds; i++) {
            unlock();
        }
        if (nanos == Long.MAX_VALUE) {
            LockSupport.park(this);
        } else {
            LockSupport.parkNanos(this, nanos);
        }
        link.countSleepers(-1);
        for (int i = 0; i < holds; i++) {
            lock.lock();
        }
        sleepers.remove(self);
    }

    /** Waits by reading what the queue manager sends, and returns false if the channel does not allow that now. */
    private boolean readUntilChange(long nanos) {
        Channel.Turn taken = turn == null && lock.getHoldCount() == 1 ? link.takeTurn() : null;
        if (taken == null) {
            return false;
        }
        turn = taken;
        reader = Thread.currentThread();
        changedDuringTurn = false;
        unlock();
        try {
            taken.readUntil(() -> changedDuringTurn, nanos);
        } finally {
            lock.lock();
            turn = null;
            reader = null;
        }
        return true;
    }

    void awaitUntil(BooleanSupplier condition) {
        lock.lock();
        try {
            while (!condition.getAsBoolean()) {
                awaitChange();
            }
        } finally {
            unlock();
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
        return link.await(ask(request));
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
                byte[] piece = ((Reply.Piece) link.join(current)).bytes();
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
