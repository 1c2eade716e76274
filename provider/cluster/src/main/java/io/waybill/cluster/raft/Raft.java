package io.waybill.cluster.raft;

import io.waybill.cluster.data.Card;
import io.waybill.cluster.data.NodeData;
import io.waybill.cluster.data.NodeDirectory;
import io.waybill.cluster.wire.NodePort;
import io.waybill.error.Refusal;
import io.waybill.settings.WaybillUrl;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.RaftClientAsynchronousProtocol;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.protocol.SetConfigurationRequest;
import org.apache.ratis.protocol.TransferLeadershipRequest;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.storage.RaftStorage;
import org.jspecify.annotations.Nullable;

/** This node's Ratis server, in the few words that the node needs. */
public final class Raft implements Closeable {
    /** Hears from Ratis, perhaps under its lock, and so must not block. */
    public interface Listener {
        /** The leader or the membership may have changed. */
        void changed();

        void failed(Refusal why);
    }

    /**
     * Where a node stands among the others.
     *
     * @param listed the nodes in its settings, by name
     */
    public record Place(NodePort port, Map<String, WaybillUrl.Endpoint> listed, Duration electionTimeout) {
        /** Returns how long a node may take to answer. */
        public Duration patience() {
            return electionTimeout.multipliedBy(3);
        }

        /** Asks the node at {@code address} who it is. */
        public Card introduce(WaybillUrl.Endpoint address) throws IOException {
            ByteBuffer answer = port.call(address, NodePort.Call.INTRODUCE, new byte[0], patience());
            try {
                return Card.decode(answer);
            } catch (Refusal malformed) {
                throw new IOException("It is not a Waybill node of this version", malformed);
            }
        }
    }

    /** A node that has, or is to have, a vote. */
    public record Voter(String id, WaybillUrl.Endpoint address) {
        public String name() {
            return Card.nameOf(id);
        }

        RaftPeer peer() {
            return RaftPeer.newBuilder()
                    .setId(id)
                    .setAddress(address.toString())
                    .build();
        }
    }

    private static final long MOST_UNAPPLIED_BYTES = 64 << 20;
    private static final int TIMEOUTS_FOR_A_COMMIT = 10;

    private final Card card;
    private final Place place;
    private final Transport transport;
    private final RaftServer server;
    private final RaftServer.Division division;
    private final RaftGroupId group;
    private final ClientId client = ClientId.randomId();
    private final Arrears arrears = new Arrears(MOST_UNAPPLIED_BYTES);
    private final AtomicLong calls = new AtomicLong();

    /** Recovers the log and starts to take part. */
    public Raft(Place place, NodeDirectory directory, NodeData data, Listener listener) throws IOException {
        Tuning.quieten();
        this.place = place;
        card = directory.card();
        group = RaftGroupId.valueOf(card.group());
        if (card.standing() == Card.Standing.MEMBER || Files.isDirectory(StoredLog.folder(directory))) {
            StoredLog.checkEnd(directory);
        }
        boolean founding = card.standing() == Card.Standing.FOUNDING;
        Voter self =
                new Voter(card.voter(), Objects.requireNonNull(place.listed().get(card.name())));
        transport = new Transport(place, directory);
        server = RaftServer.newBuilder()
                .setServerId(self.peer().getId())
                .setGroup(RaftGroup.valueOf(group, founding ? List.of(self.peer()) : List.of()))
                .setOption(RaftStorage.StartupOption.RECOVER)
                .setProperties(Tuning.of(directory.log(), place.electionTimeout(), founding))
                .setParameters(transport.asParameters())
                .setStateMachine(new Machine(directory, data, listener))
                .build();
        try {
            server.start();
            division = server.getDivision(group);
        } catch (IOException | RuntimeException failure) {
            server.close();
            throw failure;
        }
    }

    String name() {
        return card.name();
    }

    RaftServer.Division division() {
        return division;
    }

    /** Answers one of the calls that are Raft's. */
    public byte[] answer(NodePort.Call call, ByteBuffer request) throws IOException {
        if (call == NodePort.Call.APPEND) {
            arrears.add(request.remaining(), place.electionTimeout().dividedBy(2));
        }
        return transport.answer(server, call, request);
    }

    public boolean isAlive() {
        return division.getInfo().isAlive();
    }

    /** Returns whether this node leads, and knows all that earlier leaders committed. */
    public boolean leads() {
        return division.getInfo().isLeaderReady();
    }

    /** Returns the name of the leader, if this node knows of one. */
    public @Nullable String leader() {
        RaftPeerId leader = division.getInfo().getLeaderId();
        boolean ownFormerTerm =
                server.getId().equals(leader) && !division.getInfo().isLeader();
        return leader == null || ownFormerTerm ? null : Card.nameOf(leader.toString());
    }

    public long term() {
        return division.getInfo().getCurrentTerm();
    }

    public long committed() {
        return division.getRaftLog().getLastCommittedIndex();
    }

    /** Returns a way to append for as long as this node leads in the present term. */
    public Term presentTerm() {
        return new Term(this, term(), place.electionTimeout().multipliedBy(TIMEOUTS_FOR_A_COMMIT));
    }

    /** Returns the committed entries up to {@code last}. */
    public NodeData.Entries entriesUpTo(long last) {
        return index -> {
            LogEntryProto entry = index > Math.min(last, committed())
                    ? null
                    : division.getRaftLog().get(index);
            if (entry == null) {
                arrears.clear();
            } else {
                arrears.subtract(entry.getSerializedSize());
            }
            return StoredLog.entry(entry);
        };
    }

    /** Returns the last entry up to which Ratis itself is done with the log. */
    public long applied() {
        return division.getInfo().getLastAppliedIndex();
    }

    /** Deletes the log's files up to {@code index}, in the background. */
    public void purge(long index) {
        var unused = division.getRaftLog().purge(index);
    }

    public List<Voter> voters() {
        return division.getRaftConf().getCurrentPeers().stream()
                .map(peer -> new Voter(peer.getId().toString(), transport.addressOf(peer)))
                .sorted(Comparator.comparing(Voter::name))
                .toList();
    }

    public Contact contact(Voter voter) {
        return transport.contact(RaftPeerId.valueOf(voter.id()));
    }

    /** Changes the voters, and returns when the change is committed. Any that is new is first given the data. */
    public void setVoters(List<Voter> voters) throws IOException {
        List<RaftPeer> peers = voters.stream().map(Voter::peer).toList();
        check(server.setConfiguration(
                new SetConfigurationRequest(client, server.getId(), group, calls.incrementAndGet(), peers)));
    }

    /** Returns when {@code voter} leads. Appends are refused meanwhile. */
    public void handOver(Voter voter) throws IOException {
        check(server.transferLeadership(new TransferLeadershipRequest(
                client,
                server.getId(),
                group,
                calls.incrementAndGet(),
                voter.peer().getId(),
                place.patience().toMillis())));
    }

    private static void check(RaftClientReply reply) throws IOException {
        if (!reply.isSuccess()) {
            throw reply.getException() != null ? reply.getException() : new IOException("Raft refused it");
        }
    }

    /** The division appends on the caller's thread, and so in order, where the server would use a pool. */
    CompletableFuture<RaftClientReply> propose(Proposal proposal) {
        RaftClientRequest request = RaftClientRequest.newBuilder()
                .setClientId(client)
                .setServerId(server.getId())
                .setGroupId(group)
                .setCallId(calls.incrementAndGet())
                .setMessage(proposal)
                .setType(RaftClientRequest.writeRequestType())
                .build();
        try {
            return ((RaftClientAsynchronousProtocol) division).submitClientRequestAsync(request);
        } catch (IOException closing) {
            return CompletableFuture.failedFuture(closing);
        }
    }

    /** Wakes each of a leader's senders that has entries to send, in case it missed its signal. */
    public void wakeSenders() {
        transport.wakeSenders();
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
