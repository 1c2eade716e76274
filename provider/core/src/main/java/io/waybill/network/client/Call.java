package io.waybill.network.client;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.network.wire.Frame;
import io.waybill.protocol.Limits;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One request of a channel, from when it is sent until it is known to have been carried out. Its channel's lock guards it. */
final class Call {
    /** What becomes of a call that was unconfirmed when its connection was restored. */
    enum Recovery {
        REPEAT,
        /** What it did was lost with the connection or the server, as the protocol allows. */
        SKIP,
        /** The queue manager no longer knows whether it took effect, or is not the one that was asked. */
        UNKNOWN
    }

    final int session;
    final long number;
    final Request request;
    final @Nullable CompletableFuture<Reply> answer;

    boolean confirmed;
    private boolean sent;
    private long firstSentMs;

    Call(int session, long number, Request request, @Nullable CompletableFuture<Reply> answer) {
        this.session = session;
        this.number = number;
        this.request = request;
        this.answer = answer;
    }

    /** Returns whether a request of this kind may need no server once the connection is lost. */
    static boolean endsOrPauses(Request request) {
        return steersConsumer(request)
                || request instanceof Request.Sync
                || request instanceof Request.CloseSession
                || request instanceof Request.Goodbye;
    }

    Frame send(boolean numbered) {
        if (!sent) {
            sent = true;
            // The wall clock, because it goes on while this machine is suspended.
            firstSentMs = System.currentTimeMillis();
        }
        return new Frame.Call(session, numbered ? number : 0, answer == null ? 0 : number, request);
    }

    /** Returns whether the request only adds to what a lost connection takes with it. */
    boolean diesWithConnection() {
        return concernsDeliveries()
                || request instanceof Request.StagePiece
                || (request instanceof Request.Send send && send.unit() != Request.Unit.NONE);
    }

    Recovery recovery(Limits before, Limits now) {
        if (concernsDeliveries() || (sent && diesWithConnection())) {
            return Recovery.SKIP;
        }
        if (!sent || !mustNotActTwice()) {
            return Recovery.REPEAT;
        }
        boolean restarted = !before.incarnation().equals(now.incarnation());
        if (restarted && request instanceof Request.Send send && !send.head().persistent()) {
            return Recovery.SKIP;
        }
        if (!before.identity().equals(now.identity())) {
            return Recovery.UNKNOWN;
        }
        // The retention began after the first sending. A tenth of it is left for the repetition to arrive.
        long retentionMs = Math.min(before.requestRetentionMs(), now.requestRetentionMs());
        long ageMs = Math.abs(System.currentTimeMillis() - firstSentMs);
        return ageMs < retentionMs - retentionMs / 10 ? Recovery.REPEAT : Recovery.UNKNOWN;
    }

    /** Refuses the call because its connection has ended. Call it without the lock. */
    void cutOff(Refusal why) {
        if (answer == null) {
            return;
        }
        answer.completeExceptionally(
                sent
                        ? new Refusal(
                                ErrorCode.OUTCOME_UNKNOWN,
                                "The call was cut off, and may or may not have taken effect. " + why.getMessage(),
                                why)
                        : new Refusal(ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE, why.getMessage(), why));
    }

    /** Answers the call without the queue manager. Call it without the lock. */
    void skip() {
        if (answer != null) {
            answer.complete(Reply.DONE);
        }
    }

    boolean concernsDeliveries() {
        return steersConsumer(request)
                || (answer == null && (request instanceof Request.Acknowledge || request instanceof Request.Reject));
    }

    private static boolean steersConsumer(Request request) {
        return request instanceof Request.Flow
                || request instanceof Request.GiveBack
                || request instanceof Request.CloseConsumer;
    }

    /** A second rollback finds nothing to undo. */
    private boolean mustNotActTwice() {
        return request.takesEffectOnce() && !(request instanceof Request.Rollback);
    }
}
