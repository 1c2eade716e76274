package io.waybill.store.h2;

import io.waybill.store.Effect;
import java.util.HashMap;
import java.util.Map;

/**
 * The bodies that are still held at the end of the log, found in a pass before the replay. The replay cannot tell as it
 * goes, since holds that are not durable are not logged, and would write every received body to H2 only to delete it.
 */
final class Survivors {
    private final Contents contents;

    /** Leaves out the bodies that have no hold and are not in the tables. */
    private final Map<Long, Long> holds = new HashMap<>();

    Survivors(Contents contents) {
        this.contents = contents;
    }

    /** Takes each effect of the first pass. */
    void count(Effect effect) {
        long bodyId = bodyOf(effect);
        if (bodyId != 0) {
            Long counted = holds.get(bodyId);
            long before = counted != null ? counted : contents.bodies.storedHolds(bodyId);
            long after = before + (effect instanceof Effect.HoldBody hold ? hold.change() : 0);
            if (after == 0 && bodyId > contents.tables.highestId) {
                holds.remove(bodyId);
            } else {
                holds.put(bodyId, after);
            }
        }
    }

    /** Takes each effect of the second. */
    void apply(Effect effect) {
        long bodyId = bodyOf(effect);
        if (bodyId == 0 || holds.getOrDefault(bodyId, 0L) > 0) {
            contents.apply(effect);
        } else if (holds.remove(bodyId) != null) {
            contents.bodies.delete(bodyId);
        }
    }

    private static long bodyOf(Effect effect) {
        if (effect instanceof Effect.HoldBody hold) {
            return hold.bodyId();
        }
        return effect instanceof Effect.PutPiece piece ? piece.bodyId() : 0;
    }
}
