package io.waybill.network.server;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.network.socket.Conduit;
import io.waybill.network.socket.Loop;
import io.waybill.network.socket.Outbox;
import io.waybill.network.wire.Frame;
import io.waybill.network.wire.Weights;
import io.waybill.protocol.Channel;
import io.waybill.protocol.Endpoint;
import io.waybill.protocol.Event;
import io.waybill.protocol.Hello;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import java.util.ArrayDeque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Carries one attached client's calls to the queue manager and its answers and events back, within bounded memory. */
final class Relay {
    /** Past this much output that the client will not take, its requests wait. */
    private static final int UNREAD_BYTES = 256 << 10;
    /** After this much without a ticket the relay wants an answer itself, to learn that the engine has caught up. */
    private static final int UNCONFIRMED_BYTES = 512 << 10;

    private static final int SLOW_BYTES_PER_MS = 16;
    private static final int SLOW_MS = 2_000;

    private final Premises premises;
    private final Endpoint endpoint;
    private final Loop loop;

    private final Outbox outbox;
    private final int silenceMs;
    private final Consumer<Refusal> dismiss;
    private final Allowance allowance;
    private final Endpoint.Attachment attachment;
    /** The weight of requests whose large replies are in the outbox. */
    private final AtomicLong answeredUnwritten = new AtomicLong();

    private volatile boolean awaitingDrain;
    private volatile boolean lost;

    // The event loop's own.
    /** Requests that wait for the client to read. They are not left in the socket, which others may share. */
    private final ArrayDeque<Waiting> waiting = new ArrayDeque<>(0);

    private int inHand;
    private long unconfirmed;
    private int blockedMs;
    private int slowMs;

    private record Waiting(Frame.Call call, int weight) {}

    Relay(
            Premises premises,
            Endpoint endpoint,
            Loop loop,
            Conduit socket,
            int silenceMs,
            Hello hello,
            Consumer<Refusal> dismiss) {
        this.premises = premises;
        this.endpoint = endpoint;
        this.loop = loop;

        this.silenceMs = silenceMs;
        this.dismiss = dismiss;
        outbox = socket.outbox();
        allowance = new Allowance(premises.pool(), socket::resume);
        attachment = endpoint.attach(hello, this::pass);
    }

    static Refusal refusal(Throwable failure) {
        return Refusal.in(failure, "The server failed unexpectedly");
    }

    boolean admit(int type, int length) {
        int weight = Weights.announced(type, length);
        if (!allowance.take(weight)) {
            return false;
        }
        inHand = weight;
        return true;
    }

    void receive(Frame frame) {
        int weight = inHand;
        inHand = 0;
        if (!(frame instanceof Frame.Call call)) {
            allowance.give(weight);
        } else if (waiting.isEmpty() && !isClogged()) {
            submit(call, weight);
        } else {
            waiting.add(new Waiting(call, weight));
            submitWaiting();
        }
    }

    private boolean isClogged() {
        return outbox.isBlocked() && outbox.bytes() > UNREAD_BYTES;
    }

    private void submitWaiting() {
        // Set first, or the writer might finish without having seen it.
        awaitingDrain = true;
        while (!waiting.isEmpty() && !isClogged()) {
            Waiting next = waiting.remove();
            submit(next.call, next.weight);
        }
        if (waiting.isEmpty()) {
            awaitingDrain = false;
        }
    }

    private void submit(Frame.Call call, int weight) {
        if (call.ticket() == 0 && unconfirmed + weight < UNCONFIRMED_BYTES) {
            unconfirmed += weight;
            allowance.give(weight);
            attachment.submit(call.session(), call.number(), call.request(), null);
        } else {
            submitForAnswer(call, weight);
        }
    }

    /** Returns why the client must go, if it keeps memory that it shows no sign of releasing. */
    @Nullable
    Refusal checkPace(int elapsedMs, long read, long written) {
        long least = (long) SLOW_BYTES_PER_MS * elapsedMs;
        boolean slow = (inHand > Allowance.OWN_BYTES && read < least)
                || ((answeredUnwritten.get() > 0 || !waiting.isEmpty()) && written < least);
        slowMs = slow ? slowMs + elapsedMs : 0;
        blockedMs = outbox.isBlocked() && written == 0 ? blockedMs + elapsedMs : 0;
        if (blockedMs >= silenceMs) {
            return new Refusal(
                    ErrorCode.MQ_ERROR_IO_TIMEOUT,
                    "The client has read nothing for " + silenceMs + " ms ('heartbeatTimeout').");
        }
        if (slowMs >= SLOW_MS && premises.pool().isContended()) {
            return new Refusal(
                    ErrorCode.MQ_ERROR_IO_TIMEOUT,
                    "The client stalled in a large frame while others were waiting for memory.");
        }
        return null;
    }

    void drained() {
        if (answeredUnwritten.get() > 0) {
            allowance.give(answeredUnwritten.getAndSet(0));
        }
        if (awaitingDrain) {
            awaitingDrain = false;
            loop.later(this::submitWaiting);
        }
    }

    void detach() {
        lost = true;
        allowance.give(inHand + answeredUnwritten.getAndSet(0));
        inHand = 0;
        // They are lost with the connection, like those still in the network.
        waiting.forEach(request -> allowance.give(request.weight));
        waiting.clear();
        attachment.detach();
    }

    /** Sends a frame from any thread. {@code alone} says that no other is likely to follow it soon. */
    void send(Frame frame, boolean alone) {
        if (lost) {
            return;
        }
        outbox.add(frame);
        if (alone) {
            outbox.flushNow();
        } else {
            outbox.flushSoon();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void submitForAnswer(Frame.Call call, int ownWeight) {
        long ticket = call.ticket();
        long weight = ownWeight + unconfirmed;
        if (unconfirmed > 0) {
            allowance.overdraw(unconfirmed);
            unconfirmed = 0;
        }
        premises.lending().offer(call.request(), premises.unanswered().incrementAndGet(), endpoint, loop);
        CompletableFuture<Reply> answer = new CompletableFuture<>();
        answer.whenComplete((reply, failure) -> answer(ticket, weight, reply, failure));
        attachment.submit(call.session(), call.number(), call.request(), answer);
    }

    private void answer(long ticket, long weight, Reply reply, @Nullable Throwable failure) {
        // With nothing else in progress, the thread that has the answer has time to write it.
        boolean alone = premises.unanswered().decrementAndGet() == 0;
        if (ticket == 0) {
            allowance.give(weight);
        } else if (failure != null) {
            allowance.give(weight);
            refuse(ticket, refusal(failure));
        } else if (reply instanceof Reply.Plain) {
            allowance.give(weight);
            send(new Frame.Answer(ticket, reply), alone);
        } else {
            send(new Frame.Answer(ticket, reply), false);
            answeredUnwritten.addAndGet(weight);
            // Its weight comes back when the outbox is next empty, which may have happened already or never will.
            if (lost || outbox.bytes() == 0) {
                drained();
            }
        }
    }

    /**
     * A refusal that comes of the queue manager's stopping is withheld, so that the client puts its request to the next
     * one. It may come before the news of the stop, so one more request finds out whether the connection still lives.
     */
    @SuppressWarnings("FutureReturnValueIgnored")
    private void refuse(long ticket, Refusal why) {
        Frame refused = new Frame.Failure(ticket, why);
        if (why.code() != ErrorCode.OUTCOME_UNKNOWN && why.code() != ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE) {
            send(refused, false);
        } else if (!lost) {
            CompletableFuture<Reply> alive = new CompletableFuture<>();
            alive.whenComplete((reply, failure) -> {
                if (failure == null) {
                    send(refused, false);
                } else {
                    lose(refusal(failure));
                }
            });
            attachment.submit(Channel.CONNECTION, 0, new Request.Sync(), alive);
        }
    }

    private void pass(Event event) {
        if (event instanceof Event.Lost end) {
            lose(end.why());
        } else {
            send(new Frame.Notice(event), false);
        }
    }

    private void lose(Refusal why) {
        lost = true;
        dismiss.accept(why);
    }
}
