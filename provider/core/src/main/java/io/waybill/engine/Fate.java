package io.waybill.engine;

import io.waybill.MessageClass;
import io.waybill.message.Address;
import io.waybill.message.Headers;
import io.waybill.message.Stamp;
import org.jspecify.annotations.Nullable;

/**
 * What became of one copy of a message.
 *
 * @param queue the queue that it was in or on its way to, or null if there is none
 * @param reason a sentence for a person
 */
record Fate(Letter letter, @Nullable MessageQueue queue, MessageClass outcome, String reason) {
    Headers headers() {
        return letter.envelope().head().headers();
    }

    /** Returns where this copy was going: its own queue if the sender named several. */
    Address destination() {
        Address written = headers().destination();
        return queue != null && !written.isTopic() && PathName.isList(written.name())
                ? Address.queue(queue.name)
                : written;
    }

    /** A transactional message's timeout on the way proves nothing in MSMQ, so readers are told the same here. */
    boolean inDoubt() {
        return outcome == MessageClass.NACK_REACH_QUEUE_TIMEOUT && letter.transactional();
    }

    boolean isTimeout() {
        return outcome == MessageClass.NACK_REACH_QUEUE_TIMEOUT || outcome == MessageClass.NACK_RECEIVE_TIMEOUT;
    }

    /** Returns the stamp of the message's acknowledgment, or if {@code spent}, of its dead letter or journal copy. */
    Stamp stamp(MessageClass messageClass, boolean spent) {
        Stamp earlier = letter.envelope().stamp();
        String first = earlier == null ? null : earlier.destinationQueue();
        String subscription = queue == null || queue.subscriber == null ? null : queue.subscriber.name();
        return new Stamp(
                messageClass,
                spent,
                inDoubt(),
                messageClass == MessageClass.NORMAL ? null : reason,
                first == null ? destination().name() : first,
                headers().destination().name(),
                subscription == null && earlier != null ? earlier.subscription() : subscription);
    }
}
