package io.waybill.engine;

import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import io.waybill.store.Effect;
import io.waybill.store.Recovered;
import java.util.UUID;

/** The queue manager's GUID, and the one rising sequence that numbers its queues, rows and bodies. */
final class Identity {
    private static final String KEY = "identity";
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
