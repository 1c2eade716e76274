package io.waybill.store.h2;

import io.waybill.codec.Decoder;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.WriteBuffer;
import org.h2.mvstore.type.BasicDataType;

/** The type of every key and value in H2, which checks the ends of a chunk and not what lies between them. */
final class CheckedBytes extends BasicDataType<byte[]> {
    /** What a lenient type reads in place of a record that fails its checksum. It is known by its identity. */
    private static final byte[] SPOILT = {};

    private static final int ARRAY_OVERHEAD = 24;
    private static final int MOST_IN_A_PAGE = 1 << 16;

    private final boolean lenient;

    CheckedBytes(boolean lenient) {
        this.lenient = lenient;
    }

    @SuppressWarnings("ReferenceEquality")
    static boolean isSpoilt(byte[] record) {
        return record == SPOILT;
    }

    @Override
    public int getMemory(byte[] bytes) {
        return ARRAY_OVERHEAD + bytes.length;
    }

    @Override
    public boolean isMemoryEstimationAllowed() {
        return false;
    }

    @Override
    public int compare(byte[] one, byte[] other) {
        return Arrays.compareUnsigned(one, other);
    }

    @Override
    public void write(WriteBuffer out, byte[] bytes) {
        out.putVarInt(bytes.length).put(bytes).putInt(checksum(bytes));
    }

    /**
     * Reads a page's keys, or its values. H2 does not check {@code count}, and a smaller one would hide rows and give each
     * key another's value. So what is left of the page must be nothing, or as many values.
     */
    @Override
    public void read(ByteBuffer in, Object storage, int count) {
        super.read(in, storage, count);
        int left = 0;
        for (ByteBuffer rest = in.duplicate(); rest.hasRemaining(); left++) {
            int length = length(rest);
            rest.position(rest.position() + length + Integer.BYTES);
        }
        if (left != 0 && left != count) {
            throw Decoder.malformed("a page has more or fewer records than it says");
        }
    }

    @Override
    public byte[] read(ByteBuffer in) {
        byte[] bytes = new byte[length(in)];
        if (in.get(bytes).getInt() == checksum(bytes)) {
            return bytes;
        } else if (lenient) {
            return SPOILT;
        }
        throw Decoder.malformed("a record fails its checksum");
    }

    private static int length(ByteBuffer in) {
        int length = DataUtils.readVarInt(in);
        if (length < 0 || length > in.remaining() - Integer.BYTES) {
            throw Decoder.malformed("a record is longer than its page");
        }
        return length;
    }

    /** H2 calls this with a count that it has not checked, and would run out of memory on a large one. */
    @Override
    public byte[][] createStorage(int size) {
        if (size > MOST_IN_A_PAGE) {
            throw Decoder.malformed("a page claims " + size + " records");
        }
        return new byte[size][];
    }

    private static int checksum(byte[] bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, bytes.length);
        // Inverted, so that a run of zeros is not a valid empty record.
        return ~(int) crc.getValue();
    }
}
