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
import java.io.EOFException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A socket that carries frames, and ends when its peer falls silent. Use it on its loop, unless a method says otherwise. */
@SuppressWarnings("FutureReturnValueIgnored")
public final class FrameSocket extends ChannelInboundHandlerAdapter {
    /** What an end does with its socket's frames. A {@link Refusal} from any method goes to {@link #failed}. */
    public interface Owner {
        /** Returns whether to read the frame whose header has come. If not, reading pauses until {@link #resume}. */
        boolean admit(int type, int length);

        void receive(Frame frame);

        /** Says that the socket is of no more use, and must be closed. It may be said more than once. */
        void failed(Refusal why);

        /** Runs about once a second, or more often, with the bytes that went each way since the last time. */
        default void tick(int elapsedMs, long read, long written) {}

        /** Runs on any thread when the outbox has been emptied. */
        default void drained() {}
    }

    private static final int SHORTEST_SILENCE_MS = 200;
    private static final int LONGEST_TICK_MS = 1_000;
    private static final int HEARTBEATS_PER_SILENCE = 4;
    private static final int LINGER_MS = 2_000;
    private static final Frame HEARTBEAT = new Frame.Heartbeat();

    private final Loop loop;
    private final Channel channel;
    private final Owner owner;
    private final Outbox outbox;
    private final FrameReader reader = new FrameReader();

    private @Nullable ByteBuffer unread;
    private boolean admitted;
    private volatile boolean closing;
    private @Nullable Future<?> timer;
    private long readSinceTick;
    private long writtenAtTick;
    private int silentMs;
    private int idleMs;

    /** Wraps a socket, which is either accepted and then {@link #register}ed, or new and then {@link #connect}ed. */
    public FrameSocket(Loop loop, SocketChannel socket, @Nullable SslHandler tls, Owner owner) {
        this.loop = loop;
        this.owner = owner;
        channel = new NioSocketChannel(socket) {
            @Override
            protected ChannelId newId() {
                return new SerialChannelId();
            }
        };
        channel.config().setRecvByteBufAllocator(new AdaptiveRecvByteBufAllocator(2_048, 2_048, Outbox.BATCH_BYTES));
        outbox = new Outbox(loop, channel, tls == null ? socket : null, this::drained);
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

    /** Returns the outbox, which is safe for any thread. */
    public Outbox outbox() {
        return outbox;
    }

    /** Fails the socket unless {@link #greeted} comes in time. */
    public void expectGreeting(long timeoutMs, String otherwise) {
        Runnable fail = () -> owner.failed(new Refusal(ErrorCode.MQ_ERROR_IO_TIMEOUT, otherwise));
        setTimer(loop.events().schedule(fail, timeoutMs, TimeUnit.MILLISECONDS));
    }

    /** Allows longer frames, and starts the heartbeats. */
    public void greeted(int longestFrame, int silenceMs) {
        reader.allow(longestFrame);
        int tickMs = Math.min(LONGEST_TICK_MS, silenceMs / HEARTBEATS_PER_SILENCE);
        // Silence is counted in ticks, so that a pause of this process is not blamed on the peer.
        Runnable tick = () -> tick(tickMs, silenceMs);
        setTimer(loop.events().scheduleWithFixedDelay(tick, tickMs, tickMs, TimeUnit.MILLISECONDS));
    }

    /** Asks {@link Owner#admit} again, if reading has paused. Any thread may call it. */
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

    /** Closes at once. The owner hears nothing more. */
    public void close() {
        stopReading();
        setTimer(null);
        channel.close();
    }

    /** Closes once the outbox has been written, or after a short while. The owner hears nothing more. */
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
            readSinceTick += bytes.readableBytes();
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
    public void channelInactive(ChannelHandlerContext context) {
        report(new EOFException("The other end closed the connection"));
        close();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        report(failure);
        close();
    }

    private void consume(ByteBuffer in) {
        try {
            while (!closing && reader.readHeader(in)) {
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
        } catch (RuntimeException | OutOfMemoryError failure) {
            report(failure);
        }
    }

    private void tick(int tickMs, int silenceMs) {
        long read = readSinceTick;
        long written = outbox.written() - writtenAtTick;
        readSinceTick = 0;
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
        outbox.close();
        unread = null;
        reader.discard();
    }

    private void setTimer(@Nullable Future<?> next) {
        if (timer != null) {
            timer.cancel(false);
        }
        timer = next;
    }

    private void report(@Nullable Throwable failure) {
        if (failure != null && !closing) {
            owner.failed(Failures.explain(failure));
        }
    }
}
