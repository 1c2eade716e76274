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
    private static final int ARRAY_OVERHEAD = 24;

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

    @Override
    public byte[] read(ByteBuffer in) {
        int length = DataUtils.readVarInt(in);
        if (length < 0 || length > in.remaining()) {
            throw Decoder.malformed("a record is longer than its page");
        }
        byte[] bytes = new byte[length];
        if (in.get(bytes).getInt() != checksum(bytes)) {
            throw Decoder.malformed("a record fails its checksum");
        }
        return bytes;
    }

    @Override
    public byte[][] createStorage(int size) {
        return new byte[size][];
    }

    private static int checksum(byte[] bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, bytes.length);
        // Inverted, so that a run of zeros is not a valid empty record.
        return ~(int) crc.getValue();
    }
}
