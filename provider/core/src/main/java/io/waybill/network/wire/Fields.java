package io.waybill.network.wire;

import io.waybill.QueueSettings;
import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.message.Body;
import io.waybill.protocol.Receipt;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The compound fields that several frames share. Counts are bounded, because a decoded item outweighs its bytes. */
final class Fields {
    private static final int MAX_RECEIPTS = 65_536;
    private static final int MAX_QUEUE_SETTINGS = 256;

    private Fields() {}

    static Encoder putReceipts(List<Receipt> receipts, Encoder out) {
        out.putVarLong(receipts.size());
        for (Receipt receipt : receipts) {
            out.putVarLong(receipt.consumer()).putVarLong(receipt.tag());
        }
        return out;
    }

    static List<Receipt> receipts(Decoder in) {
        int count = count(in, MAX_RECEIPTS, "receipts");
        List<Receipt> receipts = new ArrayList<>(Math.min(count, 16));
        for (int i = 0; i < count; i++) {
            receipts.add(new Receipt(in.getVarInt(), in.getVarLong()));
        }
        return receipts;
    }

    static QueueSettings queueSettings(Decoder in) {
        Map<String, String> values = new HashMap<>();
        for (int count = count(in, MAX_QUEUE_SETTINGS, "queue settings"); count > 0; count--) {
            values.put(in.getString(), in.getString());
        }
        try {
            return QueueSettings.of(values);
        } catch (IllegalArgumentException bad) {
            throw Decoder.malformed(String.valueOf(bad.getMessage()));
        }
    }

    static void putRefusal(Refusal why, Encoder out) {
        out.putString(why.code().name()).putString(why.getMessage()).putBoolean(why.rolledBack());
    }

    static Refusal refusal(Decoder in) {
        String code = in.getString();
        try {
            return new Refusal(ErrorCode.valueOf(code), Text.printable(in.getString()), in.getBoolean(), null);
        } catch (IllegalArgumentException unknown) {
            throw Decoder.malformed(Text.quote(code) + " is not an error code");
        }
    }

    /** Reads the payload: all that is left of the frame. */
    static byte[] payload(Decoder in) {
        if (in.remaining() > Body.PIECE_BYTES) {
            throw Decoder.malformed("a payload of " + in.remaining() + " bytes is longer than a piece");
        }
        return in.getRaw(in.remaining());
    }

    static int count(Decoder in, int most, String what) {
        int count = in.getVarInt();
        if (count > most) {
            throw Decoder.malformed(count + " " + what + " are more than " + most);
        }
        return count;
    }
}
