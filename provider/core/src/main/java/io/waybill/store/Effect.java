package io.waybill.store;

import org.jspecify.annotations.Nullable;

/** One decided change. Applying it takes no decision, so that recovery and replicas reach the same state. */
public sealed interface Effect {
    /** Returns false for a change that skips the log, and that start-up discards. */
    boolean durable();

    /**
     * Adds a row, or replaces the one with its key, which keeps its deliveries and must be just as durable. A stored
     * body is written as its reference alone.
     */
    record PutRow(Row row) implements Effect {
        @Override
        public boolean durable() {
            return row.durable();
        }
    }

    /** Removes a row, which exists, and its deliveries. */
    record RemoveRow(long queueId, long key, boolean durable) implements Effect {}

    /** Sets the deliveries of a row, which exists. {@link Deliveries#NONE} need not be kept. */
    record SetDeliveries(long queueId, long key, Deliveries deliveries, boolean durable) implements Effect {}

    /**
     * Stores one piece of a body that is already held. Pieces come in order, from 0, and must be durable if any hold on
     * the body ever will be.
     */
    @SuppressWarnings("ArrayRecordComponent")
    record PutPiece(long bodyId, int index, byte[] bytes, boolean durable) implements Effect {}

    /**
     * Changes the number of holds on a body. When no hold is left at the end of a batch, the body is deleted. Holds
     * that are not durable end with the process, and start-up deletes the bodies that had no others.
     */
    record HoldBody(long bodyId, int change, boolean durable) implements Effect {}

    /** Sets a record of the catalogue, which is read whole at start-up, or removes it if {@code value} is null. */
    @SuppressWarnings("ArrayRecordComponent")
    record SetRecord(String key, byte @Nullable [] value) implements Effect {
        @Override
        public boolean durable() {
            return true;
        }
    }
}
