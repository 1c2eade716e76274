package io.waybill.protocol;

import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import java.util.HexFormat;

/** The name of an XA branch. It compares by value, so its two byte strings are held as hexadecimal. */
public record BranchId(int format, String global, String qualifier) {
    public static BranchId of(int format, byte[] global, byte[] qualifier) {
        return new BranchId(
                format, HexFormat.of().formatHex(global), HexFormat.of().formatHex(qualifier));
    }

    /** Reads what {@link #toString} writes, in either letter case. */
    public static BranchId parse(String text) {
        String[] parts = text.strip().split(":", -1);
        try {
            if (parts.length == 3) {
                return of(
                        Integer.parseInt(parts[0]),
                        HexFormat.of().parseHex(parts[1]),
                        HexFormat.of().parseHex(parts[2]));
            }
        } catch (IllegalArgumentException notNumbers) {
            // Refused below.
        }
        throw new Refusal(
                ErrorCode.MQ_ERROR_INVALID_PARAMETER,
                Text.quote(text) + " is not an Xid. Write it as the list of branches does: FORMAT:HEX:HEX.");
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
