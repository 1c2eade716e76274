package io.waybill.engine;

import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import io.waybill.store.Effect;
import io.waybill.store.Recovered;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The queue manager's GUID, and the one rising sequence that numbers its queues, rows and bodies. */
final class Identity {
    static final String KEY = "identity";
    private static final long BLOCK = 1 << 24;

    private final Effects effects;
    private final UUID guid;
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

    long next() {
        if (next == reserved) {
            reserve();
        }
        return next++;
    }

    private void reserve() {
        reserved = next + BLOCK;
        effects.add(new Effect.SetRecord(
                KEY, new Encoder(32).putUuid(guid).putVarLong(reserved).toByteArray()));
    }
}
