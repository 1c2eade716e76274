package io.waybill.engine;

import io.waybill.admin.BranchInfo;
import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.protocol.BranchId;
import io.waybill.store.Effect;
import io.waybill.store.Recovered;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Remembers, durably, each branch that an operator decided, until its transaction manager has heard and forgets it. */
final class Heuristics {
    private static final String KEY_PREFIX = "heuristic/";
    private static final List<BranchInfo.State> STATES = List.of(BranchInfo.State.values());

    /** What is known of a branch without its messages. */
    record Summary(
            BranchId id, BranchInfo.State state, @Nullable String user, long preparedAtMs, int sends, int receives) {
        BranchInfo info(long nowMs) {
            return new BranchInfo(
                    id.toString(),
                    state,
                    user,
                    Instant.ofEpochMilli(preparedAtMs),
                    Duration.ofMillis(Math.max(0, nowMs - preparedAtMs)),
                    sends,
                    receives);
        }

        /** Returns what whoever tries to complete the branch is told. */
        Refusal outcome() {
            return state == BranchInfo.State.HEURISTICALLY_COMMITTED
                    ? new Refusal(ErrorCode.XA_HEURCOM, "An operator has committed the branch " + id + ".")
                    : new Refusal(ErrorCode.XA_HEURRB, "An operator has rolled back the branch " + id + ".");
        }
    }

    private final Effects effects;
    private final Map<BranchId, Summary> decided = new HashMap<>();

    Heuristics(Effects effects, Recovered recovered) {
        this.effects = effects;
        for (Map.Entry<String, byte[]> record : recovered.records().entrySet()) {
            if (record.getKey().startsWith(KEY_PREFIX)) {
                Decoder in = new Decoder(record.getValue());
                Summary summary = new Summary(
                        BranchId.read(in),
                        in.getEnum(STATES),
                        in.getOptionalString(),
                        in.getVarLong(),
                        in.getVarInt(),
                        in.getVarInt());
                decided.put(summary.id, summary);
            }
        }
    }

    void remember(Branch branch, boolean committed) {
        BranchInfo.State state =
                committed ? BranchInfo.State.HEURISTICALLY_COMMITTED : BranchInfo.State.HEURISTICALLY_ROLLED_BACK;
        Summary summary = new Summary(
                branch.id,
                state,
                branch.user,
                branch.preparedAtMs,
                branch.work.sends.size(),
                branch.work.received.size());
        decided.put(branch.id, summary);
        Encoder out = new Encoder(160);
        branch.id.write(out);
        out.putEnum(state)
                .putString(summary.user)
                .putVarLong(summary.preparedAtMs)
                .putVarLong(summary.sends)
                .putVarLong(summary.receives);
        effects.add(new Effect.SetRecord(KEY_PREFIX + branch.id, out.toByteArray()));
    }

    void forget(BranchId id) {
        decided.remove(id);
        effects.add(new Effect.SetRecord(KEY_PREFIX + id, null));
    }

    @Nullable
    Summary of(BranchId id) {
        return decided.get(id);
    }

    Collection<Summary> all() {
        return decided.values();
    }
}
