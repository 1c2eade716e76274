package io.waybill.message;

import io.waybill.MessageClass;
import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A message as a queue holds it.
 *
 * @param stamp null on a plain message
 * @param sender the authenticated user who sent it, or null where there are no users
 * @param source the GUID of the queue manager that it was sent through
 */
public record Envelope(
        Head head,
        Body body,
        @Nullable Stamp stamp,
        @Nullable String sender,
        UUID source) {

    /** Returns the bytes that count against a quota. */
    public long size() {
        return (long) head.bytes().length + body.length();
    }

    public MessageClass messageClass() {
        return stamp == null ? MessageClass.NORMAL : stamp.messageClass();
    }

    public boolean isSpent() {
        return stamp != null && stamp.spent();
    }

    public Envelope withBody(Body other) {
        return new Envelope(head, other, stamp, sender, source);
    }

    public Envelope withStamp(Stamp other) {
        return new Envelope(head, body, other, sender, source);
    }

    /** Writes the envelope; see {@link Body#write} for {@code cached}. */
    public void write(Encoder out, boolean cached) {
        out.putBytes(head.bytes());
        body.write(out, cached);
        out.putBoolean(stamp != null);
        if (stamp != null) {
            stamp.write(out);
        }
        out.putString(sender).putUuid(source);
    }

    public static Envelope read(Decoder in) {
        return new Envelope(
                Head.wrap(in.getBytes()),
                Body.read(in),
                in.getBoolean() ? Stamp.read(in) : null,
                in.getOptionalString(),
                in.getUuid());
    }
}
