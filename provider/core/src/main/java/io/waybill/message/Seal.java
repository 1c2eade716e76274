package io.waybill.message;

import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import java.util.Arrays;
import java.util.List;

/**
 * What makes a message signed or private on its way.
 *
 * @param wrappings for each piece of a private body, a compact JWE whose ciphertext is that piece
 * @param signatures a compact JWS with a detached payload, for each key of the source
 */
public record Seal(List<String> wrappings, List<String> signatures) {
    /** The pieces of the largest body. */
    private static final int MOST = 1_024;

    void write(Encoder out) {
        out.putList(wrappings, (text, to) -> to.putString(text)).putList(signatures, (text, to) -> to.putString(text));
    }

    static Seal read(Decoder in) {
        return new Seal(readFew(in), readFew(in));
    }

    /** Reads a list of strings that is bounded, because a decoded one outweighs its bytes. */
    static List<String> readFew(Decoder in) {
        int count = in.getVarInt();
        if (count > MOST) {
            throw Decoder.malformed(count + " items are more than " + MOST);
        }
        String[] items = new String[count];
        Arrays.setAll(items, index -> in.getString());
        return List.of(items);
    }
}
