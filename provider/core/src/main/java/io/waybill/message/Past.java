package io.waybill.message;

import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import org.jspecify.annotations.Nullable;

/**
 * What an imported message brings from the queue that it was in before.
 *
 * @param ageMs how long its timers have been running
 * @param stamp null on a plain message
 */
public record Past(long ageMs, @Nullable Stamp stamp) {
    /** Far beyond any date, and small enough that a clock's reading less an age cannot overflow. */
    private static final long OLDEST_MS = 1L << 62;

    public Past {
        ageMs = Math.max(-OLDEST_MS, Math.min(ageMs, OLDEST_MS));
    }

    public void write(Encoder out) {
        out.putLong(ageMs).putBoolean(stamp != null);
        if (stamp != null) {
            stamp.write(out);
        }
    }

    public static Past read(Decoder in) {
        return new Past(in.getLong(), in.getBoolean() ? Stamp.read(in) : null);
    }
}
