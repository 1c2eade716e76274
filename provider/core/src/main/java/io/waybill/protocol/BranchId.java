package io.waybill.protocol;

import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import java.util.HexFormat;

/** The name of an XA branch. It compares by value, so its two byte strings are held as hexadecimal. */
public record BranchId(int format, String global, String qualifier) {
    public static BranchId of(int format, byte[] global, byte[] qualifier) {
        return new BranchId(
                format, HexFormat.of().formatHex(global), HexFormat.of().formatHex(qualifier));
    }

    public byte[] globalBytes() {
        return HexFormat.of().parseHex(global);
    }

    public byte[] qualifierBytes() {
        return HexFormat.of().parseHex(qualifier);
    }

    public void write(Encoder out) {
        out.putInt(format).putBytes(globalBytes()).putBytes(qualifierBytes());
    }

    public static BranchId read(Decoder in) {
        return of(in.getInt(), in.getBytes(), in.getBytes());
    }

    @Override
    public String toString() {
        return format + ":" + global + ":" + qualifier;
    }
}
