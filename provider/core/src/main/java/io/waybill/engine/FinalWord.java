package io.waybill.engine;

import io.waybill.message.Envelope;
import io.waybill.message.Headers;
import io.waybill.message.Requests;
import io.waybill.message.Stamp;
import io.waybill.message.Transit;
import io.waybill.protocol.LinkFrame;
import io.waybill.store.Row;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a message's source is told of its fate at another queue manager.
 *
 * @param from the destination that it speaks for
 * @param leavesDeadLetter whether the dead letter, if one is due, is the source's to make
 * @param deadLetterQueue where the sender asked for that, which is where one in doubt would be
 */
record FinalWord(
        String from,
        long ticket,
        String messageId,
        Stamp stamp,
        boolean leavesDeadLetter,
        @Nullable String deadLetterQueue) {
    private static final String TICKET = "t";
    private static final String LEAVES_DEAD_LETTER = "d";
    private static final String DEAD_LETTER_QUEUE = "q";

    /** Returns the properties of the message that carries the word. Its stamp and correlation id say the rest. */
    static Map<String, @Nullable Object> properties(Fate fate, long ticket, boolean leavesDeadLetter) {
        Map<String, @Nullable Object> properties = new LinkedHashMap<>();
        properties.put(TICKET, ticket);
        properties.put(LEAVES_DEAD_LETTER, leavesDeadLetter);
        properties.put(DEAD_LETTER_QUEUE, fate.letter().requests().deadLetterQueue());
        return properties;
    }

    /** Returns the word that a message carries, or null if it is not one that a queue manager would write. */
    static @Nullable FinalWord in(LinkFrame.Consignment message) {
        Headers headers = message.envelope().head().headers();
        Stamp stamp = message.envelope().stamp();
        if (stamp == null
                || message.envelope().body().length() != 0
                || !headers.requests().equals(Requests.NONE)
                || message.transit().reportQueue() != null
                || !(headers.properties().get(TICKET) instanceof Long ticket)
                || ticket != Row.sequence(ticket)
                || !(headers.correlationId() instanceof String id)) {
            return null;
        }
        return new FinalWord(
                message.transit().source(),
                ticket,
                id,
                stamp,
                Boolean.TRUE.equals(headers.properties().get(LEAVES_DEAD_LETTER)),
                headers.properties().get(DEAD_LETTER_QUEUE) instanceof String name ? name : null);
    }

    /** Returns whether it is about this message. A restored queue manager may have given its ticket to another. */
    boolean isAbout(Envelope envelope) {
        Transit transit = envelope.transit();
        return transit != null
                && !transit.isForeign()
                && transit.ticket() == ticket
                && transit.destination().equals(from)
                && Headers.messageId(envelope.head().headers().id()).equals(messageId);
    }

    String reason() {
        return Objects.requireNonNullElse(stamp.reason(), "");
    }
}
