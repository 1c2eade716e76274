package io.waybill.message;

import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A message's headers and properties, encoded. What routing needs is read in place; the rest is decoded on demand. */
public final class Head {
    public static final int MAX_BYTES = 1 << 20;
    public static final int MAX_PROPERTIES = 1_000;
    public static final String GROUP_ID = "JMSXGroupID";

    private static final List<BodyType> BODY_TYPES = List.of(BodyType.values());
    private static final int PERSISTENT = 1;
    private static final int HAS_REPLY_TO = 2;
    private static final int HAS_REQUESTS = 4;
    private static final int HAS_GROUP = 8;
    private static final int HAS_TIMERS = 16;
    private static final int FIXED_BYTES = 27;

    private final byte[] bytes;

    // Decoding twice in a race is harmless: a record's fields are final.
    private @Nullable Headers decoded;

    private Head(byte[] bytes) {
        this.bytes = bytes;
    }

    public static Head encode(Headers headers) {
        Encoder out = new Encoder(160);
        int flags = flags(headers);
        out.putByte(flags).putByte(headers.priority()).putEnum(headers.bodyType());
        out.putUuid(headers.id()).putLong(headers.timestampMs());
        if ((flags & HAS_TIMERS) != 0) {
            out.putVarLong(headers.timeToLiveMs()).putVarLong(headers.delayMs());
        }
        headers.destination().write(out);
        if (headers.replyTo() != null) {
            headers.replyTo().write(out);
        }
        Values.write(headers.correlationId(), out);
        out.putString(headers.type());
        if ((flags & HAS_REQUESTS) != 0) {
            headers.requests().write(out);
        }
        Values.writeMap(headers.properties(), out);
        return new Head(out.toByteArray());
    }

    @SuppressWarnings("ReferenceEquality")
    private static int flags(Headers headers) {
        return (headers.persistent() ? PERSISTENT : 0)
                | (headers.replyTo() != null ? HAS_REPLY_TO : 0)
                | (headers.requests() != Requests.NONE ? HAS_REQUESTS : 0)
                | (headers.properties().get(GROUP_ID) != null ? HAS_GROUP : 0)
                | (headers.timeToLiveMs() != 0 || headers.delayMs() != 0 ? HAS_TIMERS : 0);
    }

    /** Wraps bytes that {@link #encode} made. Bytes from a stranger must pass {@link #validate} too. */
    public static Head wrap(byte[] bytes) {
        if (bytes.length < FIXED_BYTES) {
            throw Decoder.malformed("a message's headers are cut short");
        }
        return new Head(bytes);
    }

    /** Refuses bytes that would not decode, so that no receiver ever meets them. Keeps nothing of the decoding. */
    public void validate() {
        Headers headers = decode();
        boolean sound = headers.priority() <= 9
                && headers.timeToLiveMs() >= 0
                && headers.delayMs() >= 0
                && headers.requests().timeToReachQueueMs() >= Requests.UNSET
                && headers.properties().size() <= MAX_PROPERTIES
                && flags(headers) == bytes[0];
        for (Object value : headers.properties().values()) {
            sound &= !(value instanceof byte[] || value instanceof Character);
        }
        Object correlationId = headers.correlationId();
        if (!sound || !(correlationId == null || correlationId instanceof String || correlationId instanceof byte[])) {
            throw Decoder.malformed("a message's headers are out of range");
        }
    }

    public byte[] bytes() {
        return bytes;
    }

    public boolean persistent() {
        return (bytes[0] & PERSISTENT) != 0;
    }

    /** Returns whether the message must survive a crash, when sent in a transaction or outside one. */
    public boolean isDurable(boolean transactional) {
        return persistent() || (transactional && requests().journal() > 0);
    }

    public boolean hasReplyTo() {
        return (bytes[0] & HAS_REPLY_TO) != 0;
    }

    public int priority() {
        return bytes[1];
    }

    public BodyType bodyType() {
        return BODY_TYPES.get(bytes[2]);
    }

    public long timeToLiveMs() {
        return (bytes[0] & HAS_TIMERS) == 0 ? 0 : timers().getVarLong();
    }

    public long delayMs() {
        if ((bytes[0] & HAS_TIMERS) == 0) {
            return 0;
        }
        Decoder timers = timers();
        timers.getVarLong();
        return timers.getVarLong();
    }

    public Requests requests() {
        return (bytes[0] & HAS_REQUESTS) == 0 ? Requests.NONE : headers().requests();
    }

    public @Nullable String groupId() {
        return (bytes[0] & HAS_GROUP) == 0
                ? null
                : String.valueOf(headers().properties().get(GROUP_ID));
    }

    /** Returns everything, decoded once. The caller must not change the properties. */
    public Headers headers() {
        Headers headers = decoded;
        if (headers == null) {
            headers = decode();
            decoded = headers;
        }
        return headers;
    }

    private Decoder timers() {
        return new Decoder(bytes, FIXED_BYTES, bytes.length - FIXED_BYTES);
    }

    private Headers decode() {
        Decoder in = new Decoder(bytes);
        int flags = in.getByte();
        int priority = in.getByte();
        BodyType bodyType = in.getEnum(BODY_TYPES);
        boolean timed = (flags & HAS_TIMERS) != 0;
        Headers headers = new Headers(
                in.getUuid(),
                bodyType,
                (flags & PERSISTENT) != 0,
                priority,
                in.getLong(),
                timed ? in.getVarLong() : 0,
                timed ? in.getVarLong() : 0,
                Address.read(in),
                (flags & HAS_REPLY_TO) != 0 ? Address.read(in) : null,
                Values.read(in),
                in.getOptionalString(),
                (flags & HAS_REQUESTS) != 0 ? Requests.read(in) : Requests.NONE,
                Values.readMap(in));
        in.expectEnd();
        return headers;
    }
}
