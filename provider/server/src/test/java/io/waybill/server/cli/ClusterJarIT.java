package io.waybill.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.cluster.LocalGroup;
import io.waybill.cluster.Ports;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** A group of the built jar, whose Ratis is relocated and cut down. */
@EnabledOnOs(OS.LINUX)
@Timeout(240)
class ClusterJarIT {
    @TempDir
    Path directory;

    @Test
    void threeServersThatListEachOtherAreOneQueueManager() throws Exception {
        Map<String, Integer> ports = new TreeMap<>(Map.of("a", Ports.free(), "b", Ports.free(), "c", Ports.free()));
        Files.write(
                directory.resolve("waybill.properties"),
                Stream.concat(
                                Stream.of("electionTimeout = 5s"),
                                ports.keySet().stream().map(name -> "node." + name + " = 127.0.0.1:" + Ports.free()))
                        .toList());
        String url = ports.values().stream()
                .map(port -> "127.0.0.1:" + port)
                .collect(Collectors.joining(",", " --url 'waybill://", "?connectTimeout=1m'"));
        try (Shell shell = new Shell(directory)) {
            List<Shell.Job> nodes = new ArrayList<>();
            for (String name : ports.keySet()) {
                nodes.add(shell.start(
                        "exec waybill serve --set node=" + name + " --data " + name + " --port " + ports.get(name)));
            }
            shell.run("waybill send orders tea" + url).expect(Exit.DONE);
            LocalGroup.patiently()
                    .until(() -> Files.readString(nodes.get(0).err()).contains("The node 'c' has joined")
                            && Files.readString(nodes.get(0).err()).contains("The node 'b' has joined"));

            PrintedConsole b = new PrintedConsole(nodes.get(1));
            PrintedConsole c = new PrintedConsole(nodes.get(2));
            LocalGroup.patiently().until(() -> b.get("ready").equals("ready\n"));
            assertThat(b.call("queues")).contains("It follows the leader 'a'.");
            assertThat(new PrintedConsole(nodes.get(0)).call("group")).contains("LEADER", "FOLLOWER");

            nodes.get(0).process().destroy();
            assertThat(nodes.get(0).finish().expect(Exit.DONE).err()).doesNotContain("SEVERE", "Exception", "SLF4J");

            assertThat(shell.run("waybill cluster status" + url)
                            .expect(Exit.DONE)
                            .out())
                    .containsPattern("a +127.0.0.1:\\d+ +unreachable")
                    .contains("leader", "follower");
            LocalGroup.patiently()
                    .until(() -> (b.get("metrics") + c.get("metrics"))
                            .contains("waybill_cluster_nodes{role=\"unreachable\"} 1.0"));
            assertThat(b.call("queues") + c.call("queues")).contains("orders");
            assertThat(shell.run("waybill cluster detach --data a >&2; waybill receive orders --url waybill:file:a")
                            .expect(Exit.DONE)
                            .out())
                    .isEqualTo("tea\n");
        }
    }
}
