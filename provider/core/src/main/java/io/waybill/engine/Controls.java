package io.waybill.engine;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.protocol.Event;
import io.waybill.protocol.Operation;
import io.waybill.security.Right;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Stops and starts the flow of a queue's messages for an operator. */
record Controls(Catalogue catalogue, Directory directory, Backlog backlog, Recalls recalls, Receivers receivers) {

    /** A pause is complete once consumers have given back what they had only prefetched. */
    CompletableFuture<@Nullable Void> pause(@Nullable String user, Operation.Pause request) {
        MessageQueue queue = directory.existing(user, Right.ADMINISTER, request.queue());
        queue.paused = request.paused();
        catalogue.save(queue);
        backlog.touch(queue);
        return queue.paused ? recalls.recallAll(queue).thenAccept(back -> {}) : CompletableFuture.completedFuture(null);
    }

    void drop(@Nullable String user, Operation.DropConsumer request) {
        MessageQueue queue = directory.existing(user, Right.ADMINISTER, request.queue());
        for (Receiver receiver : Statuses.consumersOf(queue)) {
            if (receiver.serial == request.consumer()) {
                Refusal why = new Refusal(
                        ErrorCode.CONSUMER_DROPPED,
                        "An operator dropped this consumer of " + Text.quote(queue.name) + ". Create another.");
                receiver.session.outbox.tell(new Event.ConsumerEnded(receiver.id, why), Effects.OPEN);
                receivers.abandon(receiver);
                return;
            }
        }
        throw new Refusal(
                ErrorCode.MQ_ERROR_INVALID_PARAMETER,
                Text.quote(request.queue()) + " has no consumer " + request.consumer() + ". It may have closed.");
    }
}
