package io.waybill.codec;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Appends values to a growing array. Fixed-width numbers are big-endian; a varint is unsigned LEB128. */
public final class Encoder {
    static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private byte[] buffer;
    private int size;

    public Encoder(int capacity) {
        buffer = new byte[capacity];
    }

    public Encoder putByte(int value) {
        reserve(1);
        buffer[size++] = (byte) value;
        return this;
    }

    public Encoder putBoolean(boolean value) {
        return putByte(value ? 1 : 0);
    }

    public Encoder putInt(int value) {
        reserve(Integer.BYTES);
        INT.set(buffer, size, value);
        size += Integer.BYTES;
        return this;
    }

    /** Overwrites an int written earlier, such as a length that was not yet known. */
    public void setInt(int offset, int value) {
        INT.set(buffer, offset, value);
    }

    public Encoder putLong(long value) {
        reserve(Long.BYTES);
        LONG.set(buffer, size, value);
        size += Long.BYTES;
        return this;
    }

    public Encoder putVarLong(long value) {
        reserve(10);
        long rest = value;
        while ((rest & ~0x7FL) != 0) {
            buffer[size++] = (byte) (rest | 0x80);
            rest >>>= 7;
        }
        buffer[size++] = (byte) rest;
        return this;
    }

    /** Writes the constant's position, so an enum that is stored or sent may only grow at its end. */
    @SuppressWarnings("EnumOrdinal")
    public Encoder putEnum(Enum<?> value) {
        return putByte(value.ordinal());
    }

    public Encoder putUuid(UUID value) {
        return putLong(value.getMostSignificantBits()).putLong(value.getLeastSignificantBits());
    }

    public Encoder putRaw(byte[] bytes, int offset, int length) {
        reserve(length);
        System.arraycopy(bytes, offset, buffer, size, length);
        size += length;
        return this;
    }

    /** Writes the length plus one, or zero for null, and then the bytes. */
    public Encoder putBytes(byte @Nullable [] bytes) {
        return bytes == null ? putByte(0) : putVarLong(bytes.length + 1L).putRaw(bytes, 0, bytes.length);
    }

    public Encoder putString(@Nullable String text) {
        return putBytes(text == null ? null : Strings.encode(text));
    }

    public <T> Encoder putList(Collection<T> items, BiConsumer<T, Encoder> writer) {
        putVarLong(items.size());
        for (T item : items) {
            writer.accept(item, this);
        }
        return this;
    }

    public Encoder putStrings(Map<String, String> values) {
        return putList(
                values.entrySet(), (entry, out) -> out.putString(entry.getKey()).putString(entry.getValue()));
    }

    public int size() {
        return size;
    }

    /** Returns the backing array, valid up to {@link #size()} and until the next write. */
    public byte[] array() {
        return buffer;
    }

    public void clear() {
        size = 0;
    }

    public byte[] toByteArray() {
        return Arrays.copyOf(buffer, size);
    }

    private void reserve(int count) {
        if (buffer.length - size < count) {
            buffer = Arrays.copyOf(buffer, Math.max(Math.addExact(size, count), buffer.length * 2));
        }
    }
}
