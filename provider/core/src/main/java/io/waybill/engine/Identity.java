package io.waybill.engine;

import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import io.waybill.protocol.LinkFrame;
import io.waybill.store.Effect;
import io.waybill.store.Recovered;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The queue manager's GUID, and the one rising sequence that numbers its queues, rows and bodies. */
final class Identity {
    static final String KEY = "identity";

    /** The record of a store that was restored or salvaged. Its next start gives it a new GUID, before any link is made. */
    static final String COPIED = "copied";

    private static final long BLOCK = 1 << 24;

    private final Effects effects;
    private UUID guid;
    private UUID formerGuid = LinkFrame.Standing.NOBODY;
    /** The first number that was given out under the present GUID. */
    private long resetAt;

    private long next = 1;
    private long reserved;

    Identity(Effects effects, Recovered recovered, UUID guidIfNew) {
        this.effects = effects;
        byte[] record = recovered.records().get(KEY);
        if (record == null) {
            guid = guidIfNew;
        } else {
            Decoder in = new Decoder(record);
            guid = in.getUuid();
            next = in.getVarLong();
            if (in.remaining() > 0) {
                formerGuid = in.getUuid();
                resetAt = in.getVarLong();
            }
        }
        reserve();
    }

    /** Returns a record, in place of one that may be lost, whose numbers go on from no less than {@code next}. */
    static byte[] advanced(byte @Nullable [] record, UUID guidIfLost, long next) {
        Encoder out = new Encoder(32);
        if (record == null) {
            return out.putUuid(guidIfLost).putVarLong(next).toByteArray();
        }
        Decoder in = new Decoder(record);
        out.putUuid(in.getUuid()).putVarLong(Math.max(next, in.getVarLong()));
        return out.putRaw(record, in.position(), in.remaining()).toByteArray();
    }

    UUID guid() {
        return guid;
    }

    void reset(UUID newGuid) {
        formerGuid = guid;
        guid = newGuid;
        resetAt = next;
        reserve();
    }

    /** Returns up to which of our numbers a peer has messages, if it has taken up to {@code received} from {@code sender}. */
    long inherited(UUID sender, long received) {
        return resetAt != 0 && sender.equals(formerGuid) ? Math.min(received, resetAt - 1) : 0;
    }

    long next() {
        if (next == reserved) {
            reserve();
        }
        return next++;
    }

    private void reserve() {
        reserved = next + BLOCK;
        Encoder out = new Encoder(32).putUuid(guid).putVarLong(reserved);
        effects.add(new Effect.SetRecord(
                KEY, (resetAt == 0 ? out : out.putUuid(formerGuid).putVarLong(resetAt)).toByteArray()));
    }
}
