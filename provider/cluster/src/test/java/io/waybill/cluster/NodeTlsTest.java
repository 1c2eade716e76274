package io.waybill.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waybill.cluster.data.Card;
import io.waybill.cluster.raft.Raft;
import io.waybill.cluster.wire.NodePort;
import io.waybill.network.Identity;
import io.waybill.settings.WaybillUrl;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

class NodeTlsTest extends GroupFixture {
    private String tls(Identity own, Identity trusted) throws IOException {
        Path trust = Files.writeString(Files.createTempFile(root, "trust", ".pem"), trusted.certificate());
        return STEADY + "&nodeCertificate=" + own.pkcs12() + "&tlsPassword=" + Identity.PASSWORD + "&nodeTrust="
                + trust;
    }

    @Test
    void nodesSpeakOnlyToThoseThatTheyTrustAtTheHostsTheyName() throws Exception {
        Identity ours = Identity.generate(root, "ours", "EC");
        Identity stranger = Identity.generate(root, "stranger", "EC");
        group.with(tls(ours, ours)).start();
        send("orders", "secret");
        handOver("b");
        assertThat(drain("orders")).containsExactly("secret");
        WaybillUrl.Endpoint a = WaybillUrl.endpoint(group.address("a"));

        assertThat(introduce(tls(ours, ours), a).name()).isEqualTo("a");
        assertThatThrownBy(() -> introduce(tls(stranger, ours), a)).isInstanceOf(IOException.class);
        assertThatThrownBy(() -> introduce(tls(ours, stranger), a)).hasMessageContaining("PKIX");
        assertThatThrownBy(() -> introduce(STEADY, a)).isInstanceOf(IOException.class);
        assertThatThrownBy(() -> introduce(tls(ours, ours), new WaybillUrl.Endpoint("localhost", a.port())))
                .hasMessageContaining("localhost");
    }

    private static Card introduce(String settings, WaybillUrl.Endpoint address) throws IOException {
        NodeSettings caller = NodeSettings.of(WaybillUrl.parse("waybill:file:x?node=x&node.x=127.0.0.1:1&" + settings)
                .settings());
        try (NodePort own = new NodePort(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), caller.tls())) {
            return new Raft.Place(own, Map.of(), caller.electionTimeout()).introduce(address);
        }
    }
}
