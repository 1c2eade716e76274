package io.waybill.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waybill.error.Refusal;
import io.waybill.manager.QueueManager;
import io.waybill.settings.Setting;
import io.waybill.settings.WaybillUrl;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeSettingsTest {
    private static NodeSettings of(String query) {
        return NodeSettings.of(WaybillUrl.parse("waybill:file:data?" + query).settings());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            node=a                                                  | each needs an address in 'node.NAME'
            node.a=127.0.0.1:7811                                   | one of [a]
            node=A&node.a=127.0.0.1:7811                            | one of [a]
            node=a&node.a=127.0.0.1                                 | must be HOST:PORT
            node=a&node.a=127.0.0.1:0                               | must be HOST:PORT
            node=a&node.a=127.0.0.1:7811&node.b=127.0.0.1:7811      | Two nodes have the address
            node=a&node.a=127.0.0.1:7811&node.b/c=127.0.0.1:7812    | cannot be a node's name
            node=a&node.a=127.0.0.1:7811&electionTimeout=5ms        | from 100ms to 1m
            node=a&node.a=0.0.0.0:7811                              | Set 'nodeCertificate' and 'nodeTrust'
            node=a&node.a=127.0.0.1:7811&nodeCertificate=a.pem      | needs both
            node=a&node.a=127.0.0.1:7811&nodeCertificate=a&nodeTrust=b | of the setting 'nodeCertificate' is of no use
            """)
    void aBadSettingIsNamed(String query, String advice) {
        assertThatThrownBy(() -> of(query)).isInstanceOf(Refusal.class).hasMessageContaining(advice);
    }

    @Test
    void plaintextAllowsAPortForNodesBeyondLoopbackThatChecksNobody() {
        assertThat(of("node=a&node.a=0.0.0.0:7811&plaintext=true").tls()).isNull();
    }

    @Test
    void clientsAreToldToMissALeaderSoonUnlessTheOperatorSaysOtherwise() {
        String node = "node=a&node.a=127.0.0.1:7811";

        assertThat(of(node).all().get(Setting.HEARTBEAT_TIMEOUT)).hasSeconds(3);
        assertThat(of(node + "&heartbeatTimeout=20s").all().get(Setting.HEARTBEAT_TIMEOUT))
                .hasSeconds(20);
    }

    @Test
    void anEmbeddedQueueManagerDoesNotIgnoreThem() {
        assertThatThrownBy(() -> QueueManager.open(WaybillUrl.parse("waybill:mem:x?node=a")))
                .hasMessageContaining("are for 'waybill serve'");
    }
}
