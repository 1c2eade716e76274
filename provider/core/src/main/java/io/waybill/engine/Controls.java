package io.waybill.engine;

import io.waybill.protocol.Operation;
import io.waybill.security.Right;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Stops and starts the flow of a queue's messages for an operator. */
record Controls(Catalogue catalogue, Directory directory, Backlog backlog, Recalls recalls) {

    /** A pause is complete once consumers have given back what they had only prefetched. */
    CompletableFuture<@Nullable Void> pause(@Nullable String user, Operation.Pause request) {
        MessageQueue queue = directory.existing(user, Right.ADMINISTER, request.queue());
        queue.paused = request.paused();
        catalogue.save(queue);
        backlog.touch(queue);
        return queue.paused ? recalls.recallAll(queue).thenAccept(back -> {}) : CompletableFuture.completedFuture(null);
    }
}
