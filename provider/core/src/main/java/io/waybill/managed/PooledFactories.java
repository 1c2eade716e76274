package io.waybill.managed;

import io.waybill.WaybillConnectionFactory;
import io.waybill.settings.Setting;
import io.waybill.settings.WaybillUrl;

/** Makes the factories behind pools, whose connections take part in other resources' transactions. */
public final class PooledFactories {
    private PooledFactories() {}

    public static WaybillConnectionFactory of(WaybillUrl url) {
        WaybillConnectionFactory factory = new WaybillConnectionFactory(url.withSecrets());
        if (!url.settings().has(Setting.RECONNECT_TIMEOUT)) {
            // A call that waits for the server keeps the locks of every other resource in its transaction.
            factory.setProperty(Setting.RECONNECT_TIMEOUT.key(), "30s");
        }
        return factory;
    }
}
