package io.waybill.engine;

import io.waybill.admin.ClusterInfo;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.protocol.Operation;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Passes an operator's requests on to the replicated group, if there is one. */
final class ClusterControls {
    private final Effects effects;
    private final Executor owner;
    private @Nullable Cluster cluster;

    ClusterControls(Effects effects, Executor owner) {
        this.effects = effects;
        this.owner = owner;
    }

    void lead(Cluster led) {
        cluster = led;
    }

    ClusterInfo describe() {
        return cluster == null ? ClusterInfo.NONE : cluster.describe();
    }

    CompletableFuture<Void> change(Operation.ChangeCluster change) {
        if (cluster == null) {
            throw new Refusal(ErrorCode.ILLEGAL_STATE, "This queue manager is not a replicated group.");
        }
        return switch (change.kind()) {
            case ADD -> backHere(cluster.add(change.node(), change.address()));
            case REMOVE -> backHere(cluster.remove(change.node()));
            case HAND_OVER -> {
                // It ends this engine, so it waits until the audit log has its entry.
                Runnable handOver = cluster.handOver(change.node());
                owner.execute(() -> effects.whenStored(handOver));
                yield CompletableFuture.completedFuture(null);
            }
        };
    }

    private CompletableFuture<Void> backHere(CompletableFuture<Void> outcome) {
        return outcome.whenCompleteAsync((done, failure) -> {}, owner);
    }
}
