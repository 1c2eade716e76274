package io.waybill.engine;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Sees that each request takes effect once, and that its answer waits until what it reports is durable. */
final class Answers {
    private final Desk desk;
    private final Ledgers ledgers;
    private final Pacing pacing;
    private final Effects effects;

    Answers(Desk desk, Ledgers ledgers, Pacing pacing, Effects effects) {
        this.desk = desk;
        this.ledgers = ledgers;
        this.pacing = pacing;
        this.effects = effects;
    }

    void submit(Client client, int sessionId, long number, Request request, @Nullable CompletableFuture<Reply> answer) {
        ClientSession session;
        try {
            session = sessionFor(client, sessionId, request);
        } catch (Refusal refusal) {
            if (answer != null) {
                answer.completeExceptionally(refusal);
            }
            return;
        }
        boolean once = number != 0 && request.takesEffectOnce();
        Ledger ledger = once || (number != 0 && request instanceof Request.Send) ? ledgers.of(session) : null;
        if (ledger != null && ledger.hasDone(number)) {
            answerAgain(session, ledger, number, request, answer);
        } else {
            carryOut(session, once ? ledger : null, number, request, answer);
        }
    }

    private ClientSession sessionFor(Client client, int id, Request request) {
        if (client.ended != null) {
            throw client.ended;
        }
        ClientSession session = client.sessions.get(id);
        if (session != null) {
            return session;
        }
        if (request instanceof Request.OpenSession || request instanceof Request.CloseSession) {
            return desk.clients().openSession(client, id);
        }
        throw new Refusal(ErrorCode.ILLEGAL_STATE, "The session is closed.");
    }

    private void carryOut(
            ClientSession session,
            @Nullable Ledger ledger,
            long number,
            Request request,
            @Nullable CompletableFuture<Reply> answer) {
        long before = effects.count();
        long durableBefore = effects.durableCount();
        CompletableFuture<Reply> later;
        Reply reply;
        try {
            later = desk.begin(session, request);
            reply = later == null ? desk.carryOut(session, request) : Reply.DONE;
        } catch (Refusal refusal) {
            if (ledger != null) {
                ledger.record(number, false);
            }
            // A refusal may rest on what is not yet durable, as "no such branch" does just after its commit.
            session.outbox.refuse(answer, refusal, effects.gate());
            return;
        }
        if (ledger != null) {
            ledger.record(number, true);
            ledger.lastOutcome = reply == Reply.READ_ONLY ? CompletableFuture.completedFuture(reply) : later;
            // A commit is logged even with nothing durable in it, or a restart would report it as rolled back.
            if (effects.durableCount() != durableBefore || isCommit(request)) {
                ledgers.save(session, ledger);
            }
        }
        boolean gated = effects.count() != before || reportsOnOthers(request);
        CompletableFuture<Reply> pause = answer == null ? null : pauseAfter(request);
        if (pause != null) {
            later = gated ? pause.thenCombine(stored(), (resumed, done) -> resumed) : pause;
        }
        if (later == null) {
            session.outbox.answer(
                    answer,
                    reply,
                    gated ? effects.gate() : confirmsEarlier(request) ? session.unansweredGate : Effects.OPEN);
        } else {
            session.outbox.answerLater(answer, later);
        }
        if (answer == null && gated) {
            session.unansweredGate = effects.gate();
        }
    }

    private @Nullable CompletableFuture<Reply> pauseAfter(Request request) {
        if (request instanceof Request.Send send) {
            return send.streamed() && send.unit() == Request.Unit.NONE ? pacing.pauseStream() : null;
        }
        return request instanceof Request.Commit ? pacing.pauseCommit() : null;
    }

    private CompletableFuture<Reply> stored() {
        CompletableFuture<Reply> stored = new CompletableFuture<>();
        effects.whenStored(() -> stored.complete(Reply.DONE));
        return stored;
    }

    private static boolean isCommit(Request request) {
        return (request instanceof Request.Commit commit && commit.messages() > 0)
                || request instanceof Request.XaCommit;
    }

    private static boolean confirmsEarlier(Request request) {
        return request instanceof Request.Sync || request instanceof Request.CloseSession;
    }

    private static boolean reportsOnOthers(Request request) {
        return request instanceof Request.ListQueues
                || request instanceof Request.XaRecover
                || (request instanceof Request.OpenConsumer open
                        && open.subscription() != null
                        && open.subscription().durable());
    }

    private void answerAgain(
            ClientSession session,
            Ledger ledger,
            long number,
            Request request,
            @Nullable CompletableFuture<Reply> answer) {
        desk.intake().dropStaged(session);
        CompletableFuture<Reply> outcome = ledger.isLast(number) ? ledger.lastOutcome : null;
        if (outcome != null) {
            session.outbox.answerLater(answer, outcome);
        } else if (request instanceof Request.Administer) {
            Refusal lost = new Refusal(
                    ErrorCode.OUTCOME_UNKNOWN,
                    "The operation began, but its result was lost with the connection. See what it did before repeating it.");
            session.outbox.refuse(answer, lost, effects.gate());
        } else if (request instanceof Request.PurgeQueue) {
            Refusal uncounted = new Refusal(
                    ErrorCode.OUTCOME_UNKNOWN, "The purge took effect, but a restart lost the count of its messages.");
            session.outbox.refuse(answer, uncounted, effects.gate());
        } else {
            session.unansweredGate = effects.gate();
            session.outbox.answer(answer, Reply.DONE, effects.gate());
        }
    }
}
