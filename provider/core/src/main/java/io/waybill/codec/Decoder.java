package io.waybill.codec;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads what {@link Encoder} wrote. Bad input gives a {@link ErrorCode#MALFORMED} refusal before any allocation. */
public final class Decoder {
    private final byte[] buffer;
    private final int end;
    private int position;

    public Decoder(byte[] buffer) {
        this(buffer, 0, buffer.length);
    }

    public Decoder(byte[] buffer, int offset, int length) {
        this.buffer = buffer;
        this.position = offset;
        this.end = offset + length;
    }

    public static Refusal malformed(String what) {
        return new Refusal(ErrorCode.MALFORMED, "Malformed data: " + what);
    }

    /** Returns the next byte, from 0 to 255. */
    public int getByte() {
        return buffer[take(1)] & 0xFF;
    }

    public boolean getBoolean() {
        return getByte() != 0;
    }

    public int getInt() {
        return (int) Encoder.INT.get(buffer, take(Integer.BYTES));
    }

    public long getLong() {
        return (long) Encoder.LONG.get(buffer, take(Long.BYTES));
    }

    public long getVarLong() {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            int next = getByte();
            value |= (long) (next & 0x7F) << shift;
            if (next < (shift == Long.SIZE - 1 ? 2 : 0x80)) {
                return value;
            }
        }
        throw malformed("a number is longer than 64 bits");
    }

    /** Reads a varint that must lie between 0 and {@link Integer#MAX_VALUE}. */
    public int getVarInt() {
        long value = getVarLong();
        if (value < 0 || value > Integer.MAX_VALUE) {
            throw malformed(value + " is out of range");
        }
        return (int) value;
    }

    public <E extends Enum<E>> E getEnum(List<E> constants) {
        int index = getByte();
        if (index >= constants.size()) {
            throw malformed(
                    index + " is not a " + constants.get(0).getDeclaringClass().getSimpleName());
        }
        return constants.get(index);
    }

    public UUID getUuid() {
        return new UUID(getLong(), getLong());
    }

    public byte[] getRaw(int length) {
        int start = take(length);
        return Arrays.copyOfRange(buffer, start, start + length);
    }

    public byte @Nullable [] getOptionalBytes() {
        int length = getVarInt() - 1;
        return length < 0 ? null : getRaw(length);
    }

    public byte[] getBytes() {
        return getRaw(getVarInt() - 1);
    }

    public @Nullable String getOptionalString() {
        int length = getVarInt() - 1;
        return length < 0 ? null : string(length);
    }

    public String getString() {
        return string(getVarInt() - 1);
    }

    public <T> List<T> getList(Function<Decoder, T> reader) {
        int count = getVarInt();
        if (count > remaining()) {
            throw malformed("a list of " + count + " in " + remaining() + " bytes");
        }
        List<T> items = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            items.add(reader.apply(this));
        }
        return items;
    }

    public Map<String, String> getStrings() {
        Map<String, String> values = new LinkedHashMap<>();
        for (int count = getVarInt(); count > 0; count--) {
            values.put(getString(), getString());
        }
        return values;
    }

    public int position() {
        return position;
    }

    public int remaining() {
        return end - position;
    }

    public void expectEnd() {
        if (position != end) {
            throw malformed(remaining() + " bytes are left over");
        }
    }

    private String string(int length) {
        return Strings.decode(buffer, take(length), length);
    }

    private int take(int count) {
        if (count < 0 || count > end - position) {
            throw malformed("a value is missing or cut short");
        }
        position += count;
        return position - count;
    }
}
