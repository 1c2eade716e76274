package io.waybill.server.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waybill.WaybillConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSRuntimeException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Three processes under load, and one fault after another. docs/cluster.md has the commands. */
@EnabledOnOs(OS.LINUX)
@EnabledIfSystemProperty(named = "cluster.suites", matches = ".*")
@Timeout(value = 2, unit = TimeUnit.HOURS)
class FaultsIT {
    private static final List<String> NODES = List.of("a", "b", "c");

    private enum Fault {
        KILL_LEADER,
        PAUSE_LEADER,
        ISOLATE_LEADER,
        MUTE_LEADER,
        DEAFEN_LEADER,
        WIPE_FOLLOWER,
        KILL_ALL
    }

    @TempDir
    Path root;

    private final Random random = new Random(Long.getLong("cluster.seed", 1));
    private final Map<Fault, List<Long>> resumedMs = new TreeMap<>();
    private Servers servers;
    private Traffic traffic;

    @Test
    void nothingIsLostOrDoubledAndEachAcknowledgmentComesOnce() throws Exception {
        try (Servers started = new Servers(root, "faults", NODES, List.of())) {
            servers = started;
            for (String name : NODES) {
                servers.start(name, NODES);
            }
            servers.awaitWhole();
            traffic = new Traffic(servers.factory());
            List<Fault> faults = new ArrayList<>();
            for (int i = 0; i < Integer.getInteger("cluster.faults", Fault.values().length); i++) {
                if (faults.isEmpty()) {
                    faults.addAll(List.of(Fault.values()));
                    Collections.shuffle(faults, random);
                }
                String leader = servers.awaitWhole();
                traffic.awaitProgress();
                System.out.println(
                        Instant.now() + " fault " + (i + 1) + ": " + faults.get(0) + ", with " + leader + " leading");
                inflict(faults.remove(0), leader);
            }
            servers.awaitWhole();

            System.out.println(traffic + "\nMilliseconds until sends resumed: " + resumedMs);
            assertThat(traffic.finish()).isEmpty();
        }
    }

    private void inflict(Fault fault, String leader) throws Exception {
        List<String> followers =
                NODES.stream().filter(name -> !name.equals(leader)).toList();
        switch (fault) {
            case KILL_LEADER -> replace(fault, leader, false);
            case WIPE_FOLLOWER -> replace(fault, followers.get(random.nextInt(followers.size())), true);
            case PAUSE_LEADER -> {
                servers.signal(leader, "STOP");
                outlast(fault);
                servers.signal(leader, "CONT");
            }
            case KILL_ALL -> {
                NODES.forEach(servers::kill);
                for (String name : NODES) {
                    servers.start(name, NODES);
                }
                outlast(fault);
            }
            case ISOLATE_LEADER, MUTE_LEADER, DEAFEN_LEADER -> partition(fault, leader, followers);
        }
    }

    private void replace(Fault fault, String node, boolean wipe) throws IOException {
        servers.kill(node);
        outlast(fault);
        if (wipe) {
            servers.wipe(node);
        }
        servers.start(node, NODES);
    }

    /** Clients can still reach the leader, and one that has no other address tries a send there. */
    private void partition(Fault fault, String leader, List<String> followers) throws Exception {
        try (WaybillConnectionFactory loyal =
                        new WaybillConnectionFactory(servers.url(List.of(leader)) + "?reconnect=false");
                JMSContext jms = loyal.createContext()) {
            for (String follower : followers) {
                if (fault != Fault.DEAFEN_LEADER) {
                    servers.cut(leader, follower);
                }
                if (fault != Fault.MUTE_LEADER) {
                    servers.cut(follower, leader);
                }
            }
            Future<?> minority = CompletableFuture.runAsync(
                    () -> jms.createProducer().send(jms.createQueue("minority"), "never confirmed"));
            outlast(fault);
            assertThatThrownBy(minority::get).hasCauseInstanceOf(JMSRuntimeException.class);
        } finally {
            servers.mend();
        }
    }

    private void outlast(Fault fault) {
        resumedMs
                .computeIfAbsent(fault, first -> new ArrayList<>())
                .add(traffic.awaitSend().toMillis());
        traffic.awaitProgress();
    }
}
