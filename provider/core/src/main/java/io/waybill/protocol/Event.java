package io.waybill.protocol;

import io.waybill.error.Refusal;
import io.waybill.message.Envelope;

/** What a client hears unasked. */
public sealed interface Event {
    /**
     * Hands a message to a consumer.
     *
     * @param tag rises with each delivery to the consumer, across reconnections too
     * @param deliveryCount 1 the first time
     * @param remainingMs how long the message has left to live, or 0 for no limit
     * @param durable whether consuming it must be confirmed, because it would otherwise return after a crash
     * @param last whether no more will come without another {@link Request.Flow}
     */
    record Delivery(
            int consumer,
            int generation,
            long tag,
            Envelope envelope,
            int deliveryCount,
            long remainingMs,
            boolean durable,
            boolean last)
            implements Event {}

    /** Asks for a {@link Request.GiveBack}. */
    record Recall(int consumer) implements Event {}

    /** The consumer's queue is gone. */
    record ConsumerEnded(int consumer, Refusal why) implements Event {}

    /** Withdraws every {@link Reply#STREAM}: a destination has changed. */
    record Recheck() implements Event {}

    /**
     * The connection was lost and has been restored, with its sessions and consumers but without their deliveries,
     * their flow or their unsettled work. Only the reconnecting channel says this; it never crosses the network.
     */
    record Restored() implements Event {}

    /** The connection has ended for good. Every unanswered request is refused, and so is each later one. */
    record Lost(Refusal why) implements Event {}
}
