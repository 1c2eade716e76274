package io.waybill.jms;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.protocol.BranchId;
import io.waybill.protocol.Channel;
import io.waybill.protocol.Operation;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import jakarta.jms.JMSException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.jspecify.annotations.Nullable;

/** One XA session's resource. A transaction manager may call it from any thread, such as its timeout's. */
final class WaybillXaResource implements XAResource {
    private final WaybillSession session;
    private final Line line;
    private final Settlement settlement;
    private volatile int timeoutSeconds;
    private @Nullable BranchId active;
    private @Nullable Thread worker;
    /** The branch that this resource last left, until its manager first tries to complete it. */
    private @Nullable BranchId left;

    private final Set<BranchId> suspended = new HashSet<>();

    WaybillXaResource(WaybillSession session) {
        this.session = session;
        this.line = session.line();
        this.settlement = session.settlement();
    }

    @Override
    public void start(Xid xid, int flags) throws XAException {
        BranchId branch = BranchXid.idOf(xid);
        if (flags != TMNOFLAGS && flags != TMJOIN && flags != TMRESUME) {
            throw XaErrors.of(XAException.XAER_INVAL, "start takes TMNOFLAGS, TMJOIN or TMRESUME.");
        }
        if (line.holding(() -> active != null || (flags == TMRESUME && !suspended.contains(branch)))) {
            throw XaErrors.of(
                    XAException.XAER_PROTO, "The session is in a branch already, or did not suspend this one.");
        }
        if (session.isClosed()) {
            throw XaErrors.of(XAException.XAER_RMFAIL, "The session is closed.");
        }
        await(line.ask(new Request.XaStart(branch, flags != TMNOFLAGS, timeoutSeconds * 1_000L)));
        line.locked(() -> {
            active = branch;
            worker = Thread.currentThread();
            suspended.remove(branch);
            settlement.fence(null);
            settlement.setInBranch(true);
        });
    }

    @Override
    public void end(Xid xid, int flags) throws XAException {
        BranchId branch = BranchXid.idOf(xid);
        if (flags != TMSUCCESS && flags != TMFAIL && flags != TMSUSPEND) {
            throw XaErrors.of(XAException.XAER_INVAL, "end takes TMSUCCESS, TMFAIL or TMSUSPEND.");
        }
        if (flags != TMFAIL) {
            session.completions().awaitAnswers();
        }
        try {
            await(leave(branch, flags));
        } catch (XAException refused) {
            if (refused.errorCode == XAException.XA_RBTIMEOUT) {
                line.locked(() -> settlement.fence(takenAway()));
            }
            throw refused;
        }
    }

    private CompletableFuture<Reply> leave(BranchId branch, int flags) throws XAException {
        line.lock();
        try {
            if (branch.equals(active)) {
                if (flags == TMSUSPEND) {
                    suspended.add(branch);
                }
                return leaveActive(branch, flags == TMFAIL);
            }
            if (flags == TMSUSPEND || !suspended.remove(branch)) {
                throw XaErrors.of(XAException.XAER_PROTO, "The session is not working in the branch " + branch + ".");
            }
            return flags == TMFAIL
                    ? ask(new Request.XaEnd(branch, List.of(), 0, true))
                    : CompletableFuture.completedFuture(Reply.DONE);
        } finally {
            line.unlock();
        }
    }

    private CompletableFuture<Reply> leaveActive(BranchId branch, boolean failed) {
        if (!Thread.currentThread().equals(worker)) {
            // The worker may not know that its transaction is over, and its next send must not escape it.
            settlement.fence(takenAway());
        }
        active = null;
        worker = null;
        left = branch;
        settlement.setInBranch(false);
        return settlement.settle((receipts, messages) -> new Request.XaEnd(branch, receipts, messages, failed));
    }

    private static Refusal takenAway() {
        return new Refusal(
                ErrorCode.XA_RBTIMEOUT,
                "This session's transaction was rolled back from outside, as by a timeout. It takes no work until its next one starts.",
                true,
                null);
    }

    /** An application may close its session before its transaction completes, so the work is handed in now. */
    void endBeforeClose() {
        BranchId branch = active;
        if (branch != null) {
            suspended.add(branch);
            var unused = leaveActive(branch, false);
        }
    }

    @Override
    public int prepare(Xid xid) throws XAException {
        BranchId branch = BranchXid.idOf(xid);
        return vote(branch, new Request.XaPrepare(branch)) == Reply.READ_ONLY ? XA_RDONLY : XA_OK;
    }

    @Override
    public void commit(Xid xid, boolean onePhase) throws XAException {
        BranchId branch = BranchXid.idOf(xid);
        Request commit = new Request.XaCommit(branch, onePhase);
        if (onePhase) {
            vote(branch, commit);
        } else {
            awaitDisk(commit);
        }
    }

    private Reply vote(BranchId branch, Request request) throws XAException {
        boolean first = line.holding(() -> forgetLeft(branch));
        try {
            Reply reply = awaitDisk(request);
            if (first) {
                line.locked(() -> settlement.fence(null));
            }
            return reply;
        } catch (XAException refused) {
            if (first && refused.errorCode == XAException.XAER_NOTA) {
                throw XaErrors.of(
                        XAException.XA_RBROLLBACK,
                        "The queue manager lost the branch " + branch + " before it was prepared.");
            }
            if (first && hadNoEffect(refused)) {
                // Only its manager could commit the branch, and would otherwise have to report an unknown outcome.
                throw XaErrors.of(XAException.XA_RBCOMMFAIL, String.valueOf(refused.getMessage()));
            }
            throw refused;
        }
    }

    private static boolean hadNoEffect(XAException refused) {
        return refused.getCause() instanceof JMSException cause
                && ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE.name().equals(cause.getErrorCode());
    }

    private boolean forgetLeft(BranchId branch) {
        suspended.remove(branch);
        boolean known = branch.equals(left);
        left = known ? null : left;
        return known;
    }

    @Override
    public void rollback(Xid xid) throws XAException {
        BranchId branch = BranchXid.idOf(xid);
        boolean ours = line.holding(() -> {
            if (branch.equals(active)) {
                var unused = leaveActive(branch, true);
            }
            return forgetLeft(branch);
        });
        try {
            await(ask(new Request.XaRollback(branch)));
        } catch (XAException refused) {
            if (!ours || refused.errorCode != XAException.XAER_NOTA) {
                throw refused;
            }
        }
    }

    @Override
    public Xid[] recover(int flags) throws XAException {
        if ((flags & ~(TMSTARTRSCAN | TMENDRSCAN)) != 0) {
            throw XaErrors.of(XAException.XAER_INVAL, "recover takes TMSTARTRSCAN, TMENDRSCAN or TMNOFLAGS.");
        }
        if ((flags & TMSTARTRSCAN) == 0) {
            return new Xid[0];
        }
        List<BranchId> branches = ((Reply.Branches) await(ask(new Request.XaRecover()))).branches();
        return branches.stream().map(BranchXid::new).toArray(Xid[]::new);
    }

    @Override
    public void forget(Xid xid) throws XAException {
        await(ask(new Request.Administer(new Operation.Forget(BranchXid.idOf(xid)))));
    }

    /** Each session has a branch of its own, so that two sessions never wait for each other to leave one. */
    @Override
    public boolean isSameRM(XAResource other) {
        return equals(other);
    }

    @Override
    public int getTransactionTimeout() {
        return timeoutSeconds;
    }

    @Override
    public boolean setTransactionTimeout(int seconds) throws XAException {
        if (seconds < 0) {
            throw XaErrors.of(XAException.XAER_INVAL, "A timeout cannot be negative.");
        }
        timeoutSeconds = seconds;
        return true;
    }

    private CompletableFuture<Reply> ask(Request request) {
        return line.holding(() -> line.link.ask(session.isClosing() ? Channel.CONNECTION : line.id, request));
    }

    private Reply awaitDisk(Request request) throws XAException {
        return await(line.link.lendingThread(() -> ask(request)));
    }

    private Reply await(CompletableFuture<Reply> answer) throws XAException {
        try {
            return line.link.join(answer);
        } catch (CompletionException failed) {
            throw XaErrors.of(Link.refusalIn(failed));
        }
    }
}
