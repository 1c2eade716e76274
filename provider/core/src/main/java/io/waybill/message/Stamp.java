package io.waybill.message;

import io.waybill.MessageClass;
import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import org.jspecify.annotations.Nullable;

/**
 * What the queue manager notes beside a message that is more than one plain copy of what was sent.
 *
 * @param spent whether the message's timers and requests no longer apply, as on a dead letter or a journal copy
 */
public record Stamp(
        MessageClass messageClass,
        boolean spent,
        boolean inDoubt,
        @Nullable String reason,
        @Nullable String destinationQueue,
        @Nullable String responseFormatName,
        @Nullable String subscription) {

    /** Returns whether this is of a message that ended in {@code destinationQueue}, which its sender had not named. */
    public boolean isOfDivertedMessage() {
        return spent && destinationQueue != null && responseFormatName == null;
    }

    long textBytes() {
        return Envelope.textBytes(reason)
                + Envelope.textBytes(destinationQueue)
                + Envelope.textBytes(responseFormatName)
                + Envelope.textBytes(subscription);
    }

    void write(Encoder out) {
        out.putVarLong(messageClass.value())
                .putBoolean(spent)
                .putBoolean(inDoubt)
                .putString(reason);
        out.putString(destinationQueue).putString(responseFormatName).putString(subscription);
    }

    static Stamp read(Decoder in) {
        return new Stamp(
                readClass(in),
                in.getBoolean(),
                in.getBoolean(),
                in.getOptionalString(),
                in.getOptionalString(),
                in.getOptionalString(),
                in.getOptionalString());
    }

    public static MessageClass readClass(Decoder in) {
        try {
            return MessageClass.of(in.getVarInt());
        } catch (IllegalArgumentException unknown) {
            throw Decoder.malformed(String.valueOf(unknown.getMessage()));
        }
    }
}
