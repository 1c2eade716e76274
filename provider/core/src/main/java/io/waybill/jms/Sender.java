package io.waybill.jms;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.jms.errors.JmsErrors;
import io.waybill.jms.message.Outgoing;
import io.waybill.message.Address;
import io.waybill.message.Body;
import io.waybill.message.Requests;
import io.waybill.protocol.Limits;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import jakarta.jms.CompletionListener;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Takes a session's messages to the queue manager: with an answer each, or streamed under a window. */
final class Sender {
    private static final int STRETCH_MESSAGES = 256;
    private static final long STRETCH_BYTES = 256 << 10;
    private static final int STRETCHES_IN_FLIGHT = 8;
    private static final int PIECES_IN_FLIGHT = 4;

    private final Line line;
    private final Settlement settlement;
    private final Completions completions;
    /** Keeps the pieces of two bodies apart, should an application send from two threads against the rules. */
    private final ReentrantLock staging = new ReentrantLock();

    private final ArrayDeque<CompletableFuture<Reply>> stretches = new ArrayDeque<>();
    private int stretchMessages;
    private long stretchBytes;
    private boolean hasStreamed;

    Sender(Line line, Settlement settlement, Completions completions) {
        this.line = line;
        this.settlement = settlement;
        this.completions = completions;
    }

    /** Sends a message, and unless it has a listener, returns when the send can no longer be refused. */
    void send(Address address, Outgoing outgoing, Message message, @Nullable CompletionListener listener)
            throws JMSException {
        line.link.throwIfLost();
        try {
            Limits.checkSize(sizeOf(outgoing), line.link.limits().maxMessageSize());
        } catch (Refusal tooLarge) {
            throw JmsErrors.translate(tooLarge);
        }
        if (outgoing.body().length > Body.PIECE_BYTES) {
            sendInPieces(address, outgoing, message, listener);
            return;
        }
        boolean waitsForDisk =
                listener == null && outgoing.head().persistent() && settlement.unit() == Request.Unit.NONE;
        CompletableFuture<Reply> awaited = waitsForDisk
                ? line.link.lendingThread(
                        () -> Objects.requireNonNull(submit(address, outgoing, outgoing.body(), message, null)))
                : submit(address, outgoing, outgoing.body(), message, listener);
        if (awaited != null) {
            line.link.await(awaited);
        }
    }

    private static long sizeOf(Outgoing outgoing) {
        return (long) outgoing.head().bytes().length + outgoing.body().length;
    }

    /** Returns what the sender must wait for, or null. */
    private @Nullable CompletableFuture<Reply> submit(
            Address address,
            Outgoing outgoing,
            byte @Nullable [] body,
            Message message,
            @Nullable CompletionListener listener)
            throws JMSException {
        line.lock();
        try {
            if (listener != null) {
                completions.awaitRoom();
            }
            settlement.throwIfFenced();
            Request.Unit unit = settlement.unit();
            boolean transactional = unit != Request.Unit.NONE;
            boolean streamed = listener == null
                    && body != null
                    && (transactional ? !settlement.isFull() : !outgoing.head().persistent())
                    && line.link.mayStream(address, outgoing.requests(), transactional);
            Request.Send send = new Request.Send(
                    address, outgoing.head(), body, outgoing.body().length, unit, streamed, outgoing.past());
            settlement.countSend(settlement.round(), transactional ? 1 : 0);
            if (streamed) {
                hasStreamed |= !transactional;
                return stream(send, sizeOf(outgoing));
            }
            CompletableFuture<Reply> answer = ask(send, outgoing.requests());
            if (listener == null) {
                return answer;
            }
            completions.add(message, listener, answer, sizeOf(outgoing));
            return null;
        } finally {
            line.unlock();
        }
    }

    private CompletableFuture<Reply> ask(Request.Send send, Requests requests) {
        boolean transactional = send.unit() != Request.Unit.NONE;
        if (!transactional && send.head().persistent()) {
            return line.ask(send);
        }
        long round = settlement.round();
        int grantRound = line.link.grantRound();
        return line.ask(send).whenComplete((reply, failure) -> {
            if (reply == Reply.STREAM) {
                line.link.grant(send.address(), requests, transactional, grantRound);
            } else if (failure != null && transactional) {
                line.locked(() -> settlement.countSend(round, -1));
            }
        });
    }

    private @Nullable CompletableFuture<Reply> stream(Request.Send send, long size) {
        stretchBytes += size;
        if (++stretchMessages < STRETCH_MESSAGES && stretchBytes < STRETCH_BYTES) {
            line.tell(send);
            return null;
        }
        stretchMessages = 0;
        stretchBytes = 0;
        stretches.add(line.ask(send));
        // A refusal concerns an earlier message: it has doomed its transaction, or left a dead letter.
        return stretches.size() > STRETCHES_IN_FLIGHT
                ? stretches.removeFirst().exceptionally(refused -> Reply.DONE)
                : null;
    }

    private void sendInPieces(
            Address address, Outgoing outgoing, Message message, @Nullable CompletionListener listener)
            throws JMSException {
        staging.lock();
        try {
            while (true) {
                try {
                    stage(outgoing);
                    line.link.await(Objects.requireNonNull(submit(address, outgoing, null, message, null)));
                    break;
                } catch (JMSException refused) {
                    if (!ErrorCode.INTERRUPTED.name().equals(refused.getErrorCode())) {
                        throw refused;
                    }
                }
            }
        } finally {
            staging.unlock();
        }
        if (listener != null) {
            line.locked(() -> completions.add(message, listener, CompletableFuture.completedFuture(Reply.DONE), 0));
        }
    }

    private void stage(Outgoing outgoing) throws JMSException {
        boolean durable = outgoing.head().persistent() || line.holding(settlement::unit) != Request.Unit.NONE;
        byte[] body = outgoing.body();
        ArrayDeque<CompletableFuture<Reply>> inFlight = new ArrayDeque<>();
        for (int index = 0, from = 0; from < body.length; index++, from += Body.PIECE_BYTES) {
            byte[] piece = Arrays.copyOfRange(body, from, Math.min(body.length, from + Body.PIECE_BYTES));
            inFlight.add(line.ask(new Request.StagePiece(index, piece, durable)));
            if (inFlight.size() > PIECES_IN_FLIGHT) {
                line.link.await(inFlight.removeFirst());
            }
        }
        for (CompletableFuture<Reply> piece : inFlight) {
            line.link.await(piece);
        }
    }

    /** Returns whether sends outside a transaction may be unconfirmed. The caller holds the line's lock. */
    boolean hasStreamed() {
        return hasStreamed;
    }
}
