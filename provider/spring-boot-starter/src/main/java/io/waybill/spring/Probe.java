package io.waybill.spring;

import io.waybill.WaybillConnectionFactory;
import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import io.waybill.settings.WaybillUrl;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import java.util.Map;

/**
 * Asks whether the queue manager answers now. The application's own connections cannot tell: they stay open through an
 * outage, and their calls wait for it to end.
 */
final class Probe implements AutoCloseable {
    private static final String PATIENCE = "3s";

    private final WaybillUrl url;
    private final WaybillConnectionFactory factory;

    Probe(WaybillConnectionFactory model) {
        url = WaybillUrl.parse(model.toUrl());
        factory = new WaybillConnectionFactory(model.toUrl());
        factory.setProperty(Setting.CLIENT_ID.key(), "");
        factory.setProperty(Setting.RECONNECT.key(), "false");
        factory.setProperty(Setting.CONNECT_TIMEOUT.key(), PATIENCE);
    }

    boolean isEmbedded() {
        return url.scheme().isEmbedded();
    }

    /** Connects and logs in, and returns what a health report shows. */
    Map<String, String> check() throws JMSException {
        try (Connection connection = factory.createConnection()) {
            return Map.of(
                    "provider", connection.getMetaData().getJMSProviderName(),
                    "url", new WaybillUrl(url.scheme(), url.location(), Settings.DEFAULTS).toString());
        }
    }

    @Override
    public void close() {
        factory.close();
    }
}
