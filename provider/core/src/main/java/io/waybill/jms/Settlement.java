package io.waybill.jms;

import io.waybill.error.Refusal;
import io.waybill.jms.errors.JmsErrors;
import io.waybill.protocol.Event;
import io.waybill.protocol.Receipt;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * What a session has sent and received and not yet settled, and how its mode settles it. Its methods need the line's
 * lock, except those of the {@link Origin} that it gives to messages.
 */
final class Settlement {
    /** With this many more at hand, an acknowledgment that need not be strict waits for theirs. */
    private static final int WORTH_WAITING_FOR = 16;

    private static final int MOST_DEFERRED = 256;
    private static final long DEFERRED_MS = 10;

    private final Line line;
    private final int mode;
    private final Tally inHand = new Tally();
    private final Tally deferred = new Tally();
    private int sends;
    /** Messages that a listener still has, but that a reconnection has returned to their queue. */
    private int takenBack;
    /** Counts settlements, so that a message can tell whether its own has passed. */
    private long round;

    private volatile boolean inBranch;
    private boolean flushPlanned;
    private @Nullable CompletableFuture<Reply> unconfirmed;
    private @Nullable Refusal fence;

    /** Some deliveries, as the receipts that cover them. */
    private static final class Tally {
        final List<Receipt> receipts = new ArrayList<>(2);
        int count;
        boolean durable;

        void add(Receipt receipt, int messages, boolean cumulative) {
            count += messages;
            for (int i = receipts.size() - 1; cumulative && i >= 0; i--) {
                if (receipts.get(i).consumer() == receipt.consumer()) {
                    receipts.set(i, receipt);
                    return;
                }
            }
            receipts.add(receipt);
        }

        List<Receipt> take() {
            List<Receipt> taken = receipts.size() == 1 ? List.of(receipts.get(0)) : List.copyOf(receipts);
            receipts.clear();
            count = 0;
            durable = false;
            return taken;
        }
    }

    Settlement(Line line, int mode) {
        this.line = line;
        this.mode = mode;
        line.onRestored(() -> {
            // The queue manager has taken these back. Other modes keep theirs, to be told so when they settle.
            deferred.take();
            if (isAutomatic()) {
                takenBack += inHand.count;
                inHand.take();
            }
        });
    }

    boolean isAutomatic() {
        return !inBranch && (mode == Session.AUTO_ACKNOWLEDGE || mode == Session.DUPS_OK_ACKNOWLEDGE);
    }

    Request.Unit unit() {
        return inBranch
                ? Request.Unit.BRANCH
                : mode == Session.SESSION_TRANSACTED ? Request.Unit.LOCAL : Request.Unit.NONE;
    }

    long round() {
        return round;
    }

    /** Returns whether the next send passes the limit of a transaction, and so is to be refused to its sender's face. */
    boolean isFull() {
        return sends >= line.link.limits().maxTransactionMessages();
    }

    /** Counts a transactional send, or with -1 takes back one of that round that was refused. */
    void countSend(long ofRound, int change) {
        if (ofRound == round) {
            sends += change;
        }
    }

    /** Returns whether the application may be handed a message: at most one can come again after a failure. */
    boolean isReadyForNext() {
        return unconfirmed == null || unconfirmed.isDone();
    }

    /** Notes that the application has a delivery. One that was lent by a connection consumer is receipted singly. */
    void hand(Event.Delivery delivery, boolean lent) {
        inHand.add(new Receipt(delivery.consumer(), delivery.tag()), 1, !lent);
        inHand.durable |= delivery.durable();
    }

    /** Undoes the last {@link #hand}. */
    void unhand(Event.Delivery delivery) {
        if (inHand.count <= 1) {
            inHand.take();
        } else {
            inHand.add(new Receipt(delivery.consumer(), delivery.tag() - 1), -1, true);
        }
    }

    /** Acknowledges what is in hand, if the mode does so by itself. {@code buffered} more messages are waiting. */
    void consumed(int buffered) {
        takenBack = 0;
        if (!isAutomatic() || inHand.count == 0) {
            return;
        }
        round++;
        if (mode == Session.AUTO_ACKNOWLEDGE && inHand.durable) {
            flush();
            int count = inHand.count;
            unconfirmed = line.askAndWake(new Request.Acknowledge(inHand.take(), count));
        } else if (buffered == 0 && deferred.count == 0) {
            int count = inHand.count;
            line.tell(new Request.Acknowledge(inHand.take(), count));
        } else {
            defer(buffered);
        }
    }

    private void defer(int buffered) {
        int count = inHand.count;
        for (Receipt receipt : inHand.take()) {
            deferred.add(receipt, count, true);
            count = 0;
        }
        if (buffered < WORTH_WAITING_FOR || deferred.count >= MOST_DEFERRED) {
            flush();
        } else if (!flushPlanned) {
            flushPlanned = true;
            CompletableFuture.delayedExecutor(DEFERRED_MS, TimeUnit.MILLISECONDS, Callbacks.POOL)
                    .execute(() -> line.locked(() -> {
                        flushPlanned = false;
                        flush();
                    }));
        }
    }

    /** Sends the acknowledgments that were waiting for company. */
    void flush() {
        int count = deferred.count;
        if (count > 0) {
            line.tell(new Request.Acknowledge(deferred.take(), count));
        }
    }

    /** Ends the round with the request that {@code settle} makes of its receipts and its count of messages. */
    CompletableFuture<Reply> settle(BiFunction<List<Receipt>, Integer, Request> settle) {
        return line.ask(end(settle));
    }

    Request end(BiFunction<List<Receipt>, Integer, Request> settle) {
        flush();
        int messages = inHand.count + sends;
        sends = 0;
        round++;
        return settle.apply(inHand.take(), messages);
    }

    CompletableFuture<Reply> rollback() {
        return settle((receipts, messages) -> new Request.Rollback(receipts));
    }

    void setInBranch(boolean value) {
        flush();
        inBranch = value;
        // A listener may start a branch for the message that it has. Counted without a receipt, a lost one dooms it.
        inHand.count += value ? takenBack : 0;
        takenBack = 0;
    }

    /** Refuses all work for this reason, or with null takes it again. */
    void fence(@Nullable Refusal why) {
        fence = why;
        line.signal();
    }

    void throwIfFenced() throws JMSException {
        if (fence != null) {
            throw JmsErrors.translate(fence);
        }
    }

    void reject(Event.Delivery delivery, long ofRound, @Nullable String reason) throws JMSException {
        line.lock();
        try {
            if (ofRound != round) {
                throw Rules.illegal(
                        "The message has been acknowledged or given back already, so it cannot be rejected. "
                                + "Reject it in a listener, or use CLIENT_ACKNOWLEDGE or a transaction.");
            }
            line.tell(new Request.Reject(delivery.consumer(), delivery.tag(), reason));
        } finally {
            line.unlock();
        }
    }
}
