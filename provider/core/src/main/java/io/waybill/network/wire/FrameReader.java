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
        if (headerRead == HEADER_BYTES && header >>> 8 > maxLength) {
            throw Decoder.malformed("a frame of " + (header >>> 8) + " bytes is longer than " + maxLength);
        }
        return headerRead == HEADER_BYTES;
    }

    public int type() {
        return (int) (header & 0xFF);
    }

    public int length() {
        return (int) (header >>> 8);
    }

    /** Returns the frame whose header has been read, or null if more bytes are needed. It keeps nothing in {@code scratch}. */
    public @Nullable Frame readRest(ByteBuffer in, byte[] scratch) {
        int length = length();
        byte[] bytes = partial;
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
        int type = type();
        discard();
        return FrameCodec.read(type, new Decoder(bytes, 0, length));
    }

    /** Forgets the frame in hand. */
    public void discard() {
        partial = null;
        filled = 0;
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
