package io.waybill.engine;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.protocol.BranchId;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import io.waybill.security.Right;
import io.waybill.security.Rights;
import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import io.waybill.store.Recovered;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The XA protocol. */
final class Branches {
    /** How long a branch that was rolled back unasked is remembered, so that its manager can be told why. */
    private static final long REMEMBERED_MS = 3_600_000;

    private final Map<BranchId, Branch> branches = new HashMap<>();
    private final Transactions transactions;
    private final PreparedRecords records;
    private final Directory directory;
    private final Timers wall;
    private final long defaultTimeoutMs;

    Branches(Transactions transactions, PreparedRecords records, Directory directory, Timers wall, Settings settings) {
        this.transactions = transactions;
        this.records = records;
        this.directory = directory;
        this.wall = wall;
        this.defaultTimeoutMs = settings.get(Setting.TRANSACTION_TIMEOUT).toMillis();
    }

    void recover(Recovered recovered) {
        for (Branch branch : records.read(recovered)) {
            branches.put(branch.id, branch);
        }
    }

    void start(ClientSession session, Request.XaStart request) {
        if (session.branch != null) {
            throw protocol(request.branch(), "cannot start: the session is in another branch");
        }
        Branch branch = request.existing() ? unprepared(session, request.branch()) : begin(session, request);
        branch.refuseIfRolledBack();
        branch.active.add(session);
        branch.connections.add(session.client.id);
        session.branch = branch;
    }

    private Branch begin(ClientSession session, Request.XaStart request) {
        Branch earlier = branches.get(request.branch());
        if (earlier != null) {
            // A start that is repeated after a reconnection finds the branch that the cut rolled back.
            if (earlier.rolledBack == null
                    || earlier.reported > 0
                    || !earlier.connections.contains(session.client.id)) {
                throw new Refusal(ErrorCode.XAER_DUPID, "The branch " + request.branch() + " exists already.");
            }
            forget(earlier);
        }
        Branch branch = new Branch(request.branch(), session.user());
        branches.put(branch.id, branch);
        long timeoutMs = request.timeoutMs() > 0 ? request.timeoutMs() : defaultTimeoutMs;
        Timers.Timer timeout = wall.timer(() -> timeOut(branch, timeoutMs));
        branch.timeout = timeout;
        if (timeoutMs > 0) {
            timeout.armIn(timeoutMs);
        }
        return branch;
    }

    private void timeOut(Branch branch, long timeoutMs) {
        if (branch.rolledBack == null) {
            abort(branch, new Refusal(ErrorCode.XA_RBTIMEOUT, "It ran past its timeout of " + timeoutMs + " ms."));
        } else {
            forget(branch);
        }
    }

    private void abort(Branch branch, Refusal why) {
        if (branch.rolledBack == null) {
            branch.rolledBack = why.asRollback();
            transactions.rollback(branch.work);
            branch.cancelTimeout();
            if (branch.timeout != null && branches.containsKey(branch.id)) {
                branch.timeout.armIn(REMEMBERED_MS);
            }
            branch.active.forEach(session -> session.client.recheck());
        }
    }

    void end(ClientSession session, Request.XaEnd request) {
        Branch branch = session.branch;
        List<Entry> taken = session.take(request.receipts());
        if (branch == null || !branch.id.equals(request.branch())) {
            transactions.fail(taken);
            if (request.failed() && branches.containsKey(request.branch())) {
                abort(unprepared(session, request.branch()), endedAsFailed());
                return;
            }
            throw Transactions.partlyLost().asRollback();
        }
        session.branch = null;
        branch.active.remove(session);
        if (branch.rolledBack != null) {
            transactions.fail(taken);
        } else {
            branch.work.received.addAll(taken);
            branch.reported += request.messages();
        }
        if (request.failed()) {
            abort(branch, endedAsFailed());
        } else {
            branch.refuseIfRolledBack();
        }
    }

    private static Refusal endedAsFailed() {
        return new Refusal(ErrorCode.XA_RBROLLBACK, "Its work was ended as failed.");
    }

    Reply prepare(ClientSession session, BranchId id) {
        Branch branch = unprepared(session, id);
        vote(branch);
        if (branch.work.size() == 0) {
            forget(branch);
            return Reply.READ_ONLY;
        }
        branch.prepared = true;
        branch.cancelTimeout();
        records.write(branch);
        return Reply.DONE;
    }

    private void vote(Branch branch) {
        if (!branch.active.isEmpty()) {
            throw protocol(branch.id, "has not been ended");
        }
        try {
            branch.refuseIfRolledBack();
            if (branch.reported != branch.work.size()) {
                branch.work.doom(Transactions.partlyLost());
            }
            transactions.prepare(branch.work);
        } catch (Refusal rolledBack) {
            forget(branch);
            throw rolledBack;
        }
    }

    void commit(ClientSession session, Request.XaCommit request) {
        Branch branch = request.onePhase() ? unprepared(session, request.branch()) : known(session, request.branch());
        if (request.onePhase()) {
            vote(branch);
        } else if (!branch.prepared) {
            throw protocol(branch.id, "has not been prepared");
        }
        forget(branch);
        transactions.commit(branch.work);
    }

    void rollback(ClientSession session, BranchId id) {
        Branch branch = known(session, id);
        forget(branch);
        abort(branch, new Refusal(ErrorCode.XA_RBROLLBACK, "Its transaction manager rolled it back."));
    }

    private void forget(Branch branch) {
        branches.remove(branch.id);
        branch.cancelTimeout();
        if (branch.prepared) {
            records.erase(branch);
        }
    }

    List<BranchId> prepared(ClientSession session) {
        List<BranchId> ids = new ArrayList<>();
        for (Branch branch : branches.values()) {
            if (branch.prepared && mayResolve(session, branch)) {
                ids.add(branch.id);
            }
        }
        return ids;
    }

    /** A session that closes inside a branch cannot say what it received there, so the branch cannot commit. */
    void leave(ClientSession session) {
        Branch branch = session.branch;
        if (branch != null) {
            session.branch = null;
            branch.active.remove(session);
            abort(
                    branch,
                    new Refusal(ErrorCode.XA_RBROLLBACK, "A session was lost or closed while it was working in it."));
        }
    }

    void cut(Client client) {
        for (Branch branch : branches.values()) {
            if (!branch.prepared && branch.connections.contains(client.id)) {
                abort(branch, Transactions.partlyLost());
            }
        }
    }

    private Branch unprepared(ClientSession session, BranchId id) {
        Branch branch = known(session, id);
        if (branch.prepared) {
            throw protocol(id, "is prepared already");
        }
        return branch;
    }

    private Branch known(ClientSession session, BranchId id) {
        Branch branch = branches.get(id);
        if (branch == null) {
            throw new Refusal(ErrorCode.XAER_NOTA, "The branch " + id + " is not known.");
        }
        if (!mayResolve(session, branch)) {
            throw new Refusal(
                    ErrorCode.MQ_ERROR_ACCESS_DENIED,
                    "The branch " + id + " is another user's. That takes the right 'administer' on every name.");
        }
        return branch;
    }

    private boolean mayResolve(ClientSession session, Branch branch) {
        return Objects.equals(session.user(), branch.user)
                || directory.allows(session.user(), Right.ADMINISTER, Rights.EVERYTHING);
    }

    private static Refusal protocol(BranchId id, String what) {
        return new Refusal(ErrorCode.XAER_PROTO, "The branch " + id + " " + what + ".");
    }
}
