package io.waybill.network.client;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.network.socket.Loop;
import io.waybill.network.socket.Loops;
import io.waybill.network.socket.Outbox;
import io.waybill.network.socket.SocketLine;
import io.waybill.network.wire.Frame;
import io.waybill.protocol.Limits;
import io.waybill.protocol.Switchboard;
import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import io.waybill.settings.WaybillUrl;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Dials a queue manager's peers. It has no thread before the first call. Safe for any thread. */
public final class NetworkCarrier implements Switchboard.Carrier, AutoCloseable {
    private static final List<Setting<String>> OWN_CERTIFICATE =
            List.of(Setting.TLS_CERTIFICATE, Setting.TLS_KEY, Setting.TLS_PASSWORD);

    private final Settings own;
    /** Looks up names and reads TLS files, with a thread for each call in progress so that none waits for another. */
    private @Nullable ExecutorService preparing;

    private @Nullable Loops loops;
    private boolean closed;

    public NetworkCarrier(Settings own) {
        this.own = own;
    }

    @Override
    public synchronized void dial(Switchboard.Call call, Switchboard.Ear ear) {
        if (closed) {
            return;
        }
        if (preparing == null || loops == null) {
            preparing = Executors.newCachedThreadPool(Loop.daemons("waybill-link-dial"));
            loops = new Loops("waybill-link");
        }
        Loop loop = loops.next();
        preparing.execute(() -> {
            try {
                new Attempt(new Route(url(call)), loop, call, ear).dialer.start();
            } catch (Refusal refusal) {
                ear.closed(refusal);
            } catch (IllegalArgumentException bad) {
                ear.closed(new Refusal(ErrorCode.BAD_SETTING, String.valueOf(bad.getMessage())));
            }
        });
    }

    private WaybillUrl url(Switchboard.Call call) {
        WaybillUrl url = WaybillUrl.parse(call.url());
        Map<String, String> values = new HashMap<>();
        values.put(Setting.RECONNECT.key(), "false");
        List<Setting<?>> copied = new ArrayList<>(List.of(Setting.HEARTBEAT_TIMEOUT));
        if (url.scheme() == WaybillUrl.Scheme.TLS) {
            copied.addAll(OWN_CERTIFICATE);
            if (call.tlsTrust().isEmpty()) {
                copied.addAll(List.of(Setting.TLS_TRUST, Setting.TLS_TRUST_PASSWORD));
            } else {
                values.put(Setting.TLS_TRUST.key(), call.tlsTrust());
            }
        }
        copied.stream()
                .filter(own::has)
                .forEach(setting -> values.put(setting.key(), own.toMap().get(setting.key())));
        return url.with(Settings.DEFAULTS.with(values));
    }

    @Override
    public void close() {
        Loops used;
        synchronized (this) {
            closed = true;
            used = loops;
            if (preparing != null) {
                preparing.shutdownNow();
            }
        }
        if (used != null) {
            used.close();
        }
    }

    /** One round of a peer's addresses, and the line that it brings. */
    private static final class Attempt implements Dialer.Subscriber {
        final Dialer dialer;
        private final Loop loop;
        private final Switchboard.Ear ear;

        Attempt(Route route, Loop loop, Switchboard.Call call, Switchboard.Ear ear) {
            this.loop = loop;
            this.ear = ear;
            dialer = new Dialer(route, loop, call.caller(), call.password(), this).asPeer();
        }

        @Override
        public void welcomed(Outbox outbox, Limits limits) {
            dialer.established();
            ear.opened(new SocketLine(outbox, why -> loop.later(dialer::close)));
        }

        @Override
        public void receive(Frame frame) {
            SocketLine.pass(frame, ear);
        }

        @Override
        public void interrupted() {}

        @Override
        public void gaveUp(Refusal why) {
            ear.closed(why);
        }
    }
}
