package io.waybill.network.socket;

import io.netty.buffer.ByteBuf;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelId;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.ssl.SslHandler;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.network.wire.Frame;
import io.waybill.network.wire.FrameReader;
import io.waybill.protocol.Wakeups;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A socket that carries frames, and ends when its peer falls silent. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class FrameSocket extends ChannelInboundHandlerAdapter implements Conduit {

    private static final int SHORTEST_SILENCE_MS = 200;
    private static final int LONGEST_TICK_MS = 1_000;
    private static final int HEARTBEATS_PER_SILENCE = 4;
    private static final int LINGER_MS = 2_000;
    private static final Frame HEARTBEAT = new Frame.Heartbeat();

    private final Loop loop;
    private final Channel channel;
    private final SocketOutbox outbox;
    private final FrameReader reader = new FrameReader();

    private final SocketChannel socket;
    private final boolean secure;

    /** Held by a caller while it reads, so that no frame of this socket is heard after it has closed. */
    private final Object callerLock = new Object();

    private final AtomicLong readSinceTick = new AtomicLong();
    private volatile Owner owner;
    private @Nullable CallerReading callers;
    private @Nullable ByteBuffer unread;
    private boolean admitted;
    private volatile boolean closing;

    /** What a caller has met. The loop reports it, ahead of anything that it meets itself. */
    private volatile @Nullable Throwable callersFailure;

    private @Nullable Future<?> timer;

    private long writtenAtTick;
    private int silentMs;
    private int idleMs;

    /** Wraps a socket, which is either accepted and then {@link #register}ed, or new and then {@link #connect}ed. */
    public FrameSocket(Loop loop, SocketChannel socket, @Nullable SslHandler tls, Owner owner) {
        this.loop = loop;
        this.owner = owner;
        this.socket = socket;
        secure = tls != null;
        channel = new NioSocketChannel(socket) {
            @Override
            protected ChannelId newId() {
                return new SerialChannelId();
            }

            @Override
            protected int doReadBytes(ByteBuf into) throws Exception {
                return mayLoopRead() ? super.doReadBytes(into) : 0;
            }
        };
        channel.config()
                .setRecvByteBufAllocator(new AdaptiveRecvByteBufAllocator(2_048, 2_048, SocketOutbox.BATCH_BYTES));
        outbox = new SocketOutbox(loop, channel, tls == null ? socket : null, this::drained);
        if (tls != null) {
            channel.pipeline().addLast(tls);
        }
    }

    /** Returns the silence that a timeout allows, within what the protocol can say and a timer can keep. */
    public static int silenceMs(Duration timeout) {
        return (int) Math.max(SHORTEST_SILENCE_MS, Math.min(Integer.MAX_VALUE / 2, timeout.toMillis()));
    }

    public void register() {
        channel.pipeline().addLast(this);
        loop.events().register(channel).addListener(result -> report(result.cause()));
    }

    /** Connects, and then writes what is in the outbox. */
    public void connect(InetSocketAddress address) {
        register();
        ChannelFuture connected = channel.connect(address);
        connected.addListener(result -> {
            if (result.isSuccess()) {
                outbox.flushSoon();
            }
            report(result.cause());
        });
    }

    @Override
    public Outbox outbox() {
        return outbox;
    }

    boolean isConnected() {
        return channel.isActive();
    }

    SocketOutbox sharedOutbox() {
        return outbox;
    }

    /** Gives the socket another owner, from the next frame on. */
    void passTo(Owner next) {
        owner = next;
    }

    /** Drops the frame whose header has come, and hears a heartbeat in its place. */
    void skipFrame() {
        reader.skip();
    }

    @Override
    public void expectGreeting(long timeoutMs, String otherwise) {
        setTimer(timeOut(loop, why -> owner.failed(why), timeoutMs, otherwise));
    }

    static Future<?> timeOut(Loop loop, Consumer<Refusal> failed, long timeoutMs, String why) {
        Runnable fail = () -> failed.accept(new Refusal(ErrorCode.MQ_ERROR_IO_TIMEOUT, why));
        return loop.events().schedule(fail, timeoutMs, TimeUnit.MILLISECONDS);
    }

    @Override
    public void greeted(int longestFrame, int silenceMs) {
        reader.allow(longestFrame);
        int tickMs = Math.min(LONGEST_TICK_MS, silenceMs / HEARTBEATS_PER_SILENCE);
        // Silence is counted in ticks, so that a pause of this process is not blamed on the peer.
        Runnable tick = () -> tick(tickMs, silenceMs);
        setTimer(loop.events().scheduleWithFixedDelay(tick, tickMs, tickMs, TimeUnit.MILLISECONDS));
    }

    /** Lets waiting threads read from now on, unless there is TLS. The owner must admit every frame, and hear it on any thread. */
    public void shareWith(CallerReading reading) {
        if (!secure && !closing) {
            callers = reading;
            reading.attach(this);
        }
    }

    @Override
    public void resume() {
        loop.later(() -> {
            ByteBuffer bytes = unread;
            if (bytes != null) {
                unread = null;
                consume(bytes);
                channel.config().setAutoRead(unread == null);
            }
        });
    }

    @Override
    public void close() {
        stopReading();
        setTimer(null);
        channel.close();
    }

    @Override
    public void closeAfterWriting() {
        if (!closing && channel.isActive()) {
            stopReading();
            setTimer(loop.events().schedule(this::close, LINGER_MS, TimeUnit.MILLISECONDS));
            outbox.flushSoon();
        } else if (!closing) {
            close();
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf bytes = (ByteBuf) message;
        try {
            readSinceTick.addAndGet(bytes.readableBytes());
            if (unread == null) {
                consume(bytes.nioBuffer());
            } else {
                // TLS hands over the rest of what it had read before the pause.
                ByteBuffer both = ByteBuffer.allocate(unread.remaining() + bytes.readableBytes());
                unread = both.put(unread).put(bytes.nioBuffer()).flip();
            }
        } finally {
            bytes.release();
        }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        if (callers != null) {
            callers.endLoopRead();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        report(Failures.closedByOtherEnd());
        close();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        report(failure);
        close();
    }

    private boolean mayLoopRead() {
        if (callers == null || callers.beginLoopRead()) {
            return true;
        }
        channel.config().setAutoRead(false);
        loop.watch(callers);
        return false;
    }

    void watchWith(Selector selector) throws IOException {
        socket.register(selector, SelectionKey.OP_READ);
    }

    /** Reads once, on a thread that has the socket on lease. Returns false if the socket is of no more use. */
    boolean readOnCaller(ByteBuffer input) {
        synchronized (callerLock) {
            try {
                if (closing || callersFailure != null || socket.read(input.clear()) < 0) {
                    return false;
                }
                readSinceTick.addAndGet(input.position());
                readFrames(input.flip());
                return true;
            } catch (IOException | RuntimeException | VirtualMachineError failure) {
                callersFailure = failure;
                loop.later(() -> report(failure));
                return false;
            }
        }
    }

    void readOnLoop() {
        loop.later(() -> channel.config().setAutoRead(true));
    }

    private void consume(ByteBuffer in) {
        boolean outermost = Wakeups.gather();
        try {
            readFrames(in);
        } catch (RuntimeException | OutOfMemoryError failure) {
            report(failure);
        } finally {
            Wakeups.finish(outermost);
        }
    }

    private void readFrames(ByteBuffer in) {
        while (!closing && callersFailure == null && reader.readHeader(in)) {
            if (!admitted && !owner.admit(reader.type(), reader.length())) {
                unread = ByteBuffer.allocate(in.remaining()).put(in).flip();
                channel.config().setAutoRead(false);
                return;
            }
            Frame frame = reader.readRest(in, loop.input);
            admitted = frame == null;
            if (frame == null) {
                return;
            }
            owner.receive(frame);
        }
    }

    private void tick(int tickMs, int silenceMs) {
        long read = readSinceTick.getAndSet(0);
        long written = outbox.written() - writtenAtTick;

        writtenAtTick += written;
        silentMs = read > 0 || unread != null ? 0 : silentMs + tickMs;
        idleMs = written > 0 ? 0 : idleMs + tickMs;
        if (silentMs >= silenceMs) {
            owner.failed(new Refusal(
                    ErrorCode.MQ_ERROR_IO_TIMEOUT,
                    "The other end has been silent for " + silenceMs + " ms ('heartbeatTimeout')."));
            return;
        }
        if (idleMs >= silenceMs / HEARTBEATS_PER_SILENCE && !outbox.isBlocked()) {
            outbox.add(HEARTBEAT);
            outbox.flushSoon();
        }
        owner.tick(tickMs, read, written);
    }

    private void drained() {
        if (!closing) {
            owner.drained();
        } else if (outbox.isEmpty()) {
            loop.later(this::close);
        }
    }

    private void stopReading() {
        closing = true;
        outbox.seal();
        unread = null;
        if (callers != null) {
            callers.detach();
            callers = null;
        }
        synchronized (callerLock) {
            reader.discard();
        }
    }

    private void setTimer(@Nullable Future<?> next) {
        if (timer != null) {
            timer.cancel(false);
        }
        timer = next;
    }

    private void report(@Nullable Throwable failure) {
        if (failure != null && !closing) {
            owner.failed(Failures.explain(Objects.requireNonNullElse(callersFailure, failure)));
        }
    }
}
