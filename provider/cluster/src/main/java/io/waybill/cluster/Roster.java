package io.waybill.cluster;

import io.waybill.admin.ClusterInfo;
import io.waybill.cluster.data.Card;
import io.waybill.cluster.data.NodeData;
import io.waybill.cluster.data.NodeDirectory;
import io.waybill.cluster.raft.Contact;
import io.waybill.cluster.raft.Raft;
import io.waybill.cluster.wire.NodePort;
import io.waybill.engine.Cluster;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.settings.WaybillUrl;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the group's membership while this node leads. It takes in a listed node that is empty, replaces a member whose
 * directory was emptied, and carries out an operator's changes, one at a time on a thread of its own.
 */
final class Roster implements Cluster, AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Roster.class.getName());
    private static final long ROUND_MS = 250;

    private final NodeSettings settings;
    private final Raft.Place place;
    private final Raft raft;
    private final NodeDirectory directory;
    private final NodeData data;
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(work -> Threads.daemon("waybill-node-roster", work));
    private volatile Raft.@Nullable Voter joining;
    private String lastComplaint = "";

    private interface Change {
        void make() throws IOException;
    }

    Roster(NodeSettings settings, Raft.Place place, Raft raft, NodeDirectory directory, NodeData data) {
        this.settings = settings;
        this.place = place;
        this.raft = raft;
        this.directory = directory;
        this.data = data;
        var unused = thread.scheduleWithFixedDelay(this::review, 0, ROUND_MS, TimeUnit.MILLISECONDS);
    }

    /** Looks for nodes to take in without waiting for the next round. */
    void reviewSoon() {
        thread.execute(this::review);
    }

    private void review() {
        Map<String, WaybillUrl.Endpoint> missing = new TreeMap<>(settings.listed());
        for (Raft.Voter voter : raft.voters()) {
            missing.remove(voter.name());
            if (!isSelf(voter) && raft.contact(voter).isFailing()) {
                missing.put(voter.name(), voter.address());
            }
        }
        for (Map.Entry<String, WaybillUrl.Endpoint> node : missing.entrySet()) {
            Card card = raft.leads() ? cardAt(node.getValue()) : null;
            try {
                if (card != null && !isVoter(card) && card.name().equals(node.getKey()) && mayJoin(card)) {
                    takeIn(card, node.getValue());
                }
            } catch (IOException | RuntimeException failure) {
                complain("Cannot take in the node " + Text.quote(node.getKey()) + ". " + failure.getMessage() + ".");
            }
        }
    }

    private @Nullable Card cardAt(WaybillUrl.Endpoint address) {
        try {
            return place.introduce(address);
        } catch (IOException away) {
            return null;
        }
    }

    private void complain(String complaint) {
        if (!complaint.equals(lastComplaint) && raft.leads()) {
            lastComplaint = complaint;
            LOG.log(System.Logger.Level.WARNING, complaint);
        }
    }

    private boolean isSelf(Raft.Voter voter) {
        return voter.id().equals(directory.card().voter());
    }

    private boolean isVoter(Card card) {
        return raft.voters().stream().anyMatch(voter -> voter.id().equals(card.voter()));
    }

    private boolean mayJoin(Card card) {
        return card.standing() == Card.Standing.BLANK
                || (card.standing() == Card.Standing.JOINING
                        && card.group().equals(directory.card().group()));
    }

    private void takeIn(Card card, WaybillUrl.Endpoint address) throws IOException {
        Raft.Voter newcomer = new Raft.Voter(card.voter(), address);
        LOG.log(
                System.Logger.Level.INFO,
                "Sending the data to the node " + Text.quote(card.name()) + " at " + address + ".");
        joining = newcomer;
        try {
            place.port().call(address, NodePort.Call.INVITE, directory.card().encode(), Node.PATIENCE_FOR_A_START);
            // Raft gives up on a newcomer that is silent for long, so the copy is ready first.
            data.copyForNewcomer().get();
            List<Raft.Voter> voters = new ArrayList<>(without(card.name()));
            voters.add(newcomer);
            raft.setVoters(voters);
        } catch (InterruptedException | ExecutionException failure) {
            throw new IOException("The data could not be copied", failure);
        } finally {
            joining = null;
        }
        LOG.log(System.Logger.Level.INFO, "The node " + Text.quote(card.name()) + " has joined the group.");
    }

    private List<Raft.Voter> without(String name) {
        return raft.voters().stream()
                .filter(voter -> !voter.name().equals(name))
                .toList();
    }

    /** Returns the last entry that the other nodes have, and so no longer need this one to keep. */
    long reachedByAll(boolean absenteesToo) {
        long reached = Long.MAX_VALUE;
        for (Raft.Voter voter : raft.leads() ? everyone() : List.<Raft.Voter>of()) {
            Contact contact = raft.contact(voter);
            boolean beyondHelp =
                    contact.index() >= 0 && contact.index() < data.kept().index();
            if (!isSelf(voter) && (isReachable(contact) || (absenteesToo && !beyondHelp))) {
                reached = Math.min(reached, contact.index());
            }
        }
        return reached;
    }

    private boolean isReachable(Contact contact) {
        return !contact.isFailing() && contact.silence().compareTo(place.patience()) < 0;
    }

    private List<Raft.Voter> everyone() {
        Raft.Voter newcomer = joining;
        return newcomer == null
                ? raft.voters()
                : Stream.concat(without(newcomer.name()).stream(), Stream.of(newcomer))
                        .sorted(Comparator.comparing(Raft.Voter::name))
                        .toList();
    }

    @Override
    public ClusterInfo describe() {
        List<Raft.Voter> voters = raft.voters();
        List<ClusterInfo.Node> nodes = new ArrayList<>();
        for (Raft.Voter voter : everyone()) {
            String address = voter.address().toString();
            if (isSelf(voter)) {
                nodes.add(new ClusterInfo.Node(voter.name(), address, ClusterInfo.Role.LEADER, 0, 0));
            } else {
                Contact contact = raft.contact(voter);
                ClusterInfo.Role role = !voters.contains(voter) || voter.equals(joining)
                        ? ClusterInfo.Role.JOINING
                        : isReachable(contact) ? ClusterInfo.Role.FOLLOWER : ClusterInfo.Role.UNREACHABLE;
                long behind = Math.max(0, raft.committed() - contact.index());
                nodes.add(new ClusterInfo.Node(
                        voter.name(), address, role, behind, contact.silence().toMillis()));
            }
        }
        return new ClusterInfo(raft.term(), nodes);
    }

    @Override
    public CompletableFuture<Void> add(String name, String address) {
        WaybillUrl.Endpoint parsed = NodeSettings.address(name, address);
        String node = "the node " + Text.quote(name) + " at " + parsed;
        WaybillUrl.Endpoint listed = settings.listed().getOrDefault(name, parsed);
        if (!listed.equals(parsed)) {
            throw refused("The leader's settings have the node " + Text.quote(name) + " at " + listed
                    + ". Change them, or use another name.");
        }
        return inTurn("add " + node, () -> {
            Card card = place.introduce(parsed);
            if (!card.name().equals(name)) {
                throw new IOException("The node there is " + Text.quote(card.name()));
            } else if (!isVoter(card)) {
                if (!mayJoin(card)) {
                    throw new IOException("Its data directory is not empty");
                } else if (raft.voters().stream()
                        .anyMatch(voter ->
                                voter.name().equals(name) && (isSelf(voter) || isReachable(raft.contact(voter))))) {
                    throw new IOException("A running member has that name");
                }
                takeIn(card, parsed);
            }
        });
    }

    @Override
    public CompletableFuture<Void> remove(String name) {
        return inTurn("remove the node " + Text.quote(name), () -> {
            if (isSelf(member(name))) {
                throw new IOException("It is the leader. Hand over first");
            }
            List<Raft.Voter> rest = without(name);
            if (!settings.areEnough(rest.size())) {
                throw new IOException("The rest would not be a majority of the "
                        + settings.listed().size()
                        + " nodes in the leader's settings. Take it out of each node's settings first");
            } else if (2
                            * rest.stream()
                                    .filter(voter -> isSelf(voter) || isReachable(raft.contact(voter)))
                                    .count()
                    <= rest.size()) {
                throw new IOException("Too few of the rest are running to be a majority");
            }
            raft.setVoters(rest);
        });
    }

    private Raft.Voter member(String name) {
        List<Raft.Voter> voters = raft.voters();
        return voters.stream()
                .filter(voter -> voter.name().equals(name))
                .findAny()
                .orElseThrow(() -> new Refusal(
                        ErrorCode.MQ_ERROR_MACHINE_NOT_FOUND,
                        "The group has no node " + Text.quote(name) + ". It has "
                                + voters.stream().map(Raft.Voter::name).toList() + "."));
    }

    @Override
    public Runnable handOver(String name) {
        Raft.Voter successor = name.isEmpty() ? successor() : member(name);
        if (joining != null) {
            throw refused("A node is joining the group. Hand over when it has.");
        } else if (successor == null) {
            throw refused("No other node is running to take over.");
        } else if (!isSelf(successor) && !isReachable(raft.contact(successor))) {
            throw refused("The node " + Text.quote(name) + " does not answer, and so cannot take over.");
        }
        return () -> Threads.daemon("waybill-node-hand-over", () -> handOverTo(successor))
                .start();
    }

    private Raft.@Nullable Voter successor() {
        return raft.voters().stream()
                .filter(voter -> !isSelf(voter) && isReachable(raft.contact(voter)))
                .max(Comparator.comparingLong(voter -> raft.contact(voter).index()))
                .orElse(null);
    }

    /** Spares the group an election timeout, if this node leads and another can. */
    void handOverIfLeading() {
        Raft.Voter successor = raft.leads() ? successor() : null;
        if (successor != null) {
            handOverTo(successor);
        }
    }

    private void handOverTo(Raft.Voter successor) {
        try {
            raft.handOver(successor);
        } catch (IOException failure) {
            LOG.log(
                    System.Logger.Level.WARNING,
                    "Cannot hand over to " + Text.quote(successor.name()) + ": " + failure.getMessage());
        }
    }

    private CompletableFuture<Void> inTurn(String what, Change change) {
        return CompletableFuture.runAsync(
                () -> {
                    try {
                        change.make();
                    } catch (IOException failure) {
                        throw refused("Cannot " + what + ". " + failure.getMessage() + ".");
                    }
                },
                thread);
    }

    private static Refusal refused(String why) {
        return new Refusal(ErrorCode.ILLEGAL_STATE, why);
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
