package io.waybill.cluster.wire;

import io.waybill.error.Text;
import io.waybill.network.socket.Tls;
import io.waybill.settings.WaybillUrl;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.StandardSocketOptions;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One connection between two nodes, which carries one call at a time. A frame is a 4-byte length, a kind and that many
 * bytes. An interrupt or a missed deadline closes it, even in the middle of a write.
 */
final class Line implements Closeable {
    /** What a frame holds. */
    record Frame(int kind, ByteBuffer content) {}

    static final int ANSWER = 0;
    static final int FAILURE = 1;

    private static final long MAGIC = 0x5741_5942_4E4F_4431L; // WAYBNOD1
    private static final int LONGEST_FRAME = 8 << 20;
    private static final int HEADER_BYTES = 5;
    private static final int BUFFER_BYTES = 64 << 10;
    private static final long NO_DEADLINE = Long.MIN_VALUE;

    private final SocketChannel channel;
    private final Set<Line> watched;
    private volatile long deadlineNs = NO_DEADLINE;
    private volatile boolean overdue;
    private @Nullable DataInputStream in;
    private @Nullable DataOutputStream out;

    /** Takes over the channel. The owner of {@code watched} calls {@link #closeIfOverdue} now and then. */
    Line(SocketChannel channel, Set<Line> watched) {
        this.channel = channel;
        this.watched = watched;
        watched.add(this);
    }

    void connect(WaybillUrl.Endpoint address, @Nullable Tls tls) throws IOException {
        InetSocketAddress resolved = new InetSocketAddress(address.host(), address.port());
        if (resolved.isUnresolved()) {
            throw new UnknownHostException("The host " + Text.quote(address.host()) + " is not known");
        }
        channel.connect(resolved);
        Socket socket = channel.socket();
        open(tls == null ? socket : tls.clientOver(socket, address.host())).writeLong(MAGIC);
    }

    void accept(@Nullable Tls tls) throws IOException {
        open(tls == null ? channel.socket() : tls.serverOver(channel.socket()));
        if (Objects.requireNonNull(in).readLong() != MAGIC) {
            throw new IOException("It is not a Waybill node of this version, or it uses TLS and this node does not");
        }
    }

    private DataOutputStream open(Socket socket) throws IOException {
        channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
        in = new DataInputStream(new BufferedInputStream(socket.getInputStream(), BUFFER_BYTES));
        out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream(), BUFFER_BYTES));
        return out;
    }

    void write(int kind, byte[] content) throws IOException {
        DataOutputStream stream = Objects.requireNonNull(out);
        stream.write(ByteBuffer.allocate(HEADER_BYTES)
                .putInt(content.length)
                .put((byte) kind)
                .array());
        stream.write(content);
        stream.flush();
    }

    Frame read() throws IOException {
        DataInputStream stream = Objects.requireNonNull(in);
        int length = stream.readInt();
        if (length < 0 || length > LONGEST_FRAME) {
            throw new IOException("It is not a Waybill node, or only one of the two uses TLS");
        }
        int kind = stream.readUnsignedByte();
        byte[] content = new byte[length];
        stream.readFully(content);
        return new Frame(kind, ByteBuffer.wrap(content));
    }

    void allow(Duration time) {
        deadlineNs = System.nanoTime() + time.toNanos();
    }

    boolean isOverdue() {
        return overdue;
    }

    void closeIfOverdue() {
        long deadline = deadlineNs;
        if (deadline != NO_DEADLINE && System.nanoTime() - deadline > 0) {
            overdue = true;
            close();
        }
    }

    @Override
    public void close() {
        watched.remove(this);
        try {
            channel.close();
        } catch (IOException ignored) {
            // The descriptor is released all the same.
        }
    }
}
