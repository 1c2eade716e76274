package io.waybill.jms;

import io.waybill.error.Refusal;
import io.waybill.protocol.Event;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** The thread that calls one session's message listeners, one message at a time. It lives while there are any. */
final class Listeners {
    /** How long a borrowed thread waits for another message, and how long it is kept when they do not stop. */
    private static final long LINGER_NS = 20_000_000;

    private static final long LOAN_NS = 1_000_000_000;

    private final WaybillSession session;
    private final Line line;
    private final Settlement settlement;
    private final boolean daemon;
    private final List<WaybillConsumer> consumers = new ArrayList<>();
    private int turn;
    private boolean running;
    private boolean borrows;
    /** The consumer whose listener has a message now. */
    private @Nullable WaybillConsumer busy;
    /** The thread inside a listener, which an application server's is during {@code Session.run}. */
    private volatile @Nullable Thread caller;

    Listeners(WaybillSession session, Line line, Settlement settlement, boolean daemon) {
        this.session = session;
        this.line = line;
        this.settlement = settlement;
        this.daemon = daemon;
    }

    /** Notes whether a consumer has a listener. The caller holds the line's lock. */
    void update(WaybillConsumer consumer, boolean listening) {
        consumers.remove(consumer);
        if (listening) {
            consumers.add(consumer);
            if (!running && !borrows) {
                running = true;
                Thread thread = new Thread(this::run, "waybill-listener");
                thread.setDaemon(daemon);
                thread.start();
            }
        }
        line.signal();
    }

    private void run() {
        line.lock();
        try {
            while (isWanted()) {
                if (!mayDeliver() || !deliverNext()) {
                    line.awaitChange();
                }
                // The thread is ours, and an interrupt that one listener left set would fail the next message too.
                Thread.interrupted();
            }
        } finally {
            running = false;
            line.unlock();
        }
    }

    private boolean isWanted() {
        return !consumers.isEmpty() && !session.isClosing() && !line.link.isLost();
    }

    private boolean mayDeliver() {
        return line.link.isStarted() && caller == null && settlement.isReadyForNext();
    }

    /** Starts no thread from now on, but borrows one whenever there is something to deliver. */
    void borrowFrom(Executor lender) {
        line.locked(() -> borrows = true);
        line.onChange(() -> {
            if (!running && isWanted() && mayDeliver() && hasNews()) {
                running = true;
                lender.execute(() -> line.locked(this::runOnLoan));
            }
        });
    }

    private void runOnLoan() {
        long nowNs = System.nanoTime();
        long dueNs = nowNs + LOAN_NS;
        long idleAtNs = nowNs + LINGER_NS;
        try {
            for (; isWanted() && nowNs - dueNs < 0 && nowNs - idleAtNs < 0; nowNs = System.nanoTime()) {
                if (mayDeliver() && deliverNext()) {
                    idleAtNs = System.nanoTime() + LINGER_NS;
                } else {
                    line.awaitChange(idleAtNs - nowNs);
                }
            }
        } catch (InterruptedException recalled) {
            Thread.currentThread().interrupt();
        } finally {
            running = false;
            line.signal();
        }
    }

    /** Returns false only if there is nothing to do until the next change. */
    private boolean deliverNext() {
        for (int tried = 0; tried < consumers.size(); tried++) {
            turn = (turn + 1) % consumers.size();
            WaybillConsumer consumer = consumers.get(turn);
            Inbox inbox = consumer.inbox();
            Event.Delivery delivery = inbox.take();
            if (delivery != null) {
                busy = consumer;
                call(Objects.requireNonNull(consumer.listener()), delivery, inbox);
                return true;
            }
            Refusal ended = inbox.ended();
            if (ended != null) {
                consumers.remove(consumer);
                session.report(ended);
                return true;
            }
        }
        // Asking for one consumer may have run the engine on this thread, and so brought news for another.
        return hasNews();
    }

    private boolean hasNews() {
        for (WaybillConsumer consumer : consumers) {
            if (consumer.inbox().hasNews()) {
                return true;
            }
        }
        return false;
    }

    /** Calls a listener, with the line's lock released meanwhile. {@code inbox} is null for a lent delivery. */
    void call(MessageListener listener, Event.Delivery delivery, @Nullable Inbox inbox) {
        caller = Thread.currentThread();
        try {
            Message message = session.handOver(delivery, inbox == null);
            if (message != null && !callUnlocked(listener, message) && settlement.isAutomatic()) {
                CompletableFuture<Reply> givenBack =
                        line.askAndWake(settlement.end((receipts, count) -> new Request.Rollback(receipts)));
                line.awaitUntil(() -> givenBack.isDone() || session.isClosing());
            }
            settlement.consumed(inbox == null ? 0 : inbox.size());
        } catch (JMSException lost) {
            // The connection has told its exception listener, and the queue manager has the message back.
        } finally {
            caller = null;
            busy = null;
            line.signal();
        }
    }

    private boolean callUnlocked(MessageListener listener, Message message) {
        line.unlock();
        try {
            listener.onMessage(message);
            return true;
        } catch (Throwable thrown) {
            Callbacks.logThrown("A MessageListener", thrown);
            return false;
        } finally {
            line.lock();
        }
    }

    boolean isCurrentThread() {
        return Thread.currentThread().equals(caller);
    }

    /** Waits until no listener has a message. */
    void awaitIdle() {
        line.awaitUntil(() -> caller == null);
    }

    /** Waits until this consumer's listener has returned, unless it is the caller. */
    void awaitIdle(WaybillConsumer consumer) {
        line.awaitUntil(() -> !consumer.equals(busy) || isCurrentThread());
    }
}
