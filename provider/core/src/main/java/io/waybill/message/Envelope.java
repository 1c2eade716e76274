package io.waybill.message;

import io.waybill.MessageClass;
import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A message as a queue holds it.
 *
 * @param stamp null on a plain message
 * @param sender the authenticated user who sent it, or null where there are no users
 * @param source the GUID of the queue manager that it was sent through
 * @param transit null unless it is on its way to another queue manager, or came from one
 */
public record Envelope(
        Head head,
        Body body,
        @Nullable Stamp stamp,
        @Nullable String sender,
        UUID source,
        @Nullable Transit transit) {
    private static final int STAMPED = 1;
    private static final int IN_TRANSIT = 2;
    private static final int LISTED_TEXT_BYTES = 48;

    public Envelope(Head head, Body body, @Nullable Stamp stamp, @Nullable String sender, UUID source) {
        this(head, body, stamp, sender, source, null);
    }

    /** Returns the bytes that count against a quota. */
    public long size() {
        return (long) head.bytes().length + body.length();
    }

    /** Returns about how much memory the text beside the head and the body takes, which no quota counts. */
    public long noteBytes() {
        return textBytes(sender)
                + (stamp == null ? 0 : stamp.textBytes())
                + (transit == null ? 0 : transit.textBytes());
    }

    static long textBytes(@Nullable String text) {
        return text == null ? 0 : 2L * text.length();
    }

    static long textBytes(List<String> texts) {
        long bytes = 0;
        for (String text : texts) {
            bytes += LISTED_TEXT_BYTES + textBytes(text);
        }
        return bytes;
    }

    public MessageClass messageClass() {
        return stamp == null ? MessageClass.NORMAL : stamp.messageClass();
    }

    public boolean isSpent() {
        return stamp != null && stamp.spent();
    }

    public boolean isDeadLetter() {
        return isSpent() && messageClass() != MessageClass.NORMAL;
    }

    public Envelope withBody(Body other) {
        return new Envelope(head, other, stamp, sender, source, transit);
    }

    public Envelope withStamp(Stamp other) {
        return new Envelope(head, body, other, sender, source, transit);
    }

    public Envelope withTransit(Transit other) {
        return new Envelope(head, body, stamp, sender, source, other);
    }

    /** Returns whether it began at another queue manager. */
    public boolean isForeign() {
        return transit != null && transit.isForeign();
    }

    /** Writes the envelope; see {@link Body#write} for {@code cached}. */
    public void write(Encoder out, boolean cached) {
        out.putBytes(head.bytes());
        body.write(out, cached);
        out.putByte((stamp == null ? 0 : STAMPED) | (transit == null ? 0 : IN_TRANSIT));
        if (stamp != null) {
            stamp.write(out);
        }
        out.putString(sender).putUuid(source);
        if (transit != null) {
            transit.write(out);
        }
    }

    public static Envelope read(Decoder in) {
        Head head = Head.wrap(in.getBytes());
        Body body = Body.read(in);
        int parts = in.getByte();
        return new Envelope(
                head,
                body,
                (parts & STAMPED) == 0 ? null : Stamp.read(in),
                in.getOptionalString(),
                in.getUuid(),
                (parts & IN_TRANSIT) == 0 ? null : Transit.read(in));
    }
}
