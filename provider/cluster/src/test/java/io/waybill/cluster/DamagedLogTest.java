package io.waybill.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DamagedLogTest extends GroupFixture {
    private static final String ORDER = "a confirmed order ".repeat(200);

    /** Leaves the order with the leader and one follower, stops all, and returns those two and the node that lacks it. */
    private List<String> confirmWithOneNodeAway() {
        group.with("electionTimeout=2s").start();
        String away = group.followers().get(0);
        group.crash(away);
        send("orders", ORDER);
        List<String> nodes = new ArrayList<>(group.names());
        nodes.remove(away);
        factory().close();
        nodes.forEach(group::crash);
        nodes.add(away);
        return nodes;
    }

    private void changeOrderInLogOf(String node, ObjIntConsumer<byte[]> change) throws IOException {
        try (Stream<Path> files = Files.walk(group.directory(node).resolve("waybill-log"))) {
            for (Path file : files.filter(path -> path.getFileName().toString().startsWith("log_"))
                    .toList()) {
                byte[] bytes = Files.readAllBytes(file);
                int at = new String(bytes, StandardCharsets.ISO_8859_1).indexOf(ORDER);
                if (at >= 0) {
                    change.accept(bytes, at);
                    Files.write(file, bytes);
                    return;
                }
            }
        }
        throw new AssertionError("The order is not in the log of " + node);
    }

    @Test
    void aNodeWithADamagedLogCannotHelpToElectOneThatLacksAMessage() throws Exception {
        List<String> nodes = confirmWithOneNodeAway();
        changeOrderInLogOf(nodes.get(1), (bytes, at) -> bytes[at + 1_000] ^= 1);
        group.start(nodes.get(2));
        assertThatThrownBy(() -> group.start(nodes.get(1))).hasMessageContaining("its log has a bad entry at position");

        group.start(nodes.get(0));
        assertThat(drain(factory(group.url()), "orders")).containsExactly(ORDER);
    }

    @Test
    void aZeroedSectorInAConfirmedEntryIsNotTakenForATornWrite() throws Exception {
        group.start();
        send("orders", ORDER);
        String leader = group.leader();
        factory().close();
        group.stopAll().join();
        changeOrderInLogOf(
                leader, (bytes, at) -> Arrays.fill(bytes, (at / 512 + 1) * 512, (at / 512 + 2) * 512, (byte) 0));
        assertThatThrownBy(() -> group.start(leader)).hasMessageContainingAll("is damaged", "had reached entry");
    }

    @Test
    void aGroupWhoseLastWriteWasTornOnEveryNodeStartsByItself() throws Exception {
        group.with("electionTimeout=1s").start();
        send("orders", ORDER);
        factory().close();
        group.stopAll().join();
        for (String node : group.names()) {
            appendTornWrite(node);
        }
        group.start();
        assertThat(drain(factory(group.url()), "orders")).containsExactly(ORDER);
    }

    /** Adds the length and most of an entry of 4 KiB. */
    private void appendTornWrite(String node) throws IOException {
        byte[] torn = new byte[4096];
        Arrays.fill(torn, (byte) 'x');
        torn[0] = (byte) 0x80;
        torn[1] = 4096 >> 7;
        Arrays.fill(torn, 1024, 2048, (byte) 0);
        try (Stream<Path> files = Files.walk(group.directory(node))) {
            Path last = files.filter(path -> path.getFileName().toString().startsWith("log_inprogress"))
                    .findAny()
                    .orElseThrow();
            Files.write(last, Arrays.copyOf(torn, 1 << 20), StandardOpenOption.APPEND);
        }
    }
}
