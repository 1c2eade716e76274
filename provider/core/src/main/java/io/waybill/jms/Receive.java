package io.waybill.jms;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.jms.errors.JmsErrors;
import io.waybill.protocol.Event;
import io.waybill.protocol.Reply;
import jakarta.jms.JMSException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One call that waits for a consumer's next delivery. It runs under the line's lock. */
final class Receive {
    /** A shorter timeout does not end before the queue manager has said that the queue is empty, or this has passed. */
    private static final long PATIENCE_NS = 1_000_000_000;

    private final WaybillSession session;
    private final Line line;
    private final Settlement settlement;
    private final Inbox inbox;
    private final long timeoutMs;
    private long startedAtNs;
    private @Nullable CompletableFuture<Reply> poll;
    private int polledGeneration;

    Receive(WaybillSession session, Inbox inbox, long timeoutMs) {
        this.session = session;
        this.line = session.line();
        this.settlement = session.settlement();
        this.inbox = inbox;
        this.timeoutMs = timeoutMs;
    }

    Event.@Nullable Delivery next() throws JMSException {
        while (!inbox.isClosed() && !session.isClosing()) {
            line.link.throwIfLost();
            settlement.throwIfFenced();
            boolean started = line.link.isStarted();
            if (started && settlement.isReadyForNext()) {
                boolean pollsInstead = timeoutMs < 0 && inbox.size() == 0;
                Event.Delivery delivery = pollsInstead ? null : inbox.take();
                if (delivery != null) {
                    return delivery;
                }
            }
            Refusal ended = inbox.ended();
            if (ended != null) {
                throw JmsErrors.translate(ended);
            }
            if (!await(started)) {
                break;
            }
        }
        return null;
    }

    /** Returns false when the call is to return nothing. */
    private boolean await(boolean started) throws JMSException {
        if (timeoutMs == 0) {
            return pause(started, Long.MAX_VALUE);
        }
        if (startedAtNs == 0) {
            startedAtNs = System.nanoTime();
        }
        long elapsedNs = System.nanoTime() - startedAtNs;
        long leftNs = TimeUnit.MILLISECONDS.toNanos(timeoutMs) - elapsedNs;
        if (leftNs > 0) {
            return pause(started, leftNs);
        }
        long patienceNs = timeoutMs < 0 ? Long.MAX_VALUE : PATIENCE_NS - elapsedNs;
        if (!started || patienceNs <= 0) {
            return false;
        }
        if (!settlement.isReadyForNext()) {
            return sleep(patienceNs);
        }
        if (poll == null || polledGeneration != inbox.generation()) {
            polledGeneration = inbox.generation();
            poll = inbox.poll();
            return true;
        }
        return inbox.size() > 0 || (!poll.isDone() && sleep(patienceNs));
    }

    private boolean pause(boolean started, long nanos) throws JMSException {
        return (started && settlement.isReadyForNext() && inbox.hasNews()) || sleep(nanos);
    }

    private boolean sleep(long nanos) throws JMSException {
        try {
            line.awaitChange(nanos);
            return true;
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw JmsErrors.causedBy(
                    new JMSException(
                            "The thread was interrupted while it waited for a message.", ErrorCode.INTERRUPTED.name()),
                    interrupted);
        }
    }
}
