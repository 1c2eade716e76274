package io.waybill.server.transfer;

import io.waybill.jms.destination.Destinations;
import io.waybill.jms.message.Messages;
import io.waybill.jms.message.Outgoing;
import io.waybill.message.Address;
import io.waybill.message.Headers;
import io.waybill.message.Past;
import io.waybill.message.Stamp;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A message from elsewhere, on its way into a queue.
 *
 * @param message holds the body, the properties, and the headers but for the id and the destination
 * @param serialised an {@code ObjectMessage}'s body, and otherwise null
 * @param stamp null on a plain message
 */
@SuppressWarnings("ArrayRecordComponent")
record Draft(
        Message message,
        byte @Nullable [] serialised,
        UUID id,
        Address destination,
        @Nullable Stamp stamp) {
    static final Messages MESSAGES = new Messages(List.of());

    /** Returns the UUID of a message id in Waybill's form, or null for any other. */
    static @Nullable UUID parseId(@Nullable String messageId) {
        try {
            UUID id = UUID.fromString(String.valueOf(messageId).replaceFirst("^ID:", ""));
            return Headers.messageId(id).equals(messageId) ? id : null;
        } catch (IllegalArgumentException otherForm) {
            return null;
        }
    }

    boolean hasExpired(long nowMs) throws JMSException {
        long expirationMs = message.getJMSExpiration();
        return expirationMs != 0 && expirationMs <= nowMs && (stamp == null || !stamp.spent());
    }

    /** Returns the message as if its sender had sent it again: with a new id, its whole timers and no fate. */
    Draft asNew(Address queue, long nowMs) throws JMSException {
        long shiftMs = nowMs - message.getJMSTimestamp();
        message.setJMSTimestamp(nowMs);
        message.setJMSExpiration(shifted(message.getJMSExpiration(), shiftMs));
        message.setJMSDeliveryTime(shifted(message.getJMSDeliveryTime(), shiftMs));
        return new Draft(message, serialised, UUID.randomUUID(), queue, null);
    }

    private static long shifted(long timeMs, long shiftMs) {
        return timeMs == 0 || (shiftMs > 0 && timeMs + shiftMs < timeMs) ? timeMs : timeMs + shiftMs;
    }

    /** Makes every check that a send does of the message itself. */
    Outgoing encode(long nowMs) throws JMSException {
        long expirationMs = message.getJMSExpiration();
        // A time to live of 0 would mean for ever.
        long sentMs =
                expirationMs == 0 ? message.getJMSTimestamp() : Math.min(message.getJMSTimestamp(), expirationMs - 1);
        Outgoing encoded = MESSAGES.encode(
                message,
                Destinations.of(destination),
                destination,
                message.getJMSDeliveryMode(),
                message.getJMSPriority(),
                expirationMs == 0 || expirationMs == Long.MAX_VALUE ? expirationMs : expirationMs - sentMs,
                message.getJMSDeliveryTime() - sentMs,
                id,
                sentMs);
        byte[] body = serialised != null ? serialised : encoded.body();
        return new Outgoing(encoded.head(), body, encoded.requests(), new Past(nowMs - sentMs, stamp));
    }
}
