package io.waybill.network.server;

import io.netty.handler.ssl.SslHandler;
import io.waybill.codec.Decoder;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.network.socket.Conduit;
import io.waybill.network.socket.FrameSocket;
import io.waybill.network.socket.Loop;
import io.waybill.network.socket.SocketLine;
import io.waybill.network.socket.Trunk;
import io.waybill.network.wire.Frame;
import io.waybill.network.wire.FrameCodec;
import io.waybill.protocol.Endpoint;
import io.waybill.protocol.Event;
import io.waybill.protocol.Hello;
import io.waybill.protocol.Switchboard;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** The server's end of one connection: it greets the client, then passes its calls to a {@link Relay} until either end stops. */
final class ClientSocket implements Conduit.Owner {
    private final Premises premises;
    private final Loop loop;
    private final @Nullable SslHandler tls;
    private final String peer;
    private final Conduit socket;

    private volatile @Nullable CompletableFuture<?> login;
    private Switchboard.@Nullable Ear link;
    private volatile @Nullable Relay relay;
    private @Nullable Trunk shared;
    private boolean ended;

    ClientSocket(Premises premises, Loop loop, SocketChannel accepted, @Nullable SslHandler tls) {
        this.premises = premises;
        this.loop = loop;
        this.tls = tls;
        peer = String.valueOf(accepted.socket().getRemoteSocketAddress());
        socket = new FrameSocket(loop, accepted, tls, this);
    }

    /** Makes the end of a connection that shares the socket of {@code first}. */
    private ClientSocket(ClientSocket first, Trunk trunk, long lane) {
        premises = first.premises;
        loop = first.loop;
        tls = first.tls;
        peer = first.peer;
        socket = trunk.open(lane, this);
    }

    void start() {
        long timeoutMs = premises.loginTimeoutMs();
        socket.expectGreeting(timeoutMs, "The client did not log in within " + timeoutMs + " ms ('loginTimeout').");
        if (socket instanceof FrameSocket own) {
            premises.door().arrive(this);
            own.register();
        }
    }

    /** Ends the connection from any thread, saying why. */
    void dismiss(Refusal why) {
        loop.later(() -> failed(why));
    }

    @Override
    public boolean admit(int type, int length) {
        if (link != null) {
            if (length > FrameCodec.longestFromPeer(type)) {
                throw Decoder.malformed("a peer may not send " + length + " bytes in a frame of type " + type);
            }
            return true;
        }
        if (!FrameCodec.isFromClient(type)) {
            throw Decoder.malformed("a client may not send a frame of type " + type);
        }
        Relay attached = relay;
        return attached != null ? attached.admit(type, length) : login == null;
    }

    @Override
    public void receive(Frame frame) {
        Relay attached = relay;
        if (link != null) {
            SocketLine.pass(frame, link);
        } else if (attached != null && (frame instanceof Frame.Call || frame instanceof Frame.Heartbeat)) {
            attached.receive(frame);
        } else if (attached == null && frame instanceof Frame.Open open) {
            logIn(open);
        } else if (attached == null && socket instanceof FrameSocket && frame instanceof Frame.OpenLink open) {
            logIn(open);
        } else if (attached == null && socket instanceof FrameSocket own && frame instanceof Frame.Lane first) {
            share(own, first);
        } else {
            throw Decoder.malformed("a connection has one greeting, which comes first");
        }
    }

    /** Leaves the socket to the connections that will share it. It counts as one stranger until the first has logged in. */
    private void share(FrameSocket own, Frame.Lane first) {
        if (first.number() != 1) {
            throw Decoder.malformed("the first lane is number 1");
        }
        shared = new Trunk(loop, own, new Sharers());
        shared.receive(first);
    }

    private final class Sharers implements Trunk.End {
        @Override
        public void begun(Trunk trunk, long lane) {
            new ClientSocket(ClientSocket.this, trunk, lane).start();
        }

        @Override
        public void greeted() {
            premises.door().leave(ClientSocket.this);
        }

        @Override
        public void closed(Trunk trunk) {
            premises.door().leave(ClientSocket.this);
        }
    }

    @Override
    public void tick(int elapsedMs, long read, long written) {
        Relay attached = relay;
        Refusal why = attached == null ? null : attached.checkPace(elapsedMs, read, written);
        if (why != null) {
            failed(why);
        }
    }

    @Override
    public void drained() {
        Relay attached = relay;
        if (attached != null) {
            attached.drained();
        }
    }

    @Override
    public void failed(Refusal why) {
        if (shared != null) {
            shared.failed(why);
            return;
        }
        if (ended) {
            return;
        }
        ended = true;
        if (login != null) {
            login.cancel(false);
        }
        if (socket.outbox().isBlocked()) {
            socket.close();
        } else {
            socket.outbox().add(new Frame.Notice(new Event.Lost(why)));
            socket.closeAfterWriting();
        }
        premises.door().leave(this);
        if (relay != null) {
            relay.detach();
        }
        if (link != null) {
            link.closed(why);
        } else if (why.code() != ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE) {
            System.getLogger(ClientSocket.class.getName())
                    .log(System.Logger.Level.INFO, "Closed the connection from " + peer + ". " + why.getMessage());
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void logIn(Frame.Open open) {
        CompletableFuture<@Nullable String> identity = premises.door().identify(open, tls);
        login = identity;
        CompletableFuture<Endpoint> found =
                identity.thenCompose(user -> premises.source().find());
        if (found.isDone()) {
            welcome(open, identity, found);
        } else {
            found.whenComplete((endpoint, failure) -> loop.later(() -> {
                welcome(open, identity, found);
                socket.resume();
            }));
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void logIn(Frame.OpenLink open) {
        CompletableFuture<Endpoint> found = premises.source().find();
        login = found;
        CompletableFuture<Switchboard.Ear> ear = found.thenCompose(endpoint -> {
            CompletableFuture<Switchboard.Ear> identity = premises.door().identify(open, tls, endpoint.switchboard());
            login = identity;
            return identity;
        });
        ear.whenComplete((identified, failure) -> loop.later(() -> {
            welcome(open, ear, found);
            socket.resume();
        }));
    }

    private void welcome(
            Frame.OpenLink open, CompletableFuture<Switchboard.Ear> identity, CompletableFuture<Endpoint> found) {
        if (ended) {
            return;
        }
        try {
            Switchboard.Ear ear = identity.join();
            premises.door().enter(this);
            link = ear;
            int silenceMs = silenceMs(open.heartbeatMs());
            socket.greeted(FrameCodec.MAX_ANSWER_BYTES, silenceMs);
            socket.outbox().add(new Frame.Welcome(found.join().limits(), silenceMs));
            socket.outbox().flushSoon();
            ear.opened(new SocketLine(socket.outbox(), this::dismiss));
        } catch (Refusal | CompletionException refused) {
            failed(Relay.refusal(refused));
        }
    }

    private int silenceMs(int askedMs) {
        return Math.min(premises.silenceMs(), FrameSocket.silenceMs(Duration.ofMillis(askedMs)));
    }

    private void welcome(
            Frame.Open open, CompletableFuture<@Nullable String> identity, CompletableFuture<Endpoint> found) {
        if (ended) {
            return;
        }
        try {
            Hello hello = new Hello(
                    open.connectionId(), open.epoch(), identity.join(), peer.substring(peer.indexOf('/') + 1));
            Endpoint endpoint = found.join();
            premises.door().enter(this);
            int silenceMs = silenceMs(open.heartbeatMs());
            Relay attached = new Relay(premises, endpoint, loop, socket, silenceMs, hello, this::dismiss);
            relay = attached;
            socket.greeted(FrameCodec.MAX_CALL_BYTES, silenceMs);
            attached.send(new Frame.Welcome(endpoint.limits(), silenceMs), false);
        } catch (Refusal | CompletionException refused) {
            failed(Relay.refusal(refused));
        }
    }
}
