package io.waybill.managed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import io.waybill.settings.WaybillUrl;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import org.junit.jupiter.api.Test;

class RecoveryResourceTest {
    @Test
    void aScanWaitsForASilentServerOnceHoweverManyBeansShareItAndALaterScanTriesAgain() throws IOException {
        ServerSocket silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        RecoveryResource resource = new RecoveryResource(
                WaybillUrl.parse("waybill://127.0.0.1:" + silent.getLocalPort() + "?connectTimeout=3s"));
        try (silent) {
            XAException first = scan(resource);
            XAException second = scan(resource);

            assertThat(first).hasMessageContaining("did not answer");
            assertThat(second.errorCode).isEqualTo(XAException.XAER_RMFAIL);
            assertThat(second.getCause()).isSameAs(first);
            await().atMost(Duration.ofSeconds(60))
                    .until(() -> !first.equals(scan(resource).getCause()));
        } finally {
            resource.close();
        }
    }

    private static XAException scan(XAResource resource) {
        return catchThrowableOfType(XAException.class, () -> resource.recover(XAResource.TMSTARTRSCAN));
    }
}
