package io.waybill.cluster.raft;

import io.waybill.cluster.data.Card;
import io.waybill.cluster.data.NodeDirectory;
import io.waybill.cluster.wire.NodePort;
import io.waybill.settings.WaybillUrl;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionReplyProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.rpc.RpcFactory;
import org.apache.ratis.rpc.RpcType;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.RaftServerRpc;
import org.apache.ratis.server.ServerFactory;
import org.apache.ratis.server.leader.FollowerInfo;
import org.apache.ratis.server.leader.LeaderState;
import org.apache.ratis.server.leader.LogAppender;
import org.apache.ratis.thirdparty.com.google.protobuf.CodedInputStream;
import org.apache.ratis.thirdparty.com.google.protobuf.MessageLite;
import org.apache.ratis.thirdparty.com.google.protobuf.UnsafeByteOperations;

/**
 * Carries Ratis's calls over a {@link NodePort}. A call names the voter that it is for, and no other answers it. Ratis's
 * own transports do not check that, and would let a node with an emptied directory speak for its former self.
 */
public final class Transport implements RaftServerRpc {
    private static final String PARAMETER = "waybill.transport";
    private static final Duration SNAPSHOT_PATIENCE = Duration.ofMinutes(2);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMillis(200);

    private static final int SMALL_APPEND_BYTES = 1 << 20;
    private static final long OUTVOTED_REST_MS = 10;

    private final Raft.Place place;
    private final NodeDirectory directory;
    private final Map<RaftPeerId, RaftPeer> peers = new ConcurrentHashMap<>();
    private final Map<RaftPeerId, Contact> contacts = new ConcurrentHashMap<>();
    private final Map<RaftPeerId, LogAppender> senders = new ConcurrentHashMap<>();

    /** Ends the rest of senders when a commit is kept waiting. */
    private final Semaphore needed = new Semaphore(0);

    /** A leader that has given up on a call repeats it, and Ratis takes one writer at a time. */
    private final Object writing = new Object();

    /** Ratis makes its transport from the name of a class. */
    public static final class Type implements RpcType {
        @Override
        public String name() {
            return Type.class.getName();
        }

        @Override
        public RpcFactory newFactory(Parameters parameters) {
            return parameters.getNonNull(PARAMETER, Transport.class).new Factory();
        }
    }

    private final class Factory implements ServerFactory {
        @Override
        public RpcType getRpcType() {
            return new Type();
        }

        @Override
        public RaftServerRpc newRaftServerRpc(RaftServer server) {
            return Transport.this;
        }

        @Override
        public LogAppender newLogAppender(RaftServer.Division server, LeaderState leader, FollowerInfo follower) {
            LogAppender sender = ServerFactory.super.newLogAppender(server, leader, follower);
            senders.values().removeIf(earlier -> !earlier.getLeaderState().equals(leader));
            senders.put(follower.getId(), sender);
            contacts.put(
                    follower.getId(), new Contact(Card.nameOf(follower.getId().toString())));
            return sender;
        }
    }

    Transport(Raft.Place place, NodeDirectory directory) {
        this.place = place;
        this.directory = directory;
    }

    Parameters asParameters() {
        Parameters parameters = new Parameters();
        parameters.put(PARAMETER, this, Transport.class);
        return parameters;
    }

    Contact contact(RaftPeerId id) {
        return contacts.computeIfAbsent(id, first -> new Contact(Card.nameOf(id.toString())));
    }

    void wakeSenders() {
        needed.release(needed.getQueueLength());
        for (LogAppender sender : senders.values()) {
            if (sender.isRunning() && sender.hasAppendEntries()) {
                sender.notifyLogAppender();
            }
        }
    }

    /** This node's settings outrank the address that the group has on record. */
    WaybillUrl.Endpoint addressOf(RaftPeer peer) {
        WaybillUrl.Endpoint listed = place.listed().get(Card.nameOf(peer.getId().toString()));
        return listed != null ? listed : WaybillUrl.endpoint(peer.getAddress());
    }

    byte[] answer(RaftServer server, NodePort.Call call, ByteBuffer bytes) throws IOException {
        if (call == NodePort.Call.VOTE) {
            RequestVoteRequestProto request = RequestVoteRequestProto.parseFrom(bytes);
            return addressed(server, request.getServerRequest())
                    .requestVote(request)
                    .toByteArray();
        } else if (call == NodePort.Call.STAND) {
            StartLeaderElectionRequestProto request = StartLeaderElectionRequestProto.parseFrom(bytes);
            return addressed(server, request.getServerRequest())
                    .startLeaderElection(request)
                    .toByteArray();
        }
        synchronized (writing) {
            if (call == NodePort.Call.APPEND) {
                AppendEntriesRequestProto request = AppendEntriesRequestProto.parseFrom(sharing(bytes));
                return addressed(server, request.getServerRequest())
                        .appendEntries(request)
                        .toByteArray();
            }
            InstallSnapshotRequestProto request = InstallSnapshotRequestProto.parseFrom(bytes);
            RaftServer addressee = addressed(server, request.getServerRequest());
            if (request.getSnapshotChunk().getRequestIndex() == 0) {
                // Ratis leaves what it has of a broken transfer.
                NodeDirectory.delete(directory.incoming());
            }
            return addressee.installSnapshot(request).toByteArray();
        }
    }

    /** Lets the entries keep the frame's bytes, which nothing else uses, in place of copies. */
    private static CodedInputStream sharing(ByteBuffer frame) {
        CodedInputStream in = UnsafeByteOperations.unsafeWrap(frame).newCodedInput();
        in.enableAliasing(true);
        return in;
    }

    private static RaftServer addressed(RaftServer server, RaftRpcRequestProto request) throws IOException {
        if (!RaftPeerId.valueOf(request.getReplyId()).equals(server.getId())) {
            throw new IOException("Another node answers there, or its data directory was replaced");
        }
        return server;
    }

    private ByteBuffer call(NodePort.Call call, RaftRpcRequestProto header, MessageLite request, Duration patience)
            throws IOException {
        RaftPeerId id = RaftPeerId.valueOf(header.getReplyId());
        RaftPeer peer = peers.get(id);
        if (peer == null) {
            throw new IOException("The node " + id + " has no address");
        }
        try {
            ByteBuffer answer = place.port().call(addressOf(peer), call, request.toByteArray(), patience);
            contact(id).answered();
            return answer;
        } catch (InterruptedIOException deposed) {
            throw deposed;
        } catch (IOException failure) {
            contact(id).failed(addressOf(peer), failure);
            throw failure;
        }
    }

    @Override
    public RequestVoteReplyProto requestVote(RequestVoteRequestProto request) throws IOException {
        return RequestVoteReplyProto.parseFrom(
                call(NodePort.Call.VOTE, request.getServerRequest(), request, place.patience()));
    }

    @Override
    public StartLeaderElectionReplyProto startLeaderElection(StartLeaderElectionRequestProto request)
            throws IOException {
        return StartLeaderElectionReplyProto.parseFrom(
                call(NodePort.Call.STAND, request.getServerRequest(), request, place.patience()));
    }

    @Override
    public AppendEntriesReplyProto appendEntries(AppendEntriesRequestProto request) throws IOException {
        RaftRpcRequestProto header = request.getServerRequest();
        AppendEntriesReplyProto reply =
                AppendEntriesReplyProto.parseFrom(call(NodePort.Call.APPEND, header, request, place.patience()));
        if (reply.getResult() == AppendEntriesReplyProto.AppendResult.SUCCESS) {
            RaftPeerId id = RaftPeerId.valueOf(header.getReplyId());
            long last = request.getPreviousLog().getIndex() + request.getEntriesCount();
            contact(id).has(last);
            if (request.getEntriesCount() > 0 && request.getSerializedSize() < SMALL_APPEND_BYTES) {
                restIfOutvoted(id, last);
            }
        }
        return reply;
    }

    /**
     * A follower that answers after the others have made a majority holds nobody up. It gets its next entries a little
     * later and all at once, which spares it and the leader most of their calls and syncs.
     */
    private void restIfOutvoted(RaftPeerId id, long index) throws InterruptedIOException {
        LogAppender sender = senders.get(id);
        try {
            if (sender != null && isOutvoted(id, index)) {
                needed.drainPermits();
                var unused = needed.tryAcquire(OUTVOTED_REST_MS, TimeUnit.MILLISECONDS);
            }
        } catch (InterruptedException deposed) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted");
        }
    }

    private boolean isOutvoted(RaftPeerId id, long index) {
        int ahead = 0;
        for (RaftPeerId other : senders.keySet()) {
            ahead += !other.equals(id) && contact(other).index() >= index ? 1 : 0;
        }
        return ahead >= (senders.size() + 1) / 2;
    }

    @Override
    public InstallSnapshotReplyProto installSnapshot(InstallSnapshotRequestProto request) throws IOException {
        try {
            return InstallSnapshotReplyProto.parseFrom(
                    call(NodePort.Call.SNAPSHOT, request.getServerRequest(), request, SNAPSHOT_PATIENCE));
        } catch (IOException failure) {
            awaitReturn(RaftPeerId.valueOf(request.getServerRequest().getReplyId()));
            throw failure;
        }
    }

    /** Ratis would begin again at once, and so keep a copy and the log for a node that may never come back. */
    private void awaitReturn(RaftPeerId id) throws InterruptedIOException {
        RaftPeer peer = Objects.requireNonNull(peers.get(id));
        while (!Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(PAUSE_AFTER_FAILURE.toNanos());
            try {
                if (place.introduce(addressOf(peer)).voter().equals(id.toString())) {
                    return;
                }
            } catch (IOException stillAway) {
                // The contact has noted it.
            }
        }
        throw new InterruptedIOException("Interrupted");
    }

    @Override
    public void addRaftPeers(Collection<RaftPeer> added) {
        added.forEach(peer -> peers.put(peer.getId(), peer));
    }

    @Override
    public InetSocketAddress getInetSocketAddress() {
        WaybillUrl.Endpoint own =
                Objects.requireNonNull(place.listed().get(directory.card().name()));
        return new InetSocketAddress(own.host(), own.port());
    }

    @Override
    public RpcType getRpcType() {
        return new Type();
    }

    @Override
    public void handleException(RaftPeerId id, Exception failure, boolean reconnect) {}

    @Override
    public void start() {}

    @Override
    public void close() {}
}
