package io.waybill.engine;

import io.waybill.MessageClass;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Carries out a send: at once, or into its transaction. */
final class Sends {
    private final Intake intake;
    private final Router router;
    private final Transactions transactions;
    private final Temporaries temporaries;
    private final Pacing pacing;
    private final Bodies bodies;
    private final Fates fates;
    private final Timers wall;

    Sends(
            Intake intake,
            Router router,
            Transactions transactions,
            Temporaries temporaries,
            Pacing pacing,
            Bodies bodies,
            Fates fates,
            Timers wall) {
        this.intake = intake;
        this.router = router;
        this.transactions = transactions;
        this.temporaries = temporaries;
        this.pacing = pacing;
        this.bodies = bodies;
        this.fates = fates;
        this.wall = wall;
    }

    Reply send(ClientSession session, Request.Send send) {
        Parcel parcel = intake.wrap(session, send, wall.nowMs());
        Work work = null;
        try {
            work = workOf(session, send.unit());
            parcel = intake.withPast(parcel, send);
            intake.check(session.client, parcel, send.streamed());
            boolean mayStream = work == null ? sendNow(parcel, send.streamed()) : sendIn(work, parcel, send.streamed());
            if (!mayStream || send.streamed()) {
                return Reply.DONE;
            }
            session.client.streaming = true;
            temporaries.noteStreamer(send.address().name(), session.client);
            return Reply.STREAM;
        } catch (Refusal refusal) {
            if (send.streamed() && work != null) {
                work.doom(refusal);
            } else if (send.streamed() && send.unit() == Request.Unit.NONE) {
                keepUndelivered(parcel, refusal);
            }
            bodies.release(parcel.body(), false);
            throw refusal;
        }
    }

    private static @Nullable Work workOf(ClientSession session, Request.Unit unit) {
        if (unit != Request.Unit.BRANCH) {
            return unit == Request.Unit.LOCAL ? session.local : null;
        }
        Branch branch = session.branch;
        if (branch == null) {
            throw new Refusal(ErrorCode.XA_RBROLLBACK, "Its branch has ended, or its connection was lost.")
                    .asRollback();
        }
        branch.refuseIfRolledBack();
        return branch.work;
    }

    /** Returns whether more such sends are sure to succeed. */
    private boolean sendNow(Parcel parcel, boolean streamed) {
        List<Parcel.Placement> queues = router.queuesOf(parcel);
        intake.checkConnector(parcel, queues);
        long nowMs = parcel.sentAtMs();
        router.place(streamed ? router.reserve(parcel, queues) : router.route(parcel, queues, nowMs), nowMs);
        if (streamed) {
            pacing.noteSentTo(queues);
            return false;
        }
        boolean sure = parcel.letter().requests().adminQueue() == null
                && !parcel.letter().requests().isSealed();
        for (Parcel.Placement placement : queues) {
            sure &= placement.queue().takesAnyPlainMessage();
        }
        return sure;
    }

    private boolean sendIn(Work work, Parcel parcel, boolean streamed) {
        if (!streamed) {
            List<Parcel.Placement> queues =
                    router.check(parcel.letter().envelope().sender(), parcel.address());
            if (!parcel.isReported()) {
                router.refuseIfUndeliverable(parcel, queues, parcel.sentAtMs());
            }
        }
        if (parcel.letter().requests().connectorType() != null) {
            intake.checkConnector(
                    parcel, router.check(parcel.letter().envelope().sender(), parcel.address()));
        }
        transactions.add(work, parcel);
        return true;
    }

    /** Its queue was deleted after the sender had returned. A temporary one's messages end with it. */
    private void keepUndelivered(Parcel parcel, Refusal why) {
        if ((why.code() == ErrorCode.MQ_ERROR_QUEUE_NOT_FOUND || why.code() == ErrorCode.MQ_ERROR_MACHINE_NOT_FOUND)
                && !parcel.address().name().startsWith(PathName.TEMPORARY_PREFIX)) {
            fates.failedUnheard(new Fate(parcel.letter(), null, MessageClass.NACK_BAD_DST_Q, why.getMessage()));
        }
    }
}
