package io.waybill.network.socket;

import io.netty.channel.Channel;
import io.waybill.codec.Encoder;
import io.waybill.network.wire.Frame;
import io.waybill.network.wire.FrameCodec;
import io.waybill.network.wire.FrameReader;
import io.waybill.network.wire.Weights;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The frames that wait to be written to one socket. Any thread adds to it. One thread at a time is the writer, and puts
 * all that is waiting into as few system calls as it can.
 *
 * <p>Without TLS the writer goes straight to the socket, so it need not be the event loop; what the socket will not
 * take goes to Netty, which stays the writer until that is gone. An interrupt does not close a non-blocking socket.
 */
final class SocketOutbox implements Outbox {
    static final int BATCH_BYTES = 64 << 10;

    private static final int BATCHES_PER_TURN = 16;
    private static final int LINGER_MS = 2;
    private static final byte[] NOTHING = {};

    private final Loop loop;
    private final Channel channel;
    private final @Nullable SocketChannel bare;
    private final Runnable onEmpty;
    private final Runnable turn = this::takeTurn;

    // Guarded by this.
    private ArrayDeque<Frame> waiting = new ArrayDeque<>(4);
    private long waitingBytes;
    private long takenBytes;
    private boolean writing;
    private boolean turnAsked;
    private boolean closed;
    private final LaneTurns lanes = new LaneTurns();

    // The writer's own.
    private ArrayDeque<Frame> taken = new ArrayDeque<>(4);
    private byte[] payload = FrameReader.preamble();
    private int payloadWritten;
    private final List<Runnable> emptiedLanes = new ArrayList<>();

    private final AtomicLong written = new AtomicLong();
    private final AtomicBoolean lingering = new AtomicBoolean();
    private volatile boolean blocked;

    /**
     * @param bare the socket, or null if bytes must pass through the channel's pipeline
     * @param onEmpty run by the writer each time it has written everything
     */
    SocketOutbox(Loop loop, Channel channel, @Nullable SocketChannel bare, Runnable onEmpty) {
        this.loop = loop;
        this.channel = channel;
        this.bare = bare;
        this.onEmpty = onEmpty;
    }

    @Override
    public void add(Frame frame) {
        long weight = Weights.waiting(frame);
        synchronized (this) {
            if (!closed) {
                waiting.add(frame);
                waitingBytes += weight;
            }
        }
    }

    /** Adds a frame of one of the connections that share the socket. */
    synchronized void add(LaneTurns.Backlog lane, Frame frame) {
        if (!closed) {
            lanes.add(lane, frame);
        }
    }

    synchronized void discard(LaneTurns.Backlog lane) {
        lanes.discard(lane);
    }

    @Override
    public void flushSoon() {
        synchronized (this) {
            if (writing || turnAsked) {
                return;
            }
            turnAsked = true;
        }
        loop.later(turn);
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public void flushShortly() {
        if (!lingering.getAndSet(true)) {
            loop.later(() -> loop.events().schedule(this::endLinger, LINGER_MS, TimeUnit.MILLISECONDS));
        }
    }

    @Override
    public void flushIfFull() {
        if (bytes() >= BATCH_BYTES) {
            flushSoon();
        }
    }

    @Override
    public void flushNow() {
        int size = bare == null || loop.events().inEventLoop() ? -1 : becomeWriter();
        if (size < 0) {
            flushSoon();
        } else if (writeBatch(new Encoder(size))) {
            stopWriting();
        }
    }

    @Override
    public synchronized long bytes() {
        return waitingBytes + takenBytes + lanes.bytes();
    }

    @Override
    public boolean isBlocked() {
        return blocked;
    }

    synchronized boolean isEmpty() {
        return !writing && bytes() == 0;
    }

    long written() {
        return written.get();
    }

    @Override
    public synchronized void seal() {
        closed = true;
    }

    /** Returns the room that a batch needs, or -1 if another thread is writing. */
    private synchronized int becomeWriter() {
        if (writing) {
            return -1;
        }
        writing = true;
        return (int) Math.min(bytes(), BATCH_BYTES);
    }

    private void endLinger() {
        lingering.set(false);
        flushSoon();
    }

    private void takeTurn() {
        synchronized (this) {
            turnAsked = false;
            if (becomeWriter() < 0) {
                return;
            }
        }
        int batches = 0;
        do {
            if (!writeBatch(loop.output)) {
                return;
            }
        } while (hasTaken() && ++batches < BATCHES_PER_TURN);
        stopWriting();
    }

    private boolean hasTaken() {
        return !taken.isEmpty() || payloadWritten < payload.length;
    }

    private void stopWriting() {
        boolean empty;
        synchronized (this) {
            takenBytes = hasTaken() ? takenBytes : 0;
            empty = waiting.isEmpty() && lanes.bytes() == 0 && !hasTaken();
            writing = false;
        }
        if (empty) {
            onEmpty.run();
        } else {
            flushSoon();
        }
    }

    /** Returns whether the caller is still the writer. */
    private boolean writeBatch(Encoder out) {
        try {
            fill(out);
            int done = bare == null || out.size() == 0 ? 0 : bare.write(ByteBuffer.wrap(out.array(), 0, out.size()));
            written.addAndGet(done);
            if (done == out.size()) {
                return true;
            }
            handToNetty(out.array(), done, out.size() - done);
        } catch (IOException | RuntimeException failure) {
            fail(failure);
        }
        return false;
    }

    private void handToNetty(byte[] bytes, int offset, int length) {
        blocked = true;
        channel.writeAndFlush(channel.alloc().heapBuffer(length).writeBytes(bytes, offset, length))
                .addListener(result -> {
                    if (result.isSuccess()) {
                        written.addAndGet(length);
                        blocked = false;
                        stopWriting();
                    } else {
                        fail(result.cause());
                    }
                });
    }

    /** Nobody becomes the writer again. The failure waits its turn, so that the peer's last words are read first. */
    private void fail(Throwable failure) {
        loop.later(() -> {
            if (channel.isOpen()) {
                channel.pipeline().fireExceptionCaught(failure);
            }
        });
    }

    private void fill(Encoder out) {
        out.clear();
        if (taken.isEmpty()) {
            takeWaiting();
            emptiedLanes.forEach(Runnable::run);
            emptiedLanes.clear();
        }
        while (out.size() < BATCH_BYTES && hasTaken()) {
            if (payloadWritten == payload.length) {
                payload = FrameCodec.write(taken.remove(), out);
                payloadWritten = 0;
            }
            int count = Math.max(0, Math.min(payload.length - payloadWritten, BATCH_BYTES - out.size()));
            out.putRaw(payload, payloadWritten, count);
            payloadWritten += count;
        }
        if (payloadWritten == payload.length) {
            payload = NOTHING;
            payloadWritten = 0;
        }
    }

    private synchronized void takeWaiting() {
        ArrayDeque<Frame> emptied = taken;
        taken = waiting;
        waiting = emptied;
        takenBytes = waitingBytes + payload.length - payloadWritten + lanes.take(taken, emptiedLanes);
        waitingBytes = 0;
    }
}
