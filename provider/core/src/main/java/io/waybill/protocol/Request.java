package io.waybill.protocol;

import io.waybill.QueueSettings;
import io.waybill.message.Address;
import io.waybill.message.Head;
import io.waybill.message.Past;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a client asks. The reply is {@link Reply#DONE} unless another is named. The client chooses the numbers of its
 * sessions and consumers, and never uses one twice on a connection.
 *
 * <p>Where a request states how many messages it covers, the queue manager checks the number. A reconnection loses a
 * session's unsettled work, and the mismatch is how a commit of the remainder is refused.
 */
public sealed interface Request {
    /** Returns whether the queue manager remembers this request, so that a repeat of it is not carried out again. */
    default boolean takesEffectOnce() {
        if (this instanceof Send send) {
            return send.unit() == Unit.NONE;
        }
        return this instanceof Acknowledge
                || this instanceof Commit
                || this instanceof Rollback
                || this instanceof XaPrepare
                || this instanceof XaCommit
                || this instanceof XaRollback
                || this instanceof Unsubscribe
                || this instanceof CreateQueue
                || this instanceof ConfigureQueue
                || this instanceof PurgeQueue
                || this instanceof DeleteQueue
                || (this instanceof Administer administer && administer.isChange());
    }
    /** Claims a client id until the connection ends. */
    record ClaimClientId(String clientId) implements Request {}

    /** Creates a temporary destination that lasts until the connection ends. */
    record CreateTemporary(Address address) implements Request {}

    record DeleteTemporary(Address address) implements Request {}

    /** Ends the connection cleanly. Its sessions have been closed. */
    record Goodbye() implements Request {}

    record OpenSession() implements Request {}

    /**
     * Closes the session's consumers, and rolls back or gives back what it has not settled.
     *
     * @param unrun what a connection consumer lent it and no application saw, which returns unflagged
     */
    record CloseSession(List<Receipt> receipts, List<Receipt> unrun) implements Request {
        public CloseSession(List<Receipt> receipts) {
            this(receipts, List.of());
        }
    }

    /** Does nothing. Its answer shows that the session's earlier requests have taken effect durably. */
    record Sync() implements Request {}

    /** Checks that the destination exists or can be created, and that the user may send to it. */
    record CheckDestination(Address address) implements Request {}

    /** Stages the next piece of a large body for the {@link Send} that follows. Index 0 starts a new body. */
    @SuppressWarnings("ArrayRecordComponent")
    record StagePiece(int index, byte[] bytes, boolean durable) implements Request {}

    /**
     * Sends a message. The reply is {@link Reply#STREAM} if more like it need no answer.
     *
     * @param body the body, or null if it was staged
     * @param streamed whether the sender has already returned, so that a failure cannot be thrown to it
     * @param past null unless the message is being imported, which takes a local transaction
     */
    @SuppressWarnings("ArrayRecordComponent")
    record Send(
            Address address,
            Head head,
            byte @Nullable [] body,
            int bodyLength,
            Unit unit,
            boolean streamed,
            @Nullable Past past)
            implements Request {
        public Send(Address address, Head head, byte @Nullable [] body, int bodyLength, Unit unit, boolean streamed) {
            this(address, head, body, bodyLength, unit, streamed, null);
        }
    }

    /** The unit of work that a send belongs to. */
    enum Unit {
        NONE,
        LOCAL,
        BRANCH
    }

    /** Opens a consumer, which gets nothing until its first {@link Flow}. {@code subscription} is null on a queue. */
    record OpenConsumer(
            int consumer,
            Address address,
            @Nullable String selector,
            @Nullable Subscription subscription,
            int prefetch) implements Request {}

    /** Closes a consumer. Deliveries up to {@code tag} stay with the session; later ones return unflagged. */
    record CloseConsumer(int consumer, long tag) implements Request {}

    /**
     * Reports progress and asks for more.
     *
     * @param generation the consumer's current one, which a restored consumer learns from this
     * @param poll answer only once a message has been delivered, or none is to be had at present
     */
    record Flow(int consumer, int generation, long tag, boolean poll) implements Request {}

    /**
     * Gives back the deliveries after {@code tag} unflagged, and asks for none until the next {@link Flow}. The client
     * drops deliveries of earlier generations that are still on their way.
     */
    record GiveBack(int consumer, int generation, long tag) implements Request {}

    /** Marks a delivery so that consuming it rejects it. */
    record Reject(int consumer, long tag, @Nullable String reason) implements Request {}

    /** Consumes deliveries outside a transaction. */
    record Acknowledge(List<Receipt> receipts, int messages) implements Request {}

    /** Commits the session's local transaction, of {@code messages} sends and receipts. */
    record Commit(List<Receipt> receipts, int messages) implements Request {}

    /** Discards the session's uncommitted sends, and returns its unsettled deliveries as failed. */
    record Rollback(List<Receipt> receipts) implements Request {}

    record Unsubscribe(String name) implements Request {}

    /** Asks for a {@link Reply.Browsed} page of a queue, from position 0 at first. */
    record Browse(Address address, @Nullable String selector, long position) implements Request {
        /** Where to begin for the messages that wait for their delivery time, which a browse from 0 never reaches. */
        public static final long DELAYED = 10L << 56;
    }

    /** Asks for a {@link Reply.Piece} of the stored body of a message delivered to, or last browsed by, the session. */
    record FetchPiece(long bodyId, int index) implements Request {}

    /** Associates the session with a new branch, or with one that exists. A timeout of 0 means the default. */
    record XaStart(BranchId branch, boolean existing, long timeoutMs) implements Request {}

    /** Ends or suspends the association, which made {@code messages} sends and receipts. */
    record XaEnd(BranchId branch, List<Receipt> receipts, int messages, boolean failed) implements Request {}

    /** Prepares a branch. The reply is {@link Reply#READ_ONLY} if it did nothing and has been forgotten. */
    record XaPrepare(BranchId branch) implements Request {}

    record XaCommit(BranchId branch, boolean onePhase) implements Request {}

    record XaRollback(BranchId branch) implements Request {}

    /** Asks for the prepared {@link Reply.Branches}. */
    record XaRecover() implements Request {}

    record CreateQueue(String name, QueueSettings settings) implements Request {}

    record ConfigureQueue(String name, QueueSettings settings) implements Request {}

    /** Asks for {@link Reply.Queues}: the one that is named, or else all that the user may see. */
    record ListQueues(@Nullable String name) implements Request {}

    /** The reply is a {@link Reply.Count}, and comes when the purge is complete, however long that takes. */
    record PurgeQueue(String name) implements Request {}

    /** The reply comes when the queue's messages are gone, however long that takes. */
    record DeleteQueue(String name) implements Request {}

    /** The reply is the operation's {@link Reply.Result}. */
    record Administer(Operation<?> operation) implements Request {
        public boolean isChange() {
            return operation.action() != null;
        }
    }
}
