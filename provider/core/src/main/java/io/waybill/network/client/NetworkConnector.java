package io.waybill.network.client;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.network.socket.Loops;
import io.waybill.protocol.Channel;
import io.waybill.protocol.Connector;
import io.waybill.protocol.Event;
import io.waybill.settings.Setting;
import io.waybill.settings.WaybillUrl;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Opens connections to the server that a {@code waybill://} or {@code waybills://} URL names. Safe for any thread. */
public final class NetworkConnector implements Connector {
    // All connectors share their threads, since applications often make many factories and close none.
    private static @Nullable Loops sharedLoops;
    private static int sharers;

    private final Route route;
    private final Loops loops;
    private final Set<NetworkChannel> channels = new HashSet<>();
    private final Set<NetworkChannel> withOwnSockets = new HashSet<>();
    private final int ownSockets;
    private boolean closed;

    /** Checks the settings and reads their TLS files, but connects to nothing yet. */
    public NetworkConnector(WaybillUrl url) {
        route = new Route(url);
        ownSockets = url.settings().get(Setting.OWN_SOCKETS);
        loops = share();
    }

    @Override
    public Channel connect(@Nullable String user, @Nullable String password, Consumer<Event> events) {
        NetworkChannel channel = new NetworkChannel(route, loops.next(), user, password, events, this::forget);
        boolean ownSocket;
        synchronized (this) {
            if (closed) {
                throw factoryClosed();
            }
            channels.add(channel);
            ownSocket = withOwnSockets.size() < ownSockets && withOwnSockets.add(channel);
        }
        try {
            // The dialer bounds this wait.
            return channel.open(ownSocket).get();
        } catch (ExecutionException failure) {
            Refusal why = (Refusal) Objects.requireNonNull(failure.getCause());
            throw new Refusal(why.code(), why.getMessage(), why.getCause());
        } catch (InterruptedException interrupted) {
            channel.close();
            Thread.currentThread().interrupt();
            throw new Refusal(
                    ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE, "Interrupted while connecting to " + route + ".");
        } catch (Refusal refused) {
            channel.close();
            throw refused;
        }
    }

    /** Cuts the connections that are still open. */
    @Override
    public void close() {
        List<NetworkChannel> open;
        synchronized (this) {
            if (closed) {
                return;
            }
            closed = true;
            open = List.copyOf(channels);
        }
        open.forEach(channel -> channel.end(factoryClosed(), true));
        if (wasLastSharer()) {
            loops.close();
        }
    }

    private synchronized void forget(NetworkChannel channel) {
        channels.remove(channel);
        withOwnSockets.remove(channel);
    }

    private static synchronized Loops share() {
        if (sharedLoops == null) {
            sharedLoops = new Loops("waybill-client");
        }
        sharers++;
        return sharedLoops;
    }

    private static synchronized boolean wasLastSharer() {
        if (--sharers == 0) {
            sharedLoops = null;
        }
        return sharers == 0;
    }

    private static Refusal factoryClosed() {
        return new Refusal(ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE, "The connection factory is closed.");
    }
}
