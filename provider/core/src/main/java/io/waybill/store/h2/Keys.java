package io.waybill.store.h2;

import java.nio.ByteBuffer;

/** Builds the keys of tables, whose order as unsigned bytes is that of their numbers. */
final class Keys {
    private Keys() {}

    static byte[] of(long first) {
        return ByteBuffer.allocate(8).putLong(first ^ Long.MIN_VALUE).array();
    }

    static byte[] of(long first, long second) {
        return ByteBuffer.allocate(16)
                .putLong(first ^ Long.MIN_VALUE)
                .putLong(second ^ Long.MIN_VALUE)
                .array();
    }

    static byte[] of(long first, long second, long third) {
        ByteBuffer key = ByteBuffer.allocate(24).putLong(first ^ Long.MIN_VALUE);
        return key.putLong(second ^ Long.MIN_VALUE)
                .putLong(third ^ Long.MIN_VALUE)
                .array();
    }

    static long part(byte[] key, int index) {
        return ByteBuffer.wrap(key).getLong(index * Long.BYTES) ^ Long.MIN_VALUE;
    }
}
