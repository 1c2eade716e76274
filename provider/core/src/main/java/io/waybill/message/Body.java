package io.waybill.message;

import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import org.jspecify.annotations.Nullable;

/**
 * A message's body: inline, or kept once in the store under an id and shared by all that hold it.
 *
 * @param id the body's number in the store, or 0 if it is inline
 * @param bytes the content, or null if it must be fetched piece by piece
 */
@SuppressWarnings("ArrayRecordComponent")
public record Body(long id, int length, byte @Nullable [] bytes) {
    /** A longer body is never inline: it travels and is stored in pieces of this size. */
    public static final int PIECE_BYTES = 1 << 20;

    public static final Body EMPTY = inline(new byte[0]);

    public static Body inline(byte[] bytes) {
        return new Body(0, bytes.length, bytes);
    }

    public static Body stored(long id, int length) {
        return new Body(id, length, null);
    }

    public boolean isStored() {
        return id != 0;
    }

    public int pieces() {
        return (int) ((length + (long) PIECE_BYTES - 1) / PIECE_BYTES);
    }

    /** Returns how many of the body's bytes are in memory. */
    public int residentBytes() {
        return bytes == null ? 0 : length;
    }

    /** Writes the body; with {@code cached}, also the content of a stored one that has it at hand. */
    public void write(Encoder out, boolean cached) {
        out.putVarLong(id);
        if (isStored()) {
            out.putVarLong(length);
        }
        out.putBytes(cached || !isStored() ? bytes : null);
    }

    public static Body read(Decoder in) {
        long id = in.getVarLong();
        if (id == 0) {
            return inline(in.getBytes());
        }
        Body body = new Body(id, in.getVarInt(), in.getOptionalBytes());
        if (body.bytes != null && body.bytes.length != body.length) {
            throw Decoder.malformed("a body differs from its stated length");
        }
        return body;
    }
}
