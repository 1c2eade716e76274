package io.waybill.engine;

import io.waybill.message.Body;
import io.waybill.store.Effect;
import java.util.Objects;

/** Bodies that are stored apart from their rows: large ones, shared ones, and those of large transactions. */
final class Bodies {
    /** Below this a reference saves nothing. */
    private static final int WORTH_STORING = 256;

    private final Effects effects;
    private final Identity identity;

    Bodies(Effects effects, Identity identity) {
        this.effects = effects;
        this.identity = identity;
    }

    /** Starts a body, on which the caller has a hold that ends with the process. */
    long begin() {
        long id = identity.next();
        effects.add(new Effect.HoldBody(id, 1, false));
        return id;
    }

    void putPiece(long id, int index, byte[] bytes, boolean durable) {
        effects.add(new Effect.PutPiece(id, index, bytes, durable));
    }

    static boolean isWorthStoring(Body body) {
        return !body.isStored() && body.length() >= WORTH_STORING;
    }

    /** Stores an inline body as {@link #begin} does. The result still has the content at hand. */
    Body store(Body inline, boolean durable) {
        long id = begin();
        putPiece(id, 0, Objects.requireNonNull(inline.bytes()), durable);
        return new Body(id, inline.length(), inline.bytes());
    }

    void hold(Body body, boolean durable) {
        if (body.isStored()) {
            effects.add(new Effect.HoldBody(body.id(), 1, durable));
        }
    }

    void release(Body body, boolean durable) {
        if (body.isStored()) {
            effects.add(new Effect.HoldBody(body.id(), -1, durable));
        }
    }
}
