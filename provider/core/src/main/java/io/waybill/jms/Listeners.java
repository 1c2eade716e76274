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
import org.jspecify.annotations.Nullable;

/** The thread that calls one session's message listeners, one message at a time. It lives while there are any. */
final class Listeners {
    private final WaybillSession session;
    private final Line line;
    private final Settlement settlement;
    private final boolean daemon;
    private final List<WaybillConsumer> consumers = new ArrayList<>();
    private int turn;
    private boolean running;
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
            if (!running) {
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
            while (!consumers.isEmpty() && !session.isClosing() && !line.link.isLost()) {
                if (!line.link.isStarted() || caller != null || !settlement.isReadyForNext() || !deliverNext()) {
                    line.awaitChange();
                }
            }
        } finally {
            running = false;
            line.unlock();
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
