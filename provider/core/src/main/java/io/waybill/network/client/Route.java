package io.waybill.network.client;

import io.netty.handler.ssl.SslHandler;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.network.socket.FrameSocket;
import io.waybill.network.socket.Loop;
import io.waybill.network.socket.Tls;
import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import io.waybill.settings.WaybillUrl;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/** Where a URL's servers are, and how patiently to reach them. Safe for any thread. */
final class Route {
    final List<WaybillUrl.Endpoint> addresses;
    final boolean reconnect;
    final long connectTimeoutMs;
    final long reconnectTimeoutMs;
    final int silenceMs;
    /** Looks up names and reads TLS files, which an event loop must not wait for. */
    final Executor lookups = Loop.sideThread("waybill-dial", new LinkedBlockingQueue<>());

    final Trunks trunks = new Trunks();

    private final String location;
    private final @Nullable Tls tls;

    Route(WaybillUrl url) {
        Settings settings = url.settings();
        boolean secure = url.scheme() == WaybillUrl.Scheme.TLS;
        if (!secure && Tls.isConfigured(settings)) {
            throw new Refusal(
                    ErrorCode.BAD_SETTING,
                    "The settings name TLS files, but waybill:// does not use TLS. Use waybills://.");
        }
        location = url.location();
        addresses = url.endpoints();
        reconnect = settings.get(Setting.RECONNECT);
        connectTimeoutMs = settings.get(Setting.CONNECT_TIMEOUT).toMillis();
        reconnectTimeoutMs = settings.get(Setting.RECONNECT_TIMEOUT).toMillis();
        silenceMs = FrameSocket.silenceMs(settings.get(Setting.HEARTBEAT_TIMEOUT));
        tls = secure ? new Tls(settings) : null;
    }

    @Nullable
    SslHandler secure(WaybillUrl.Endpoint address) {
        return tls == null ? null : tls.client(address.host(), address.port());
    }

    @Override
    public String toString() {
        return location;
    }
}
