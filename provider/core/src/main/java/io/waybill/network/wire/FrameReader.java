package io.waybill.network.wire;

import io.waybill.codec.Decoder;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the frames in a stream of bytes, however it is cut. The header is read apart from the rest, so that the caller
 * can wait for memory before any is spent. After a {@link Refusal} the stream is beyond repair.
 */
public final class FrameReader {
    public static final int VERSION = 1;
    static final int HEADER_BYTES = 5;

    private static final byte[] PREAMBLE = {'W', 'A', 'Y', 'B', 'I', 'L', 'L', VERSION};

    private int maxLength = FrameCodec.MAX_GREETING_BYTES;
    private int preambleRead;
    private int headerRead;
    private long header;
    private byte @Nullable [] partial;
    private int filled;
    private boolean skipping;

    /** Returns what each end writes before its first frame. */
    public static byte[] preamble() {
        return PREAMBLE.clone();
    }

    /** Raises the bound on a frame's length, once the peer is known. */
    public void allow(int length) {
        maxLength = length;
    }

    /** Returns whether the next frame's header is complete, taking from {@code in} no more than that needs. */
    public boolean readHeader(ByteBuffer in) {
        while (preambleRead < PREAMBLE.length && in.hasRemaining()) {
            checkPreamble(in.get());
        }
        while (headerRead < HEADER_BYTES && in.hasRemaining()) {
            header = header << 8 | (in.get() & 0xFF);
            headerRead++;
        }
        if (headerRead == HEADER_BYTES) {
            checkLength(header >>> 8, maxLength);
        }
        return headerRead == HEADER_BYTES;
    }

    public static void checkLength(long length, int most) {
        if (length > most) {
            throw Decoder.malformed("a frame of " + length + " bytes is longer than " + most);
        }
    }

    public int type() {
        return (int) (header & 0xFF);
    }

    public int length() {
        return (int) (header >>> 8);
    }

    /** Returns the frame whose header has been read, or null if more bytes are needed. It keeps nothing in {@code scratch}, which only a direct buffer needs. */
    @SuppressWarnings("ByteBufferBackingArray")
    public @Nullable Frame readRest(ByteBuffer in, byte[] scratch) {
        int length = length();
        if (skipping) {
            return skipRest(in);
        }
        byte[] bytes = partial;
        if (bytes == null && length <= in.remaining() && in.hasArray()) {
            in.position(in.position() + length);
            return decode(in.array(), in.arrayOffset() + in.position() - length);
        }
        if (bytes == null) {
            bytes = length <= in.remaining() && length <= scratch.length ? scratch : new byte[length];
        }
        int count = Math.min(length - filled, in.remaining());
        in.get(bytes, filled, count);
        filled += count;
        if (filled < length) {
            partial = bytes;
            return null;
        }
        return decode(bytes, 0);
    }

    /** Makes {@link #readRest} pass over the frame in hand, in no memory, and return a heartbeat in its place. */
    public void skip() {
        skipping = true;
        partial = null;
    }

    private @Nullable Frame skipRest(ByteBuffer in) {
        int count = Math.min(length() - filled, in.remaining());
        in.position(in.position() + count);
        filled += count;
        if (filled < length()) {
            return null;
        }
        discard();
        return new Frame.Heartbeat();
    }

    private Frame decode(byte[] bytes, int offset) {
        int type = type();
        Decoder fields = new Decoder(bytes, offset, length());
        discard();
        return FrameCodec.read(type, fields);
    }

    /** Forgets the frame in hand. */
    public void discard() {
        partial = null;
        filled = 0;
        skipping = false;
        header = 0;
        headerRead = 0;
    }

    private void checkPreamble(byte next) {
        if (next == PREAMBLE[preambleRead]) {
            preambleRead++;
        } else if (preambleRead == PREAMBLE.length - 1) {
            throw new Refusal(
                    ErrorCode.BAD_SETTING,
                    "The two ends speak versions " + VERSION + " and " + (next & 0xFF)
                            + " of Waybill's protocol. Upgrade the older one.");
        } else {
            throw new Refusal(
                    ErrorCode.BAD_SETTING, "The other end does not speak Waybill's protocol. Check the host and port.");
        }
    }
}
