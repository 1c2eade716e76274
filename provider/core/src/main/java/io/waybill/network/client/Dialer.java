package io.waybill.network.client;

import io.netty.handler.ssl.SslHandler;
import io.waybill.codec.Decoder;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.network.socket.CallerReading;
import io.waybill.network.socket.Conduit;
import io.waybill.network.socket.FrameSocket;
import io.waybill.network.socket.Loop;
import io.waybill.network.socket.Outbox;
import io.waybill.network.socket.Trunk;
import io.waybill.network.wire.Frame;
import io.waybill.network.wire.FrameCodec;
import io.waybill.protocol.Event;
import io.waybill.protocol.Limits;
import io.waybill.settings.WaybillUrl;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps one connection supplied with a socket: it tries the addresses in turn until one welcomes it or time is up. */
final class Dialer {
    /** Hears of the connection, on its event loop unless it {@linkplain #shareReading shares the reading}. */
    interface Subscriber {
        /** A server has accepted the greeting. Call {@link #established} once the connection is fit for use. */
        void welcomed(Outbox outbox, Limits limits);

        void receive(Frame frame);

        /** The socket of the established connection has gone. */
        void interrupted();

        void gaveUp(Refusal why);
    }

    private static final int FIRST_PAUSE_MS = 25;
    private static final int LONGEST_PAUSE_MS = 2_000;
    private static final int SHORTEST_ATTEMPT_MS = 1_000;

    private final Route route;
    private final Loop loop;
    private final @Nullable String user;
    private final @Nullable String password;
    private final Subscriber subscriber;

    // The event loop's own, once the first attempt has been handed to it.
    private UUID connectionId = new UUID(0, 0);
    private int epoch;
    private int address;
    private final AtomicInteger failures = new AtomicInteger();
    private long deadlineNs;
    private long establishedNs;
    private boolean everEstablished;
    private boolean established;
    private boolean closed;
    private boolean isPeer;
    private boolean shares;
    private @Nullable Line line;
    private final Map<WaybillUrl.Endpoint, String> lastFailures = new LinkedHashMap<>();

    Dialer(Route route, Loop loop, @Nullable String user, @Nullable String password, Subscriber subscriber) {
        this.route = route;
        this.loop = loop;
        this.user = user;
        this.password = password;
        this.subscriber = subscriber;
    }

    /** Makes it greet as a queue manager, whose name is its user. */
    Dialer asPeer() {
        isPeer = true;
        return this;
    }

    /** Makes it use a socket that other connections use too. */
    void shareSocket() {
        shares = true;
    }

    /** Makes the first attempt. Unlike the other methods, it is for the thread that wants the connection. */
    void start() {
        if (FrameCodec.length(greeting()) > FrameCodec.MAX_GREETING_BYTES) {
            throw new Refusal(
                    ErrorCode.MQ_ERROR_ACCESS_DENIED,
                    "The user name and the password are longer than 4,000 bytes together.");
        }
        deadlineNs = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(route.connectTimeoutMs);
        attempt(route.addresses.get(0));
    }

    void established() {
        everEstablished = true;
        established = true;
        lastFailures.clear();
        establishedNs = System.nanoTime();
    }

    /** Says that the connection has done some work, so that the next loss deserves an attempt at once. */
    void progressed() {
        failures.set(0);
    }

    /** Lets waiting threads read the socket of the established connection, and pass on its frames. */
    void shareReading(CallerReading reading) {
        if (Objects.requireNonNull(line).socket instanceof FrameSocket own) {
            own.shareWith(reading);
        }
    }

    /** Drops the socket, if there is one, and either tries again or gives up. */
    @SuppressWarnings("FutureReturnValueIgnored")
    void fail(Refusal why) {
        if (line != null) {
            line.hangUp();
        }
        lastFailures.put(route.addresses.get(address), why.getMessage());
        // A server that has fallen silent would keep the next attempt waiting too.
        if (!established || why.code() == ErrorCode.MQ_ERROR_IO_TIMEOUT) {
            address = (address + 1) % route.addresses.size();
        }
        if (established) {
            beginOutage();
        }
        if (closed) {
            return;
        }
        boolean triedAll = failures.incrementAndGet() >= route.addresses.size();
        if (isFinal(why) || (triedAll && (!route.reconnect || remainingMs() <= 0))) {
            subscriber.gaveUp(explain(why));
        } else {
            loop.events().schedule(this::retry, pauseMs(), TimeUnit.MILLISECONDS);
        }
    }

    private void retry() {
        WaybillUrl.Endpoint next = route.addresses.get(address);
        route.lookups.execute(() -> attempt(next));
    }

    /** Stops for good, once what is in the outbox has been written. */
    void close() {
        closed = true;
        if (line != null) {
            line.socket.closeAfterWriting();
        }
    }

    private void beginOutage() {
        established = false;
        deadlineNs = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(route.reconnectTimeoutMs);
        if (System.nanoTime() - establishedNs > TimeUnit.MILLISECONDS.toNanos(LONGEST_PAUSE_MS)) {
            failures.set(0);
        }
        subscriber.interrupted();
    }

    /** A connection that once worked outlasts more: its server may be in the middle of a change. */
    private boolean isFinal(Refusal why) {
        return switch (why.code()) {
            case MQ_ERROR_ACCESS_DENIED, CLIENT_ID_IN_USE, MALFORMED -> true;
            case BAD_SETTING, MQ_ERROR_INSUFFICIENT_RESOURCES -> !everEstablished || !route.reconnect;
            default -> everEstablished && !route.reconnect;
        };
    }

    private Refusal explain(Refusal why) {
        String what = everEstablished ? "The connection to " + route + " was lost" : "Cannot connect to " + route;
        if (!isFinal(why) && route.reconnect) {
            what += everEstablished
                    ? " and not restored within " + route.reconnectTimeoutMs + " ms ('reconnectTimeout')"
                    : " within " + route.connectTimeoutMs + " ms ('connectTimeout')";
        }
        ErrorCode code = why.code() == ErrorCode.MQ_ERROR_IO_TIMEOUT || !isFinal(why)
                ? ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE
                : why.code();
        // With several addresses, the last one tried is seldom the one whose answer explains it.
        String reasons = isFinal(why) || lastFailures.size() < 2
                ? why.getMessage()
                : lastFailures.entrySet().stream()
                        .map(last -> last.getKey() + ": " + last.getValue())
                        .collect(Collectors.joining(" "));
        return new Refusal(code, what + ". " + reasons, why.getCause());
    }

    /**
     * Doubles after each round of the addresses, and stays short within one, where the next may be a group's leader. It
     * is random, so that a server's clients do not all return together.
     */
    private long pauseMs() {
        int addresses = route.addresses.size();
        int failed = failures.get();
        int rounds = failed % addresses == 0 ? Math.min((failed - 1) / addresses, 16) : 0;
        long longest = Math.min(LONGEST_PAUSE_MS, (long) FIRST_PAUSE_MS << rounds);
        return Math.min(ThreadLocalRandom.current().nextLong(longest / 4, longest), Math.max(0, remainingMs()));
    }

    private long remainingMs() {
        return TimeUnit.NANOSECONDS.toMillis(deadlineNs - System.nanoTime());
    }

    private Frame greeting() {
        return isPeer
                ? new Frame.OpenLink(route.silenceMs, String.valueOf(user), String.valueOf(password))
                : new Frame.Open(connectionId, epoch, route.silenceMs, user, password);
    }

    private void attempt(WaybillUrl.Endpoint target) {
        InetSocketAddress resolved = new InetSocketAddress(target.host(), target.port());
        SslHandler tls = route.secure(target);
        loop.later(() -> {
            try {
                if (resolved.isUnresolved()) {
                    throw new UnknownHostException("The host " + Text.quote(target.host()) + " is not known");
                }
                connect(resolved, tls);
            } catch (IOException failure) {
                fail(new Refusal(ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE, failure.getMessage() + ".", failure));
            }
        });
    }

    private void connect(InetSocketAddress target, @Nullable SslHandler tls) throws IOException {
        if (closed) {
            return;
        }
        if (everEstablished) {
            epoch++;
        } else {
            connectionId = UUID.randomUUID();
        }
        long shareMs = Math.min(route.connectTimeoutMs / route.addresses.size(), remainingMs());
        long timeoutMs = Math.max(SHORTEST_ATTEMPT_MS, shareMs);
        Trunk found = shares ? route.trunks.find(loop, target) : null;
        Trunk trunk = shares && found == null ? route.trunks.add(loop, target, tls) : found;
        Line next = new Line(trunk, found != null, tls);
        line = next;
        next.socket.outbox().add(greeting());
        next.socket.expectGreeting(timeoutMs, "The server did not answer within " + timeoutMs + " ms.");
        if (next.socket instanceof FrameSocket own) {
            own.connect(target);
        } else if (found == null) {
            Objects.requireNonNull(trunk).connect(target);
        } else if (found.isConnected()) {
            next.socket.outbox().flushSoon();
        }
    }

    /** One attempt, and the socket that it brings. */
    private final class Line implements Conduit.Owner {
        final Conduit socket;
        private final @Nullable Trunk trunk;
        private final boolean joined;
        private final boolean secure;
        private boolean welcomed;

        /** Takes a lane of {@code trunk}, or without one a socket of its own. {@code joined} says that it is not the first. */
        Line(@Nullable Trunk trunk, boolean joined, @Nullable SslHandler tls) throws IOException {
            socket = trunk != null ? trunk.open(this) : new FrameSocket(loop, SocketChannel.open(), tls, this);
            this.trunk = trunk;
            this.joined = joined;
            secure = tls != null;
        }

        void hangUp() {
            line = null;
            socket.close();
        }

        @Override
        public boolean admit(int type, int length) {
            return true;
        }

        @Override
        public void receive(Frame frame) {
            if (frame instanceof Frame.Notice notice && notice.event() instanceof Event.Lost lost) {
                throw lost.why();
            } else if (welcomed) {
                subscriber.receive(frame);
            } else if (frame instanceof Frame.Welcome welcome) {
                welcomed = true;
                socket.greeted(
                        FrameCodec.MAX_ANSWER_BYTES, FrameSocket.silenceMs(Duration.ofMillis(welcome.heartbeatMs())));
                subscriber.welcomed(socket.outbox(), welcome.limits());
            } else if (!(frame instanceof Frame.Heartbeat)) {
                throw Decoder.malformed("the server did not begin with its greeting");
            }
        }

        @Override
        public void failed(Refusal why) {
            if (trunk != null && why.code() == ErrorCode.MQ_ERROR_IO_TIMEOUT) {
                // The socket may be dead, and others should not wait to find that out.
                route.trunks.closed(trunk);
            }
            boolean latecomer =
                    joined && !welcomed && Objects.requireNonNull(trunk).hasHeard();
            if (latecomer && why.getCause() instanceof IOException && remainingMs() > 0) {
                // The socket was on its way out, which says nothing of the server.
                hangUp();
                retry();
            } else if (welcomed || secure || !(why.getCause() instanceof EOFException)) {
                fail(why);
            } else {
                fail(new Refusal(why.code(), why.getMessage() + " If the server uses TLS, use waybills://.", why));
            }
        }
    }
}
