package io.waybill.server.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.Admin;
import io.waybill.WaybillConnectionFactory;
import io.waybill.admin.ClusterInfo;
import io.waybill.cluster.Ports;
import io.waybill.cluster.data.NodeDirectory;
import io.waybill.server.cli.Main;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** {@code serve} processes that reach each other through cables that can be cut. Their logs go to {@code target}. */
final class Servers implements AutoCloseable {
    private final Path root;
    private final List<String> settings;
    private final Path logs;
    private final Map<String, Integer> nodePorts = new HashMap<>();
    private final Map<String, Integer> clientPorts = new TreeMap<>();
    private final Map<String, Cable> cables = new HashMap<>();
    private final Map<String, Process> running = new ConcurrentHashMap<>();
    private final Set<String> cuts = ConcurrentHashMap.newKeySet();
    private final WaybillConnectionFactory factory;

    /** {@code names} are all the nodes that there will be. */
    Servers(Path root, String test, List<String> names, List<String> settings) throws IOException {
        this.root = root;
        this.settings = settings;
        logs = Path.of("target", "nodes", test);
        NodeDirectory.delete(logs);
        Files.createDirectories(logs);
        for (String name : names) {
            nodePorts.put(name, Ports.free());
            clientPorts.put(name, Ports.free());
        }
        factory = new WaybillConnectionFactory(url(clientPorts.keySet()) + "?connectTimeout=15s&reconnectTimeout=3m");
    }

    static ConditionFactory patiently() {
        return Awaitility.await()
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(50))
                .atMost(Duration.ofMinutes(3));
    }

    String url(Collection<String> names) {
        return names.stream()
                .map(name -> "127.0.0.1:" + clientPorts.get(name))
                .collect(Collectors.joining(",", "waybill://", ""));
    }

    WaybillConnectionFactory factory() {
        return factory;
    }

    String address(String name) {
        return "127.0.0.1:" + nodePorts.get(name);
    }

    void start(String name, List<String> listed) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                System.getProperty("java.home") + "/bin/java",
                "-Xmx256m",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1"));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName(), "serve"));
        command.addAll(List.of(
                "--data",
                root.resolve(name).toString(),
                "--port",
                clientPorts.get(name).toString(),
                "--set",
                "node=" + name));
        for (String other : listed) {
            command.addAll(List.of(
                    "--set",
                    "node." + other + "="
                            + (other.equals(name)
                                    ? address(name)
                                    : cable(name, other).address())));
        }
        settings.forEach(setting -> command.addAll(List.of("--set", setting)));
        running.put(
                name,
                new ProcessBuilder(command)
                        .redirectErrorStream(true)
                        .redirectOutput(
                                Redirect.appendTo(logs.resolve(name + ".log").toFile()))
                        .start());
    }

    private Cable cable(String from, String to) throws IOException {
        if (!cables.containsKey(from + to)) {
            cables.put(
                    from + to,
                    new Cable(nodePorts.get(to), () -> cuts.contains(from + to), () -> cuts.contains(to + from)));
        }
        return cables.get(from + to);
    }

    /** Holds back all that {@code from} sends to {@code to}. */
    void cut(String from, String to) {
        cuts.add(from + to);
    }

    void mend() {
        cuts.clear();
    }

    void kill(String name) {
        running.remove(name).destroyForcibly().onExit().join();
    }

    void wipe(String name) throws IOException {
        NodeDirectory.delete(root.resolve(name));
    }

    void signal(String name, String signal) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder(
                                "bash",
                                "-c",
                                "kill -" + signal + " " + running.get(name).pid())
                        .start()
                        .waitFor())
                .isZero();
    }

    /** Waits until each running node is a member that keeps up, and returns the leader. */
    String awaitWhole() {
        return patiently()
                .ignoreExceptionsInstanceOf(JMSException.class)
                .until(
                        this::describe,
                        cluster -> cluster.nodes().stream()
                                .filter(node -> node.role() == ClusterInfo.Role.LEADER
                                        || (node.role() == ClusterInfo.Role.FOLLOWER && node.entriesBehind() < 50))
                                .map(ClusterInfo.Node::name)
                                .collect(Collectors.toSet())
                                .equals(running.keySet()))
                .leader();
    }

    private ClusterInfo describe() throws JMSException {
        running.forEach((name, process) -> {
            if (!process.isAlive()) {
                throw new IllegalStateException("The node " + name + " has ended: see " + logs);
            }
        });
        try (Admin admin = factory.admin()) {
            return admin.cluster();
        }
    }

    @Override
    public void close() throws IOException {
        List.copyOf(running.keySet()).forEach(this::kill);
        for (Cable cable : cables.values()) {
            cable.close();
        }
    }
}
