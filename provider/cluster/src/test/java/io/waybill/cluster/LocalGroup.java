package io.waybill.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.admin.ClusterInfo;
import io.waybill.manager.QueueManager;
import io.waybill.settings.WaybillUrl;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Nodes in this JVM, with real files and sockets on loopback. */
public final class LocalGroup implements AutoCloseable {
    private final Path root;
    private final Map<String, Integer> nodePorts = new ConcurrentHashMap<>();
    private final Map<String, Integer> clientPorts = new ConcurrentHashMap<>();
    private final Map<String, Node> running = new ConcurrentHashMap<>();
    private final List<String> names;
    private String settings = "";
    private InstantSource clock = InstantSource.system();

    public LocalGroup(Path root, String... names) {
        this.root = root;
        this.names = new ArrayList<>(List.of(names));
    }

    /** Gives settings, as in a URL, to the nodes that start from now on. */
    public LocalGroup with(String given) {
        settings = given;
        return this;
    }

    public LocalGroup with(InstantSource given) {
        clock = given;
        return this;
    }

    /** Returns the nodes in each node's settings. It may be changed. */
    public List<String> names() {
        return names;
    }

    public Path directory(String name) {
        return root.resolve(name);
    }

    public String address(String name) {
        return "127.0.0.1:" + nodePorts.computeIfAbsent(name, first -> Ports.free());
    }

    private String clientAddress(String name) {
        return "127.0.0.1:" + clientPorts.computeIfAbsent(name, first -> Ports.free());
    }

    public String url() {
        return url(names);
    }

    public String url(List<String> some) {
        return some.stream().map(this::clientAddress).collect(Collectors.joining(",", "waybill://", ""));
    }

    public Node start(String name) {
        StringBuilder url = new StringBuilder(
                "waybill:file:" + directory(name) + "?node=" + name + "&listen=" + clientAddress(name));
        names.forEach(each -> url.append("&node.").append(each).append('=').append(address(each)));
        Node node = Node.start(WaybillUrl.parse(settings.isEmpty() ? url.toString() : url + "&" + settings), clock);
        running.put(name, node);
        return node;
    }

    /** Starts all the nodes, the founder last so that it need not wait, and waits until each has a vote. */
    public LocalGroup start() {
        names.stream().sorted(Comparator.reverseOrder()).forEach(this::start);
        awaitWhole();
        return this;
    }

    public Node node(String name) {
        return running.get(name);
    }

    /** Waits for a leader, and returns its name. */
    public String leader() {
        return patiently()
                .until(
                        () -> running.entrySet().stream()
                                .filter(node -> leads(node.getValue()))
                                .map(Map.Entry::getKey)
                                .findAny(),
                        Optional::isPresent)
                .get();
    }

    private static boolean leads(Node node) {
        QueueManager manager = node.leading();
        return manager != null && manager.isRunning();
    }

    public List<String> followers() {
        String leader = leader();
        return names.stream().filter(name -> !name.equals(leader)).toList();
    }

    /** Waits until the running nodes are the members, and have all of the log. */
    public void awaitWhole() {
        patiently().untilAsserted(() -> {
            ClusterInfo cluster = node(leader()).cluster();
            assertThat(cluster.nodes())
                    .extracting(ClusterInfo.Node::name)
                    .containsExactlyInAnyOrderElementsOf(running.keySet());
            assertThat(cluster.nodes())
                    .extracting(ClusterInfo.Node::role)
                    .isSubsetOf(ClusterInfo.Role.LEADER, ClusterInfo.Role.FOLLOWER);
            assertThat(cluster.nodes())
                    .extracting(ClusterInfo.Node::entriesBehind)
                    .containsOnly(0L);
        });
    }

    public void crash(String name) {
        running.remove(name).crash();
    }

    public void stop(String name) {
        running.remove(name).close();
    }

    public static ConditionFactory patiently() {
        return Awaitility.await()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .atMost(Duration.ofSeconds(90));
    }

    /** Throws the reason of any node that has stopped by itself. */
    public void check() {
        for (Node node : running.values()) {
            if (node.stopped().isDone()) {
                throw node.stopped().join();
            }
        }
    }

    /** Begins to stop every node. Each takes Ratis up to a second, which a test need not always wait for. */
    public CompletableFuture<Void> stopAll() {
        CompletableFuture<?>[] stops = running.values().stream()
                .map(node -> CompletableFuture.runAsync(
                        node::crash, work -> Threads.daemon("stop", work).start()))
                .toArray(CompletableFuture[]::new);
        running.clear();
        return CompletableFuture.allOf(stops);
    }

    @Override
    public void close() {
        try {
            check();
        } finally {
            stopAll().join();
        }
    }
}
