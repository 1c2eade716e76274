package io.waybill.network.client;

import io.netty.handler.ssl.SslHandler;
import io.waybill.codec.Decoder;
import io.waybill.network.socket.Loop;
import io.waybill.network.socket.Trunk;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.SocketChannel;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The sockets that a factory's connections share, and that have room for another. Each is used on its own loop. */
final class Trunks implements Trunk.End {
    private static final int MOST_LANES = 64;

    private record Way(Loop loop, String host, InetSocketAddress address) {}

    private final Map<Way, Trunk> newest = new ConcurrentHashMap<>();

    /** Returns a trunk to that address which has room, or null. */
    @Nullable
    Trunk find(Loop loop, InetSocketAddress address) {
        Trunk trunk = newest.get(way(loop, address));
        return trunk != null && trunk.size() < MOST_LANES ? trunk : null;
    }

    /** Returns a new trunk, which the caller must connect. */
    Trunk add(Loop loop, InetSocketAddress address, @Nullable SslHandler tls) throws IOException {
        Trunk trunk = new Trunk(loop, SocketChannel.open(), tls, this);
        newest.put(way(loop, address), trunk);
        return trunk;
    }

    private static Way way(Loop loop, InetSocketAddress address) {
        return new Way(loop, address.getHostString(), address);
    }

    @Override
    public void begun(Trunk trunk, long lane) {
        throw Decoder.malformed("the server named a lane that was never opened");
    }

    @Override
    public void closed(Trunk trunk) {
        newest.values().remove(trunk);
    }
}
