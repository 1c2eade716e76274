package io.waybill.network;

import io.waybill.error.Refusal;
import io.waybill.network.wire.Frame;
import io.waybill.network.wire.FrameReader;
import io.waybill.network.wire.Samples;
import io.waybill.protocol.Event;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.UUID;

/** A bare client that says exactly what a test tells it to. */
final class Wire implements AutoCloseable {
    private final Socket socket = new Socket();
    private final DataInputStream in;
    private boolean preambleRead;

    Wire(int port) throws IOException {
        socket.setReceiveBufferSize(16 << 10);
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(30_000);
        socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
        in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    }

    /** Connects, and waits for the welcome. */
    static Wire greeted(int port) throws IOException {
        Wire wire = new Wire(port).write(FrameReader.preamble());
        wire.write(new Frame.Open(UUID.randomUUID(), 0, 60_000, null, null));
        if (!(wire.next() instanceof Frame.Welcome)) {
            throw new AssertionError("The server did not welcome the client");
        }
        return wire;
    }

    static Frame read(DataInputStream in) throws IOException {
        int length = in.readInt();
        ByteBuffer bytes =
                ByteBuffer.allocate(length + 13).put(FrameReader.preamble()).putInt(length);
        in.readFully(bytes.array(), bytes.position(), bytes.remaining());
        FrameReader reader = new FrameReader();
        reader.allow(length);
        reader.readHeader(bytes.rewind());
        return reader.readRest(bytes, new byte[0]);
    }

    Wire write(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
        return this;
    }

    Wire write(Frame... frames) throws IOException {
        return write(Samples.bytes(frames));
    }

    /** Returns the next frame that is more than a heartbeat or a {@link Event.Recheck}. */
    Frame next() throws IOException {
        if (!preambleRead) {
            in.skipNBytes(FrameReader.preamble().length);
            preambleRead = true;
        }
        Frame frame = read(in);
        return frame instanceof Frame.Heartbeat || frame.equals(new Frame.Notice(new Event.Recheck())) ? next() : frame;
    }

    /** Returns the server's reason for ending the connection. */
    Refusal dismissal() throws IOException {
        return ((Event.Lost) ((Frame.Notice) next()).event()).why();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
