package io.waybill.engine;

import io.waybill.admin.BranchInfo;
import io.waybill.error.Refusal;
import io.waybill.protocol.BranchId;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One XA branch. */
final class Branch {
    final BranchId id;
    final @Nullable String user;
    final Work work = new Work();
    /** The sessions now associated with it. */
    final Set<ClientSession> active = new HashSet<>();
    /** The connections that have worked in it. Losing one before the prepare rolls it back. */
    final Set<UUID> connections = new HashSet<>();

    Timers.@Nullable Timer timeout;
    boolean prepared;
    long preparedAtMs;
    /** How many sends and receipts its sessions have reported at their ends. */
    long reported;

    /** Why the branch was rolled back before its transaction manager asked, or null. */
    @Nullable
    Refusal rolledBack;

    Branch(BranchId id, @Nullable String user) {
        this.id = id;
        this.user = user;
    }

    BranchInfo info(long nowMs) {
        return new Heuristics.Summary(
                        id, BranchInfo.State.PREPARED, user, preparedAtMs, work.sends.size(), work.received.size())
                .info(nowMs);
    }

    void refuseIfRolledBack() {
        if (rolledBack != null) {
            throw rolledBack;
        }
    }

    void cancelTimeout() {
        if (timeout != null) {
            timeout.cancel();
        }
    }
}
