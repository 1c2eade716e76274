package io.waybill.engine;

import io.waybill.admin.ClusterInfo;
import java.util.concurrent.CompletableFuture;

/** The replicated group that an engine leads. No method blocks, and each may throw a {@code Refusal}. */
public interface Cluster {
    ClusterInfo describe();

    /** Completes, on any thread, once the node has the data and a vote. */
    CompletableFuture<Void> add(String name, String address);

    /** Completes on any thread. */
    CompletableFuture<Void> remove(String name);

    /** Checks that a node, or any if {@code name} is empty, could lead now, and returns what hands over to it. */
    Runnable handOver(String name);
}
