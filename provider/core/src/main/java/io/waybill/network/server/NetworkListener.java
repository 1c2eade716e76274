package io.waybill.network.server;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelId;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.network.socket.FrameSocket;
import io.waybill.network.socket.Loop;
import io.waybill.network.socket.Loops;
import io.waybill.network.socket.SerialChannelId;
import io.waybill.network.socket.Tls;
import io.waybill.protocol.Endpoint;
import io.waybill.security.Users;
import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import io.waybill.settings.WaybillUrl;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Lets clients reach a queue manager through a TCP port. Its threads are daemons, and their number is fixed. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class NetworkListener implements AutoCloseable {
    private static final String DEFAULT_HOST = "127.0.0.1";
    private static final int LEAST_POOL_BYTES = 8 << 20;

    private final Premises premises;
    private final @Nullable Tls tls;
    private final Loops loops = new Loops("waybill-server");
    private final ThreadPoolExecutor handshakes = Loop.sideThread("waybill-tls", new LinkedBlockingQueue<>());
    private final Channel port = new Port();
    private final AtomicBoolean closed = new AtomicBoolean();
    private final InetSocketAddress address;

    private NetworkListener(Premises premises, @Nullable Tls tls, InetSocketAddress wanted) {
        this.premises = premises;
        this.tls = tls;
        port.pipeline().addLast(new Acceptor());
        loops.next().events().register(port).awaitUninterruptibly();
        ChannelFuture bound = port.bind(wanted).awaitUninterruptibly();
        if (!bound.isSuccess()) {
            close();
            throw new Refusal(
                    ErrorCode.BAD_SETTING,
                    "Cannot listen on " + new WaybillUrl.Endpoint(wanted.getHostString(), wanted.getPort()) + ": "
                            + bound.cause().getMessage() + ". Stop what uses the port, or change the setting 'listen'.",
                    bound.cause());
        }
        address = new InetSocketAddress(wanted.getAddress(), ((InetSocketAddress) port.localAddress()).getPort());
    }

    /**
     * Listens where the setting {@code listen} says, or else on the loopback address's default port.
     *
     * @throws Refusal {@code BAD_SETTING} if the address is unsafe or in use, or a TLS file is of no use
     */
    public static NetworkListener start(Endpoint endpoint, Users users, Settings settings) {
        return start(() -> CompletableFuture.completedFuture(endpoint), users, settings);
    }

    /** Listens for a queue manager that comes and goes. */
    public static NetworkListener start(Endpoint.Source source, Users users, Settings settings) {
        InetSocketAddress address = resolve(Setting.LISTEN, settings.get(Setting.LISTEN));
        Tls tls = protection(address, users, settings);
        Premises premises = new Premises(
                source,
                new Door(users, settings.get(Setting.MAX_CONNECTIONS)),
                new MemoryPool(Math.max(LEAST_POOL_BYTES, Runtime.getRuntime().maxMemory() / 8)),
                new AtomicInteger(),
                new Lending(),
                settings.get(Setting.LOGIN_TIMEOUT).toMillis(),
                FrameSocket.silenceMs(settings.get(Setting.HEARTBEAT_TIMEOUT)));
        return new NetworkListener(premises, tls, address);
    }

    /** Refuses what {@link #start} would refuse of these settings, without opening the port. */
    public static void check(Users users, Settings settings) {
        protection(resolve(Setting.LISTEN, settings.get(Setting.LISTEN)), users, settings);
    }

    /** Returns the TLS for a port at {@code address}, or null for none, or refuses an address that would be unsafe. */
    public static @Nullable Tls protection(InetSocketAddress address, Users users, Settings settings) {
        boolean secure = Tls.isConfigured(settings);
        if (secure && settings.get(Setting.TLS_CERTIFICATE).isEmpty()) {
            throw new Refusal(ErrorCode.BAD_SETTING, "A server that uses TLS needs the setting 'tlsCertificate'.");
        }
        checkExposure(address, users, secure || settings.get(Setting.PLAINTEXT));
        return secure ? new Tls(settings) : null;
    }

    /** Parses a value of {@code listen}: a host, a port, both or neither. Throws {@link IllegalArgumentException}. */
    public static WaybillUrl.Endpoint endpoint(String listen) {
        boolean portOnly = !listen.isEmpty() && listen.chars().allMatch(Character::isDigit);
        return WaybillUrl.endpoint(portOnly ? DEFAULT_HOST + ":" + listen : listen.isEmpty() ? DEFAULT_HOST : listen);
    }

    /** Returns the address, with the port that was chosen if the setting said 0. */
    public InetSocketAddress address() {
        return address;
    }

    /** Frees the port and cuts every connection. Clients that reconnect repeat what was unanswered. */
    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            port.close();
            premises.door().close();
            loops.close();
            handshakes.shutdownNow();
        }
    }

    /** Finds the address that {@code listen}, a value of {@code setting}, names. */
    public static InetSocketAddress resolve(Setting<String> setting, String listen) {
        try {
            WaybillUrl.Endpoint named = endpoint(listen);
            return new InetSocketAddress(InetAddress.getByName(named.host()), named.port());
        } catch (IllegalArgumentException | UnknownHostException bad) {
            throw new Refusal(
                    ErrorCode.BAD_SETTING,
                    "The setting '" + setting.key() + "' names no address of this machine: " + bad.getMessage(),
                    bad);
        }
    }

    static void checkExposure(InetSocketAddress address, Users users, boolean encryptionSettled) {
        if (address.getAddress().isLoopbackAddress()) {
            return;
        }
        String exposed = "Other machines could reach " + address.getHostString() + ", so listening there needs ";
        if (users.isEmpty()) {
            throw new Refusal(
                    ErrorCode.BAD_SETTING,
                    exposed + "users. Add one with 'user add', or with the setting 'user.NAME.password'.");
        }
        if (!encryptionSettled) {
            throw new Refusal(
                    ErrorCode.BAD_SETTING,
                    exposed + "TLS. Set 'tlsCertificate', or 'plaintext=true' if something else encrypts the traffic.");
        }
    }

    /** Hands over each accepted socket bare, because an outbox writes to it directly. */
    private static final class Port extends NioServerSocketChannel {
        @Override
        protected ChannelId newId() {
            return new SerialChannelId();
        }

        @Override
        protected int doReadMessages(List<Object> accepted) throws IOException {
            SocketChannel socket = javaChannel().accept();
            return socket != null && accepted.add(socket) ? 1 : 0;
        }
    }

    private final class Acceptor extends ChannelInboundHandlerAdapter {
        @Override
        public void channelRead(ChannelHandlerContext context, Object accepted) throws IOException {
            Loop loop = loops.next();
            SocketChannel socket = (SocketChannel) accepted;
            if (!loop.later(
                    new ClientSocket(premises, loop, socket, tls == null ? null : tls.server(handshakes))::start)) {
                socket.close();
            }
        }

        /** Usually the process is out of file descriptors, and accepting again at once would only spin. */
        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
            System.getLogger(NetworkListener.class.getName())
                    .log(System.Logger.Level.WARNING, "Cannot accept a connection: " + failure);
            port.config().setAutoRead(false);
            context.executor().schedule(() -> port.config().setAutoRead(true), 1, TimeUnit.SECONDS);
        }
    }
}
