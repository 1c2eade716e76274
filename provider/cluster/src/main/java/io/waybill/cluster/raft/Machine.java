package io.waybill.cluster.raft;

import io.waybill.cluster.data.Card;
import io.waybill.cluster.data.Mark;
import io.waybill.cluster.data.NodeData;
import io.waybill.cluster.data.NodeDirectory;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.LockSupport;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.RaftConfigurationProto;
import org.apache.ratis.proto.RaftProtos.RoleInfoProto;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftGroupMemberId;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.protocol.exceptions.StateMachineException;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.protocol.TermIndex;
import org.apache.ratis.server.storage.FileInfo;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.SnapshotInfo;
import org.apache.ratis.statemachine.SnapshotRetentionPolicy;
import org.apache.ratis.statemachine.StateMachineStorage;
import org.apache.ratis.statemachine.TransactionContext;
import org.apache.ratis.statemachine.impl.BaseStateMachine;
import org.apache.ratis.util.LifeCycle;
import org.jspecify.annotations.Nullable;

/**
 * The state machine that Ratis asks for. It applies nothing: the leader's store has its effects already, and a follower
 * reads the log at its own pace. Its snapshot is the H2 file, at or beyond the place from which the log is kept.
 */
final class Machine extends BaseStateMachine {
    private static final CompletableFuture<Message> APPLIED = CompletableFuture.completedFuture(Message.EMPTY);

    private final NodeDirectory directory;
    private final NodeData data;
    private final Raft.Listener listener;
    private final StateMachineStorage storage = new Storage();
    private volatile LifeCycle.State state = LifeCycle.State.NEW;

    Machine(NodeDirectory directory, NodeData data, Raft.Listener listener) {
        this.directory = directory;
        this.data = data;
        this.listener = listener;
    }

    @Override
    public void initialize(RaftServer server, RaftGroupId group, RaftStorage raftStorage) throws IOException {
        super.initialize(server, group, raftStorage);
        reinitialize();
    }

    /** Ratis calls it when a snapshot has arrived whole, just before it drops the log that the snapshot covers. */
    @Override
    public void pause() {
        try {
            data.adoptIncoming();
        } catch (IOException | Refusal failure) {
            listener.failed(directory.explain(failure));
            throw new IllegalStateException(failure);
        }
        state = LifeCycle.State.PAUSED;
    }

    @Override
    public void reinitialize() {
        Mark kept = data.kept();
        setLastAppliedTermIndex(TermIndex.valueOf(kept.term(), kept.index()));
        state = LifeCycle.State.RUNNING;
    }

    @Override
    public LifeCycle.State getLifeCycleState() {
        return state;
    }

    @Override
    public StateMachineStorage getStateMachineStorage() {
        return storage;
    }

    /** Runs under Ratis's lock. A node that was deposed and elected again must not append what it decided before. */
    @Override
    public TransactionContext preAppendTransaction(TransactionContext transaction) throws IOException {
        Proposal proposal = (Proposal) transaction.getClientRequest().getMessage();
        RaftServer.Division division = getServer().join().getDivision(getGroupId());
        if (proposal.term != division.getInfo().getCurrentTerm()) {
            throw new StateMachineException("Its term has ended", false);
        }
        proposal.transaction = transaction;
        return transaction;
    }

    @Override
    public CompletableFuture<Message> applyTransaction(TransactionContext transaction) {
        LogEntryProto entry = transaction.getLogEntry();
        updateLastAppliedTermIndex(entry.getTerm(), entry.getIndex());
        return APPLIED;
    }

    @Override
    public void notifyConfigurationChanged(long term, long index, RaftConfigurationProto members) {
        try {
            if (members.getPeersList().stream()
                    .anyMatch(peer -> RaftPeerId.valueOf(peer.getId()).equals(getId()))) {
                directory.admitted();
            }
        } catch (IOException failure) {
            listener.failed(directory.explain(failure));
        }
        listener.changed();
    }

    @Override
    public void notifyLeaderChanged(RaftGroupMemberId self, RaftPeerId leader) {
        listener.changed();
    }

    @Override
    public void notifyLeaderReady() {
        listener.changed();
    }

    @Override
    public void notifyNotLeader(Collection<TransactionContext> pending) {
        listener.changed();
    }

    @Override
    public void notifyLogFailed(Throwable cause, @Nullable LogEntryProto entry) {
        listener.failed(directory.explain(cause));
    }

    @Override
    public void notifyServerShutdown(RoleInfoProto role, boolean wholeServer) {
        if (!wholeServer) {
            listener.failed(new Refusal(
                    ErrorCode.ILLEGAL_STATE,
                    directory.card().standing() == Card.Standing.MEMBER
                            ? "This node has been removed from its group. To add it again, empty its data directory."
                            : "The leader was lost just as this node was joining. Start it again."));
        }
    }

    private final class Storage implements StateMachineStorage {
        @Override
        public @Nullable SnapshotInfo getLatestSnapshot() {
            Mark kept = data.kept();
            return kept.equals(Mark.NOWHERE) ? null : new Snapshot(kept, data);
        }

        @Override
        public File getSnapshotDir() {
            return directory.outgoing().toFile();
        }

        @Override
        public File getTmpDir() {
            return directory.incoming().toFile();
        }

        @Override
        public void init(RaftStorage raftStorage) {}

        @Override
        public void format() {}

        @Override
        public void cleanupOldSnapshots(SnapshotRetentionPolicy policy) {}
    }

    /** Ratis asks for the files only to send them, so they are not made until then. */
    private record Snapshot(Mark place, NodeData data) implements SnapshotInfo {
        /** Ratis tries again at once. */
        private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMillis(200);

        @Override
        public TermIndex getTermIndex() {
            return TermIndex.valueOf(place.term(), place.index());
        }

        @Override
        public List<FileInfo> getFiles() {
            try {
                return data.copyFor(place).get().stream()
                        .map(path -> new FileInfo(path, null))
                        .toList();
            } catch (InterruptedException deposed) {
                Thread.currentThread().interrupt();
                throw new IllegalStateException(deposed);
            } catch (ExecutionException failure) {
                LockSupport.parkNanos(PAUSE_AFTER_FAILURE.toNanos());
                throw new IllegalStateException(failure);
            }
        }
    }
}
