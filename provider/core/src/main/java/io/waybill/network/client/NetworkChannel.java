package io.waybill.network.client;

import io.waybill.codec.Decoder;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.network.socket.CallerReading;
import io.waybill.network.socket.Loop;
import io.waybill.network.socket.Outbox;
import io.waybill.network.wire.Frame;
import io.waybill.network.wire.FrameCodec;
import io.waybill.protocol.Channel;
import io.waybill.protocol.Event;
import io.waybill.protocol.Limits;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A channel that outlives its sockets. It keeps each request until it is known to have been carried out. On a new socket
 * it first opens again what the connection held, then repeats those requests under their old numbers.
 */
final class NetworkChannel implements Channel, Dialer.Subscriber {
    private final Loop loop;
    private final boolean reconnect;
    private final Dialer dialer;
    private final CallerReading reading = new CallerReading();
    private final Consumer<Event> events;
    private final Consumer<NetworkChannel> onEnd;
    private final CompletableFuture<Channel> opened = new CompletableFuture<>();

    // Guarded by this. Nothing of the caller's runs under the lock.
    private final Ledger ledger = new Ledger();
    private final Holdings holdings = new Holdings();
    private final Consumer<Call> confirmed = holdings::confirmed;
    private long lastNumber;
    /** Null while there is no socket that is fit for use. */
    private @Nullable Outbox outbox;

    private @Nullable Refusal ended;

    private volatile @Nullable Limits limits;
    private volatile boolean heardSinceStreaming = true;
    /** The event loop's own. */
    private @Nullable Restoration restoration;

    NetworkChannel(
            Route route,
            Loop loop,
            @Nullable String user,
            @Nullable String password,
            Consumer<Event> events,
            Consumer<NetworkChannel> onEnd) {
        this.loop = loop;
        this.events = events;
        this.onEnd = onEnd;
        reconnect = route.reconnect;
        dialer = new Dialer(route, loop, user, password, this);
    }

    CompletableFuture<Channel> open(boolean ownSocket) {
        if (!ownSocket) {
            dialer.shareSocket();
        }
        dialer.start();
        return opened;
    }

    @Override
    public void send(int session, Request request, @Nullable CompletableFuture<Reply> answer) {
        Refusal refusal = FrameCodec.refuseIfTooLong(request);
        Outbox target = null;
        boolean first = false;
        synchronized (this) {
            if (refusal == null && ended != null) {
                refusal = new Refusal(ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE, ended.getMessage(), ended);
            } else if (refusal == null) {
                first = !ledger.awaitsAnswer(session);
                target = outbox;
                enter(session, request, answer, target);
            }
        }
        if (target != null) {
            flush(target, request, answer != null, first);
        } else if (refusal == null && Call.endsOrPauses(request)) {
            loop.later(this::answerWithoutServer);
        } else if (refusal != null && answer != null) {
            answer.completeExceptionally(refusal);
        }
    }

    @Override
    public @Nullable Turn takeTurn() {
        return reading.takeTurn();
    }

    @Override
    public void countSleepers(int change) {
        reading.countSleepers(change);
    }

    @Override
    public Limits limits() {
        return Objects.requireNonNull(limits);
    }

    @Override
    public synchronized boolean hasEnded() {
        return ended != null;
    }

    @Override
    public void close() {
        end(closed(), false);
    }

    @Override
    public void welcomed(Outbox fresh, Limits now) {
        if (opened.isDone()) {
            List<Call> held;
            synchronized (this) {
                held = holdings.restoring();
            }
            restoration = new Restoration(fresh, now, held);
            resumeIfRestored(restoration);
        } else {
            synchronized (this) {
                outbox = fresh;
                limits = now;
            }
            dialer.established();
            dialer.shareReading(reading);
            opened.complete(this);
        }
    }

    @Override
    public void receive(Frame frame) {
        if (frame instanceof Frame.Notice notice) {
            heardSinceStreaming = true;
            events.accept(notice.event());
        } else if (frame instanceof Frame.Heartbeat) {
            heardSinceStreaming = true;
        } else if (restoration != null) {
            restoration.receive(frame);
            resumeIfRestored(restoration);
        } else if (frame instanceof Frame.Answer answer) {
            answered(answer.ticket(), answer.reply(), null);
        } else if (frame instanceof Frame.Failure failure) {
            answered(failure.ticket(), null, failure.why());
        } else {
            throw Decoder.malformed("the server sent a frame that is not its to send");
        }
    }

    @Override
    public void interrupted() {
        synchronized (this) {
            outbox = null;
        }
        if (reconnect) {
            answerWithoutServer();
        }
    }

    @Override
    public void gaveUp(Refusal why) {
        end(why, true);
    }

    private void enter(
            int session, Request request, @Nullable CompletableFuture<Reply> answer, @Nullable Outbox target) {
        Call call = new Call(session, ++lastNumber, request, answer);
        boolean kept = answer != null || (reconnect && (target == null || !call.diesWithConnection()));
        // Nothing may follow these to confirm them.
        boolean last = request instanceof Request.CloseSession || request instanceof Request.DeleteTemporary;
        if (answer == null && (last || (kept && ledger.needsAnswer(session)))) {
            call = new Call(session, lastNumber, request, new CompletableFuture<>());
            kept = true;
        }
        if (kept) {
            ledger.add(call);
        }
        holdings.made(call);
        if (target != null) {
            target.add(call.send(reconnect));
        }
    }

    /** Writes on this thread what somebody is probably waiting for, and leaves the rest to be batched. */
    private void flush(Outbox target, Request request, boolean answered, boolean firstOfSession) {
        if (answered ? firstOfSession : request instanceof Request.Flow) {
            target.flushNow();
        } else if (!answered && request instanceof Request.Acknowledge) {
            target.flushShortly();
        } else if (answered || !(request instanceof Request.Send send)) {
            target.flushSoon();
        } else if (send.unit() != Request.Unit.NONE) {
            target.flushIfFull();
        } else if (heardSinceStreaming) {
            // One send for each message heard is a conversation; several are a stream.
            heardSinceStreaming = false;
            target.flushNow();
        } else {
            target.flushSoon();
        }
    }

    private void answered(long ticket, @Nullable Reply reply, @Nullable Refusal refusal) {
        Call call;
        synchronized (this) {
            call = ledger.awaiting(ticket);
            if (call == null) {
                if (ended != null) {
                    return;
                }
                throw Decoder.malformed("the server answered a request that was not made");
            }
            ledger.confirm(call, confirmed);
            holdings.answered(call, refusal == null);
        }
        dialer.progressed();
        if (call.request instanceof Request.Goodbye) {
            close();
        }
        CompletableFuture<Reply> answer = Objects.requireNonNull(call.answer);
        if (refusal == null) {
            answer.complete(reply);
        } else {
            answer.completeExceptionally(refusal);
        }
    }

    /** While there is no socket, answers the calls that ask for no more than losing the connection does anyway. */
    private void answerWithoutServer() {
        List<Call> moot;
        synchronized (this) {
            moot = outbox == null ? ledger.removeMoot() : List.of();
            moot.forEach(confirmed);
        }
        for (Call call : moot) {
            if (call.request instanceof Request.Goodbye) {
                close();
            }
            call.skip();
        }
    }

    private void resumeIfRestored(Restoration done) {
        if (!done.isComplete()) {
            return;
        }
        restoration = null;
        List<Call> skipped;
        List<Call> unknown;
        Limits before = limits();
        synchronized (this) {
            if (ended != null) {
                return;
            }
            skipped = ledger.remove(call ->
                    call.recovery(before, done.limits) == Call.Recovery.SKIP || holdings.opensClosedConsumer(call));
            unknown = ledger.remove(call -> call.recovery(before, done.limits) == Call.Recovery.UNKNOWN);
            done.closeWhatWasLetGo(holdings);
            ledger.all().forEach(call -> done.outbox.add(call.send(true)));
            limits = done.limits;
            outbox = done.outbox;
        }
        dialer.established();
        dialer.shareReading(reading);
        done.outbox.flushSoon();
        skipped.forEach(Call::skip);
        String why = before.identity().equals(done.limits.identity())
                ? "The connection came back too late to ask ('requestRetention')."
                : "The connection came back to a different queue manager, or to one whose data was replaced.";
        unknown.forEach(call -> call.cutOff(new Refusal(ErrorCode.OUTCOME_UNKNOWN, why)));
        done.endedConsumers().forEach(events);
        events.accept(new Event.Restored());
    }

    /** Ends the connection from any thread. The rest happens on the event loop. */
    void end(Refusal why, boolean announce) {
        List<Call> cut;
        synchronized (this) {
            if (ended != null) {
                return;
            }
            ended = why;
            outbox = null;
            cut = ledger.remove(call -> true);
        }
        onEnd.accept(this);
        Runnable tell = () -> {
            boolean wasOpen = !opened.completeExceptionally(why);
            cut.forEach(call -> call.cutOff(why));
            if (announce && wasOpen) {
                events.accept(new Event.Lost(why));
            }
        };
        loop.later(dialer::close);
        if (!loop.later(tell)) {
            tell.run();
        }
    }

    private static Refusal closed() {
        return new Refusal(ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE, "The connection is closed.");
    }
}
