package io.waybill.admin;

import io.waybill.MessageClass;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One copy of a message, or one piece of news about it, where it is now.
 *
 * @param reason why it died, or what an acknowledgment says
 * @param destination where the message was first addressed
 * @param sentAt by the sender's clock
 * @param arrivedAt when it came into this queue: for a dead letter or an acknowledgment, the time of the fate
 * @param availableAt the end of its delay or back-off, or null
 * @param deliveries how often it was delivered and came back
 * @param consumer who has it, or null; also null for a user without the right {@code administer}
 * @param branch the prepared branch that has it, or null
 */
public record Sighting(
        String queue,
        Kind kind,
        State state,
        String messageId,
        @Nullable String correlationId,
        MessageClass messageClass,
        @Nullable String reason,
        boolean inDoubt,
        String destination,
        long bytes,
        Instant sentAt,
        Instant arrivedAt,
        @Nullable Instant availableAt,
        @Nullable Instant expiresAt,
        int deliveries,
        @Nullable ConsumerInfo consumer,
        @Nullable String branch) {
    /** What it is. */
    public enum Kind {
        MESSAGE,
        DEAD_LETTER,
        JOURNAL_COPY,
        ACKNOWLEDGMENT,
        REPORT
    }

    /** What it is waiting for. */
    public enum State {
        WAITING,
        DELAYED,
        BACKING_OFF,
        /** A consumer has prefetched it, or has not yet settled it. */
        HELD,
        /** A prepared branch has received it. */
        PREPARED_RECEIVE,
        /** A prepared branch has sent it. It enters the queue if that commits. */
        PREPARED_SEND,
        /** It is on its way to another queue manager. */
        OUTGOING,
        /** Another queue manager has it, and this one keeps a copy until word of its fate comes. */
        HANDED_ON
    }
}
