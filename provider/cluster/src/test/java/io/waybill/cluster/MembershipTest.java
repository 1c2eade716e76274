package io.waybill.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waybill.Admin;
import io.waybill.WaybillConnectionFactory;
import io.waybill.admin.AuditEntry;
import io.waybill.admin.ClusterInfo;
import io.waybill.cluster.data.Card;
import io.waybill.cluster.data.NodeDirectory;
import io.waybill.cluster.raft.Raft;
import io.waybill.cluster.wire.NodePort;
import io.waybill.manager.DataDirectories;
import io.waybill.manager.QueueManager;
import io.waybill.settings.Settings;
import io.waybill.settings.WaybillUrl;
import jakarta.jms.JMSException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MembershipTest extends GroupFixture {
    private List<String> members() throws JMSException {
        try (Admin admin = admin()) {
            return admin.cluster().nodes().stream().map(ClusterInfo.Node::name).toList();
        }
    }

    @Test
    void aSingleServerGrowsIntoAGroupWhoseBackupOrNodeBecomesOneAgain() throws Exception {
        String single = "waybill:file:" + group.directory("b");
        QueueManager before = QueueManager.open(WaybillUrl.parse(single));
        try (WaybillConnectionFactory embedded = new WaybillConnectionFactory(single)) {
            send(embedded, "orders", List.of("from the single server"));
        }
        UUID identity = before.endpoint().limits().identity();
        before.crash();

        group.start();
        handOver("c");
        send("orders", "from the group");
        assertThat(group.node("c").leading().endpoint().limits().identity()).isEqualTo(identity);
        ByteArrayOutputStream backup = new ByteArrayOutputStream();
        admin().backup(backup);
        DataDirectories.restore(new ByteArrayInputStream(backup.toByteArray()), root.resolve("restored"));
        assertThat(drain(factory("waybill:file:" + root.resolve("restored")), "orders"))
                .hasSize(2);
        group.awaitWhole();
        group.stopAll().join();

        String survivor = "waybill:file:" + group.directory("a");
        assertThatThrownBy(() -> factory(survivor).createConnection()).hasMessageContaining("belongs to a node");
        Node.detach(group.directory("a"), Settings.DEFAULTS);
        assertThat(drain(factory(survivor), "orders")).containsExactly("from the single server", "from the group");
    }

    @Test
    void anEmptiedNodeIsSentTheDataAndNeverFoundsASecondGroup() throws Exception {
        group.start();
        send("orders", "one");
        Card before = cardOf("a");
        group.stop("a");
        // As by one who overlooks a folder.
        for (File file : group.directory("a").toFile().listFiles(File::isFile)) {
            Files.delete(file.toPath());
        }
        send("orders", "two");

        group.start("a");
        LocalGroup.patiently().until(() -> group.node("a").describe().startsWith("It follows"));
        group.awaitWhole();
        handOver("a");

        assertThat(drain("orders")).containsExactly("one", "two");
        assertThat(cardOf("a").group()).isEqualTo(before.group());
        assertThat(cardOf("a").id()).isNotEqualTo(before.id());
    }

    private Card cardOf(String name) throws IOException {
        try (NodePort own = new NodePort(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), null)) {
            return new Raft.Place(own, Map.of(), Duration.ofSeconds(10))
                    .introduce(WaybillUrl.endpoint(group.address(name)));
        }
    }

    @Test
    void aNodeThatFellBehindTheLogCatchesUpFromACopy() throws Exception {
        group.start();
        group.crash("c");
        // The copy that the founder made holds its log for a while.
        group.stop("a");
        group.start("a");
        for (int i = 0; i < 12; i++) {
            send(factory(), "passing", texts(2, 900_000));
            drain("passing");
        }
        List<String> backlog = texts(3, 900_000);
        send(factory(), "orders", backlog);
        Path log = group.directory(group.leader()).resolve("waybill-log");
        LocalGroup.patiently().alias("the log is cut").until(() -> bytesIn(log) < 10 << 20);

        group.start("c");
        group.awaitWhole();
        handOver("c");

        assertThat(drain("orders").equals(backlog)).as("the backlog is whole").isTrue();
    }

    private static long bytesIn(Path folder) {
        File[] children = folder.toFile().listFiles();
        return children == null
                ? folder.toFile().length()
                : Stream.of(children)
                        .mapToLong(child -> bytesIn(child.toPath()))
                        .sum();
    }

    @Test
    void connectionsAloneDoNotMakeTheLogGrow() throws Exception {
        group.start();
        for (int i = 0; i < 50; i++) {
            factory().createConnection().close();
        }

        for (String name : group.names()) {
            Path mark = group.directory(name).resolve("waybill.mark");
            LocalGroup.patiently()
                    .until(() -> Long.parseLong(Files.readString(mark).split(" ", -1)[1]) > 60);
        }
        handOver("b");
        send("orders", "one");
        assertThat(drain("orders")).containsExactly("one");
    }

    @Test
    void anOperatorAddsAndRemovesNodes() throws Exception {
        group.with("electionTimeout=2s").start();
        group.names().add("d");
        send("orders", "one");
        group.start("d");
        Admin admin = admin();

        admin.addNode("d", group.address("d"));
        assertThat(members()).containsExactly("a", "b", "c", "d");
        handOver("d");
        assertThatThrownBy(() -> admin.removeNode("d")).hasMessageContaining("Hand over first");
        assertThatThrownBy(() -> admin.removeNode("e")).hasMessageContaining("The group has no node 'e'");
        assertThatThrownBy(() -> admin.addNode("e", group.address("a"))).hasMessageContaining("The node there is 'a'");
        assertThatThrownBy(() -> admin.addNode("e", "nowhere")).hasMessageContaining("must be HOST:PORT");
        Node removed = group.node("b");
        admin.removeNode("b");

        assertThat(members()).containsExactly("a", "c", "d");
        assertThatThrownBy(() -> admin.removeNode("c")).hasMessageContaining("would not be a majority of the 4 nodes");
        assertThat(drain("orders")).containsExactly("one");
        assertThat(admin.auditLog()).extracting(AuditEntry::action).contains("remove the node 'b'", "hand over to 'd'");
        assertThat(removed.stopped().get().getMessage()).contains("has been removed from its group");
        group.crash("b");
    }

    @Test
    void anEmptyNodeThatListsOnlyItselfFoundsNoGroup() throws Exception {
        try (LocalGroup alone = new LocalGroup(root, "d")) {
            alone.start("d");
            Node node = alone.node("d");
            LocalGroup.patiently()
                    .until(() -> node.leading() != null || node.describe().contains("waits for"));

            assertThat(node.describe()).contains("lists no other node");
        }
    }

    @Test
    void twoNodesWithDataOfTheirOwnFormNoGroupAndLoseNothing() throws Exception {
        for (String name : List.of("a", "b")) {
            try (WaybillConnectionFactory embedded =
                    new WaybillConnectionFactory("waybill:file:" + group.directory(name))) {
                send(embedded, "orders", List.of(name));
            }
        }
        group.names().forEach(group::start);

        for (String name : List.of("a", "b")) {
            LocalGroup.patiently().until(() -> group.node(name).describe().contains("Only one node may bring data"));
        }
        group.stopAll().join();
        assertThat(drain(factory("waybill:file:" + group.directory("b")), "orders"))
                .containsExactly("b");
    }

    @Test
    void aMemberThatHasLostPartOfItsDirectoryDoesNotVote() throws Exception {
        group.start();
        LocalGroup.patiently()
                .until(() -> cardOf("b").standing() == Card.Standing.MEMBER
                        && cardOf("c").standing() == Card.Standing.MEMBER);
        group.stopAll().join();
        NodeDirectory.delete(group.directory("b").resolve("waybill-log"));
        Files.delete(group.directory("c").resolve("waybill.mark"));
        Files.move(group.directory("a"), group.directory("d"));
        group.names().add("d");

        assertThatThrownBy(() -> group.start("b")).hasMessageContaining("its log is missing");
        assertThatThrownBy(() -> group.start("c")).hasMessageContaining("waybill.mark is missing");
        assertThatThrownBy(() -> group.start("d")).hasMessageContaining("is that of the node 'a'");
    }
}
