package io.waybill.message;

import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A destination as its sender wrote it. */
public record Address(Kind kind, String name) {
    /** Begins the name of each temporary destination. No other name may hold a semicolon. */
    public static final String TEMPORARY_PREFIX = "TEMPORARY$;";

    private static final List<Kind> KINDS = List.of(Kind.values());

    /** The sorts of destination. Stored by position. */
    public enum Kind {
        QUEUE,
        TOPIC,
        TEMPORARY_QUEUE,
        TEMPORARY_TOPIC
    }

    public static Address queue(String name) {
        return new Address(name.startsWith(TEMPORARY_PREFIX) ? Kind.TEMPORARY_QUEUE : Kind.QUEUE, name);
    }

    public static Address topic(String name) {
        return new Address(name.startsWith(TEMPORARY_PREFIX) ? Kind.TEMPORARY_TOPIC : Kind.TOPIC, name);
    }

    public boolean isTopic() {
        return kind == Kind.TOPIC || kind == Kind.TEMPORARY_TOPIC;
    }

    public boolean isTemporary() {
        return kind == Kind.TEMPORARY_QUEUE || kind == Kind.TEMPORARY_TOPIC;
    }

    public void write(Encoder out) {
        out.putEnum(kind).putString(name);
    }

    public static Address read(Decoder in) {
        return new Address(in.getEnum(KINDS), in.getString());
    }

    // Written out because a record's own are linked at first use, which costs tens of milliseconds at start-up.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Address address && kind == address.kind && name.equals(address.name);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }
}
