package io.waybill.message;

import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Encodes the typed values of properties and of map and stream bodies: a tag byte, then the value. */
public final class Values {
    private static final int NULL = 0;
    private static final int BOOLEAN = 1;
    private static final int BYTE = 2;
    private static final int SHORT = 3;
    private static final int INT = 4;
    private static final int LONG = 5;
    private static final int FLOAT = 6;
    private static final int DOUBLE = 7;
    private static final int STRING = 8;
    private static final int CHAR = 9;
    private static final int BYTES = 10;

    private Values() {}

    public static void write(@Nullable Object value, Encoder out) {
        if (value == null) {
            out.putByte(NULL);
        } else if (value instanceof String text) {
            out.putByte(STRING).putString(text);
        } else if (value instanceof Integer number) {
            out.putByte(INT).putInt(number);
        } else if (value instanceof Long number) {
            out.putByte(LONG).putLong(number);
        } else if (value instanceof Boolean flag) {
            out.putByte(BOOLEAN).putBoolean(flag);
        } else if (value instanceof Double number) {
            out.putByte(DOUBLE).putLong(Double.doubleToRawLongBits(number));
        } else if (value instanceof Float number) {
            out.putByte(FLOAT).putInt(Float.floatToRawIntBits(number));
        } else if (value instanceof Short number) {
            out.putByte(SHORT).putVarLong(number & 0xFFFF);
        } else if (value instanceof Byte number) {
            out.putByte(BYTE).putByte(number);
        } else if (value instanceof Character character) {
            out.putByte(CHAR).putVarLong(character);
        } else {
            out.putByte(BYTES).putBytes((byte[]) value);
        }
    }

    public static @Nullable Object read(Decoder in) {
        int tag = in.getByte();
        return switch (tag) {
            case NULL -> null;
            case BOOLEAN -> in.getBoolean();
            case BYTE -> (byte) in.getByte();
            case SHORT -> (short) in.getVarInt();
            case INT -> in.getInt();
            case LONG -> in.getLong();
            case FLOAT -> Float.intBitsToFloat(in.getInt());
            case DOUBLE -> Double.longBitsToDouble(in.getLong());
            case STRING -> in.getString();
            case CHAR -> (char) in.getVarInt();
            case BYTES -> in.getBytes();
            default -> throw Decoder.malformed(tag + " is not a type of value");
        };
    }

    public static void writeMap(Map<String, @Nullable Object> values, Encoder out) {
        out.putVarLong(values.size());
        for (Map.Entry<String, @Nullable Object> entry : values.entrySet()) {
            write(entry.getValue(), out.putString(entry.getKey()));
        }
    }

    public static Map<String, @Nullable Object> readMap(Decoder in) {
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        for (int count = in.getVarInt(); count > 0; count--) {
            values.put(in.getString(), read(in));
        }
        return values;
    }
}
