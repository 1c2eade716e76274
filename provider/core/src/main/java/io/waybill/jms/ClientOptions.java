package io.waybill.jms;

import io.waybill.jms.message.Messages;
import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import io.waybill.settings.WaybillUrl;
import org.jspecify.annotations.Nullable;

/** What a factory gives each of its connections. */
public record ClientOptions(
        boolean embedded,
        int prefetch,
        Messages messages,
        @Nullable String clientId) {
    public static ClientOptions of(WaybillUrl url) {
        Settings settings = url.settings();
        String clientId = settings.get(Setting.CLIENT_ID);
        return new ClientOptions(
                url.scheme().isEmbedded(),
                settings.get(Setting.PREFETCH),
                new Messages(settings.get(Setting.TRUSTED_PACKAGES)),
                clientId.isEmpty() ? null : clientId);
    }
}
