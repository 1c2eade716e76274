package io.waybill.cluster;

import io.waybill.admin.ClusterInfo;
import io.waybill.cluster.data.Card;
import io.waybill.cluster.data.NodeData;
import io.waybill.cluster.data.NodeDirectory;
import io.waybill.cluster.raft.Raft;
import io.waybill.cluster.raft.StoredLog;
import io.waybill.cluster.wire.NodePort;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.manager.QueueManager;
import io.waybill.network.server.NetworkListener;
import io.waybill.security.Users;
import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import io.waybill.settings.WaybillUrl;
import io.waybill.store.disk.LocalDisk;
import io.waybill.store.disk.Scheduler;
import io.waybill.store.disk.StoreThreads;
import io.waybill.store.h2.Replica;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One server of a replicated group. It listens for clients all the time, and serves them while it leads. */
public final class Node implements AutoCloseable {
    /** How long a node that has been invited may take to load Ratis and open its log. */
    static final Duration PATIENCE_FOR_A_START = Duration.ofSeconds(30);

    private static final System.Logger LOG = System.getLogger(Node.class.getName());
    private static final long REASON_MS = 10_000;
    private static final long FOUNDING_REST_MS = 100;

    private final WaybillUrl url;
    private final NodeSettings settings;
    private final InstantSource clock;
    private final NodeDirectory directory;
    private final Raft.Place place;
    private final Reception reception;
    private final NetworkListener listener;
    private final Scheduler.Worker worker = new StoreThreads().worker("waybill-node", this::step);
    private final CompletableFuture<Member> member = new CompletableFuture<>();
    private final CompletableFuture<Refusal> stopping = new CompletableFuture<>();
    private final CompletableFuture<Refusal> stopped = new CompletableFuture<>();
    private volatile boolean handsOver;

    private Node(WaybillUrl url, NodeSettings settings, InstantSource clock, NodeDirectory directory, NodePort port) {
        this.url = url.with(settings.all());
        this.settings = settings;
        this.clock = clock;
        this.directory = directory;
        place = new Raft.Place(port, settings.listed(), settings.electionTimeout());
        reception = new Reception(settings.name());
        listener = NetworkListener.start(reception, Users.of(settings.all()), settings.all());
    }

    /**
     * Starts the node whose directory and settings a {@code waybill:file:} URL gives. It returns once the node listens,
     * which may be long before its group has a leader.
     *
     * @throws Refusal if a setting is bad, a port is taken, or the directory is of no use
     */
    public static Node start(WaybillUrl url, InstantSource clock) {
        NodeSettings settings = NodeSettings.of(url.settings());
        QueueManager.check(settings.all());
        Path path = Path.of(url.location());
        Deque<AutoCloseable> opened = new ArrayDeque<>();
        try {
            NodeDirectory directory = new NodeDirectory(path, settings.name());
            opened.push(directory);
            checkOwner(directory.card(), settings.name());
            NodePort port = openPort(settings);
            opened.push(port);
            Node node = new Node(url, settings, clock, directory, port);
            opened.push(node.listener);
            if (directory.card().hasGroup()) {
                node.takePart();
            }
            port.start(node::answer);
            node.worker.start();
            return node;
        } catch (IOException | RuntimeException failure) {
            closeAll(opened);
            throw Replica.explain(new LocalDisk(path), failure, false);
        }
    }

    /**
     * Makes a stopped node's directory that of a single queue manager, with all that the node had.
     *
     * @throws Refusal if it is not a node's, or is in use
     */
    public static void detach(Path path, Settings settings) {
        if (!Files.exists(path.resolve(Replica.NODE_FILE))) {
            throw new Refusal(
                    ErrorCode.BAD_SETTING, Text.quote(path.toString()) + " is not the data directory of a node.");
        }
        try (NodeDirectory directory = new NodeDirectory(path, "");
                NodeData data = new NodeData(directory, settings)) {
            data.detach(new StoredLog(directory));
        } catch (IOException | RuntimeException failure) {
            throw Replica.explain(new LocalDisk(path), failure, false);
        }
    }

    private static void checkOwner(Card card, String name) {
        if (!card.name().equals(name)) {
            throw new Refusal(
                    ErrorCode.BAD_SETTING,
                    "The data directory is that of the node " + Text.quote(card.name())
                            + ", but the setting 'node' says " + Text.quote(name) + ".");
        } else if (card.standing() == Card.Standing.DETACHING) {
            throw new Refusal(
                    ErrorCode.BAD_SETTING, "A 'cluster detach' of the data directory was cut short. Run it again.");
        }
    }

    private static NodePort openPort(NodeSettings settings) {
        try {
            return new NodePort(settings.bindAddress(), settings.tls());
        } catch (IOException taken) {
            throw new Refusal(
                    ErrorCode.BAD_SETTING,
                    "Cannot listen on " + settings.listed().get(settings.name()) + ": " + taken.getMessage()
                            + ". Stop what uses the port, or change the setting '"
                            + Setting.NODE_ADDRESS.keyOf(settings.name()) + "'.",
                    taken);
        }
    }

    private void takePart() throws IOException {
        member.complete(new Member(url, settings, clock, directory, place, reception, new Raft.Listener() {
            @Override
            public void changed() {
                worker.wake();
            }

            @Override
            public void failed(Refusal why) {
                stop(why);
            }
        }));
    }

    private byte[] answer(NodePort.Call call, ByteBuffer request) throws IOException {
        if (call == NodePort.Call.INTRODUCE) {
            return directory.card().encode();
        } else if (call == NodePort.Call.INVITE) {
            directory.join(Card.decode(request).group());
            worker.wake();
            CompletableFuture.anyOf(member, stopping).join();
            return new byte[0];
        } else if (!member.isDone()) {
            throw new IOException("Its data directory is not that of a member");
        }
        return member.join().raft().answer(call, request);
    }

    private long step() {
        try {
            if (!stopping.isDone()) {
                return member.isDone() ? stepAs(member.join()) : seekGroup();
            }
        } catch (IOException | RuntimeException | Error failure) {
            stopping.complete(directory.explain(failure));
        }
        finish(stopping.join());
        return Scheduler.Job.DONE;
    }

    private long stepAs(Member present) throws IOException {
        if (!present.raft().isAlive()) {
            // Ratis gives its reason, if it has one, only once it has closed.
            Refusal unexplained = new Refusal(ErrorCode.STORE_FAILED, "Raft has stopped, and the log above says why.");
            stopping.completeOnTimeout(unexplained, REASON_MS, TimeUnit.MILLISECONDS)
                    .join();
            return Scheduler.Job.AGAIN;
        }
        return present.step();
    }

    private long seekGroup() throws IOException {
        if (!directory.card().hasGroup()) {
            String obstacle = new Founding(place).obstacle(directory.card());
            if (obstacle != null) {
                if (reception.waitBecause(obstacle)) {
                    LOG.log(System.Logger.Level.INFO, "Node " + Text.quote(settings.name()) + ". " + obstacle);
                }
                return FOUNDING_REST_MS;
            }
            directory.found(settings.all());
        }
        takePart();
        return Scheduler.Job.AGAIN;
    }

    private void finish(Refusal why) {
        if (why.code() != ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE) {
            LOG.log(
                    System.Logger.Level.ERROR,
                    "The node " + Text.quote(settings.name()) + " has stopped. " + why.getMessage(),
                    why.getCause());
        }
        // First, so that clients take their unanswered calls to the next leader.
        listener.close();
        if (handsOver) {
            handOver();
        }
        Member last = member.getNow(null);
        closeAll(last == null ? List.of(place.port(), directory) : List.of(place.port(), last, directory));
        stopped.complete(why);
    }

    private static void closeAll(Collection<? extends AutoCloseable> parts) {
        for (AutoCloseable part : parts) {
            try {
                part.close();
            } catch (Exception failure) {
                LOG.log(System.Logger.Level.WARNING, "A part of the node did not close: " + failure);
            }
        }
    }

    private void stop(Refusal why) {
        stopping.complete(why);
        worker.wake();
    }

    /** Returns where clients connect, with the port that was chosen if the setting said 0. */
    public InetSocketAddress listeningOn() {
        return listener.address();
    }

    /** Returns the queue manager while this node leads, or null. */
    public @Nullable QueueManager leading() {
        return member.isDone() ? member.join().leading() : null;
    }

    /** Describes the group if this node is its leader, and is otherwise empty. */
    public ClusterInfo cluster() {
        return member.isDone() ? member.join().cluster() : ClusterInfo.NONE;
    }

    /** Makes another node the leader, if this one is and another is running. */
    public void handOver() {
        if (member.isDone()) {
            member.join().handOver();
        }
    }

    /** Returns whether another node is known to lead. */
    public boolean follows() {
        return reception.refers();
    }

    /** Says in a sentence whether it leads, whom it follows or what it waits for. */
    public String describe() {
        return reception.description();
    }

    /** Completes with the reason once it has stopped and released its files. */
    public CompletableFuture<Refusal> stopped() {
        return stopped.copy();
    }

    /** Stops it without a word to the others, as if its process had been killed. */
    public void crash() {
        stop(new Refusal(ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE, "The node has been stopped."));
        stopped.join();
    }

    /** Stops it. A leader hands over first. */
    @Override
    public void close() {
        handsOver = true;
        crash();
    }
}
