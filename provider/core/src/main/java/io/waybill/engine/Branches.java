package io.waybill.engine;

import io.waybill.admin.BranchDetail;
import io.waybill.admin.BranchInfo;
import io.waybill.admin.Sighting;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.protocol.BranchId;
import io.waybill.protocol.Operation;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import io.waybill.security.Right;
import io.waybill.security.Rights;
import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import io.waybill.store.Recovered;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The XA protocol. */
final class Branches {
    /** How long a branch that was rolled back unasked is remembered, so that its manager can be told why. */
    private static final long REMEMBERED_MS = 3_600_000;

    private final Map<BranchId, Branch> branches = new HashMap<>();
    final Heuristics heuristics;
    private final Transactions transactions;
    private final PreparedRecords records;
    private final Directory directory;
    private final Timers wall;
    private final long defaultTimeoutMs;

    Branches(
            Transactions transactions,
            PreparedRecords records,
            Heuristics heuristics,
            Directory directory,
            Timers wall,
            Settings settings) {
        this.heuristics = heuristics;
        this.transactions = transactions;
        this.records = records;
        this.directory = directory;
        this.wall = wall;
        this.defaultTimeoutMs = settings.get(Setting.TRANSACTION_TIMEOUT).toMillis();
    }

    void recover(Recovered recovered) {
        for (Branch branch : records.read(recovered, wall.nowMs())) {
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
        if (heuristics.of(request.branch()) != null) {
            throw duplicate(request.branch());
        }
        Branch earlier = branches.get(request.branch());
        if (earlier != null) {
            // A start that is repeated after a reconnection finds the branch that the cut rolled back.
            if (earlier.rolledBack == null
                    || earlier.reported > 0
                    || !earlier.connections.contains(session.client.id)) {
                throw duplicate(request.branch());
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
        branch.preparedAtMs = wall.nowMs();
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
        refuseIfDecided(session, request.branch());
        Branch branch =
                request.onePhase() ? unprepared(session, request.branch()) : prepared(session, request.branch());
        if (request.onePhase()) {
            vote(branch);
        }
        forget(branch);
        transactions.commit(branch.work);
    }

    void rollback(ClientSession session, BranchId id) {
        refuseIfDecided(session, id);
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

    /** Completes a prepared branch for an operator, in the batch that records it as heuristic. */
    void decide(ClientSession session, Operation.Decide request) {
        refuseIfDecided(session, request.branch());
        Branch branch = prepared(session, request.branch());
        heuristics.remember(branch, request.commit());
        forget(branch);
        if (request.commit()) {
            transactions.commit(branch.work);
        } else {
            transactions.rollback(branch.work);
        }
    }

    void forgetDecided(ClientSession session, BranchId id) {
        if (decided(session, id) == null) {
            throw new Refusal(ErrorCode.XAER_NOTA, "The branch " + id + " was not completed heuristically.");
        }
        heuristics.forget(id);
    }

    private void refuseIfDecided(ClientSession session, BranchId id) {
        Heuristics.Summary decided = decided(session, id);
        if (decided != null) {
            throw decided.outcome();
        }
    }

    private Heuristics.@Nullable Summary decided(ClientSession session, BranchId id) {
        Heuristics.Summary decided = heuristics.of(id);
        if (decided != null) {
            requireResolver(session, id, decided.user());
        }
        return decided;
    }

    List<Branch> prepared() {
        return branches.values().stream().filter(branch -> branch.prepared).toList();
    }

    /** Returns the branches that await their transaction manager and that the user may resolve, oldest first. */
    List<BranchInfo> unfinished(ClientSession session) {
        long nowMs = wall.nowMs();
        return Stream.concat(
                        prepared().stream().map(branch -> branch.info(nowMs)),
                        heuristics.all().stream().map(decided -> decided.info(nowMs)))
                .filter(info -> mayResolve(session, info.user()))
                .sorted(Comparator.comparing(BranchInfo::preparedAt).thenComparing(BranchInfo::xid))
                .toList();
    }

    List<BranchId> prepared(ClientSession session) {
        return unfinished(session).stream()
                .map(info -> BranchId.parse(info.xid()))
                .toList();
    }

    BranchDetail describe(ClientSession session, BranchId id) {
        Heuristics.Summary decided = decided(session, id);
        if (decided != null) {
            return new BranchDetail(decided.info(wall.nowMs()), List.of());
        }
        Branch branch = prepared(session, id);
        Sightings sightings = new Sightings(this, wall.nowMs(), true);
        Stream<Sighting> sent = branch.work.routed.stream().flatMap(send -> sightings.of(branch, send).stream());
        return new BranchDetail(
                branch.info(wall.nowMs()),
                Stream.concat(branch.work.received.stream().map(sightings::of), sent)
                        .limit(Pages.MOST_ROWS)
                        .toList());
    }

    private Branch prepared(ClientSession session, BranchId id) {
        Branch branch = known(session, id);
        if (!branch.prepared) {
            throw protocol(id, "has not been prepared");
        }
        return branch;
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
        requireResolver(session, id, branch.user);
        return branch;
    }

    private void requireResolver(ClientSession session, BranchId id, @Nullable String owner) {
        if (!mayResolve(session, owner)) {
            throw new Refusal(
                    ErrorCode.MQ_ERROR_ACCESS_DENIED,
                    "The branch " + id + " is another user's. That takes the right 'administer' on every name.");
        }
    }

    private boolean mayResolve(ClientSession session, @Nullable String owner) {
        return Objects.equals(session.user(), owner)
                || directory.allows(session.user(), Right.ADMINISTER, Rights.EVERYTHING);
    }

    private static Refusal duplicate(BranchId id) {
        return new Refusal(ErrorCode.XAER_DUPID, "The branch " + id + " exists already.");
    }

    private static Refusal protocol(BranchId id, String what) {
        return new Refusal(ErrorCode.XAER_PROTO, "The branch " + id + " " + what + ".");
    }
}
