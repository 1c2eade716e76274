package io.waybill.network.socket;

import io.netty.handler.ssl.SslHandler;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.network.wire.Frame;
import io.waybill.network.wire.FrameCodec;
import java.net.InetSocketAddress;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A socket that several connections share, each in a lane. What they say at about the same time then takes one system
 * call at each end. A lane ends alone, and the socket ends with its last lane. It belongs to its loop.
 */
public final class Trunk implements Conduit.Owner {
    /** How one end of a trunk takes part. */
    public interface End {
        /** Hears of a lane that the other end has begun, and must {@link #open} it or throw. */
        void begun(Trunk trunk, long lane);

        /** Hears that the first of its lanes has been greeted. */
        default void greeted() {}

        void closed(Trunk trunk);
    }

    /** Each lane costs memory and an answer, so an end that never logs in or never reads must not begin them for ever. */
    private static final int MOST_IN_VAIN = 256;

    private static final int LONGEST_VACANCY_MS = 60_000;

    final Loop loop;
    final FrameSocket socket;

    /** The lane that last wanted its frames written at once. */
    volatile long lastUrgent;

    private final End end;
    private final Map<Long, Lane> lanes = new ConcurrentHashMap<>();
    private long highest;
    private boolean greeted;
    private boolean heard;
    private int begunSinceGreeting;
    private int begunSinceWrite;
    private long writtenAtBegin;
    private int vacantMs;

    /** The lane whose frames are arriving, or null if that has ended. */
    private @Nullable Lane current;

    /** Whether a frame of the current lane has been admitted, and is not yet whole. */
    private boolean midFrame;

    public Trunk(Loop loop, FrameSocket socket, End end) {
        this.loop = loop;
        this.socket = socket;
        this.end = end;
        socket.passTo(this);
    }

    /** Makes a trunk of a new socket, which is then to be {@linkplain #connect connected}. */
    public Trunk(Loop loop, SocketChannel unconnected, @Nullable SslHandler tls, End end) {
        this.loop = loop;
        this.end = end;
        socket = new FrameSocket(loop, unconnected, tls, this);
    }

    public void connect(InetSocketAddress address) {
        socket.connect(address);
    }

    /** Returns whether frames may be flushed. Those added sooner are written on connecting. */
    public boolean isConnected() {
        return socket.isConnected();
    }

    /** Returns whether the other end has said anything. */
    public boolean hasHeard() {
        return heard;
    }

    public int size() {
        return lanes.size();
    }

    /** Begins a lane, whose first frame must be sent before another is begun. */
    public Conduit open(Conduit.Owner owner) {
        return open(highest + 1, owner);
    }

    /** Accepts a lane that the other end has begun. */
    public Conduit open(long number, Conduit.Owner owner) {
        Lane lane = new Lane(this, number, owner);
        highest = number;
        lanes.put(number, lane);
        return lane;
    }

    @Override
    public boolean admit(int type, int length) {
        if (FrameCodec.isAboutSocket(type, length)) {
            return true;
        }
        Lane lane = current;
        try {
            if (lane != null && !lane.admit(type, length)) {
                return false;
            }
        } catch (Refusal refusal) {
            Objects.requireNonNull(lane).owner.failed(refusal);
        }
        midFrame = current != null;
        if (current == null) {
            socket.skipFrame();
        }
        return true;
    }

    @Override
    public void receive(Frame frame) {
        heard = true;
        midFrame = false;
        Lane lane = current;
        if (frame instanceof Frame.Lane next) {
            if (next.number() > highest) {
                begin(next.number());
            }
            current = lanes.get(next.number());
        } else if (lane != null && frame instanceof Frame.HangUp) {
            lane.owner.failed(Failures.closedByOtherEnd());
        } else if (lane != null && !(frame instanceof Frame.Heartbeat)) {
            try {
                lane.owner.receive(frame);
            } catch (Refusal refusal) {
                lane.owner.failed(refusal);
            }
        }
    }

    private void begin(long lane) {
        SocketOutbox outbox = socket.sharedOutbox();
        begunSinceWrite = outbox.isBlocked() && outbox.written() == writtenAtBegin ? begunSinceWrite + 1 : 0;
        writtenAtBegin = outbox.written();
        if (++begunSinceGreeting > MOST_IN_VAIN || strangers() >= MOST_IN_VAIN || begunSinceWrite > MOST_IN_VAIN) {
            throw new Refusal(
                    ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE,
                    "Too many connections were begun on one socket that did not log in, or did not read.");
        }
        end.begun(this, lane);
    }

    private long strangers() {
        return lanes.values().stream().filter(lane -> !lane.isGreeted()).count();
    }

    @Override
    public void failed(Refusal why) {
        end.closed(this);
        // Each closes its lane, and the last so closes the socket.
        List.copyOf(lanes.values()).forEach(lane -> lane.owner.failed(why));
    }

    @Override
    public void tick(int elapsedMs, long read, long written) {
        lanes.values().forEach(lane -> lane.owner.tick(elapsedMs, read, written));
        vacantMs = strangers() == lanes.size() ? vacantMs + elapsedMs : 0;
        if (vacantMs > LONGEST_VACANCY_MS) {
            failed(new Refusal(
                    ErrorCode.MQ_ERROR_IO_TIMEOUT, "No connection on the socket has logged in for a minute."));
        }
    }

    boolean carries(Lane lane) {
        return lanes.containsKey(lane.number);
    }

    void greeted(int longestFrame, int silenceMs) {
        begunSinceGreeting = 0;
        vacantMs = 0;
        if (!greeted) {
            greeted = true;
            end.greeted();
            socket.greeted(longestFrame, silenceMs);
        }
    }

    /** Forgets a lane that has closed. With {@code abrupt}, nothing waits for the socket to take its last words. */
    void remove(Lane lane, boolean abrupt) {
        lanes.remove(lane.number);
        if (lanes.isEmpty()) {
            end.closed(this);
            if (abrupt) {
                socket.close();
            } else {
                socket.closeAfterWriting();
            }
            return;
        }

        if (isConnected()) {
            socket.outbox().flushSoon();
        }
        if (lane.equals(current)) {
            current = null;
            if (midFrame) {
                socket.skipFrame();
            }
            socket.resume();
        }
    }
}
