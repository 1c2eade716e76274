package io.waybill.network.server;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waybill.security.Users;
import io.waybill.settings.Settings;
import java.net.InetSocketAddress;
import org.junit.jupiter.api.Test;

/** Asks the rule itself, so that a fault in it cannot open a port to other machines. */
class ExposureTest {
    private static final InetSocketAddress EVERYWHERE = new InetSocketAddress(0);
    private static final Users NOBODY = Users.of(Settings.DEFAULTS);
    private static final Users ANN = Users.of(Settings.DEFAULTS.with("user.ann.password", "secret"));

    @Test
    void anAddressBeyondLoopbackNeedsUsersAndEncryption() {
        assertThatThrownBy(() -> NetworkListener.checkExposure(EVERYWHERE, NOBODY, true))
                .hasMessageContaining("needs users");
        assertThatThrownBy(() -> NetworkListener.checkExposure(EVERYWHERE, ANN, false))
                .hasMessageContaining("needs TLS");
        assertThatCode(() -> NetworkListener.checkExposure(EVERYWHERE, ANN, true))
                .doesNotThrowAnyException();
    }
}
