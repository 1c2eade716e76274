package io.waybill.cluster.raft;

import io.waybill.cluster.data.Journal;
import io.waybill.cluster.data.Piece;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.server.DivisionInfo;
import org.jspecify.annotations.Nullable;

/** One leader's appends in one of Raft's terms. */
public final class Term implements Journal {
    /** Ratis's threads can miss a signal and then sleep for 100 ms or more, so a waiter looks for itself this often. */
    private static final long LOOK_NS = TimeUnit.MILLISECONDS.toNanos(2);

    private static final long LONGEST_LOOK_NS = TimeUnit.MILLISECONDS.toNanos(50);

    private final Raft raft;
    private final long term;
    private final Duration patience;
    private final Map<Long, CompletableFuture<RaftClientReply>> uncommitted = new ConcurrentHashMap<>();
    private volatile @Nullable String ended;

    Term(Raft raft, long term, Duration patience) {
        this.raft = raft;
        this.term = term;
        this.patience = patience;
    }

    @Override
    public long term() {
        return term;
    }

    /** Returns whether this node still leads in this term, as far as it knows. */
    public boolean lasts() {
        DivisionInfo info = raft.division().getInfo();
        if (!info.isLeader() || !info.isAlive() || info.getCurrentTerm() != term) {
            end("It was deposed, or lost touch with the majority.");
        }
        return ended == null;
    }

    /** Makes each append and each wait fail from now on. The first reason stands. */
    public void end(String why) {
        if (ended == null) {
            ended = why;
        }
    }

    /** Returns why it ended, as a client is to hear it. */
    public Refusal ending() {
        return new Refusal(
                ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE,
                "The node " + Text.quote(raft.name()) + " no longer leads its group. " + ended);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public long append(Piece piece) {
        if (ended != null) {
            throw ending();
        }
        Proposal proposal = new Proposal(term, piece);
        CompletableFuture<RaftClientReply> reply = raft.propose(proposal);
        LogEntryProto entry = proposal.transaction == null ? null : proposal.transaction.getLogEntry();
        if (entry == null) {
            end("It is handing over, or was deposed.");
            throw ending();
        }
        long index = entry.getIndex();
        uncommitted.put(index, reply);
        reply.whenComplete((done, failure) -> uncommitted.remove(index));
        return index;
    }

    @Override
    public void awaitCommit(long index) {
        long startNs = System.nanoTime();
        for (long lookNs = LOOK_NS; !isCommitted(index); lookNs = Math.min(lookNs + lookNs / 2, LONGEST_LOOK_NS)) {
            if (System.nanoTime() - startNs > patience.toNanos()) {
                end("No majority synced a commit within " + patience.toMillis() + " ms.");
            }
            if (!lasts()) {
                throw ending();
            }
            if (!awaitReply(index, lookNs)) {
                raft.wakeSenders();
            }
        }
    }

    /** The reply is only a way to be woken. The log says whether this leader's entry is the one that was committed. */
    private boolean isCommitted(long index) {
        DivisionInfo info = raft.division().getInfo();
        // In this order: while the term has not changed, no other leader has written to this log.
        return raft.division().getRaftLog().getLastCommittedIndex() >= index && info.getCurrentTerm() == term;
    }

    private boolean awaitReply(long index, long waitNs) {
        CompletableFuture<RaftClientReply> reply = uncommitted.get(index);
        try {
            if (reply != null) {
                reply.get(waitNs, TimeUnit.NANOSECONDS);
                return true;
            } else if (!isCommitted(index)) {
                LockSupport.parkNanos(waitNs);
            }
        } catch (InterruptedException interrupted) {
            end("It is stopping.");
        } catch (ExecutionException | TimeoutException noNews) {
            // The caller looks at the log.
        }
        return false;
    }
}
