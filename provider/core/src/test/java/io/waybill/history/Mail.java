package io.waybill.history;

import io.waybill.Msmq;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A message that an application sent.
 *
 * @param id unique in its history; {@code JMS_MSMQ_AppSpecific} carries it to acknowledgments too
 * @param lane names the producer, priority, delivery mode and group within which order holds; null if none does
 * @param queues the queues or subscriptions that each get a copy
 * @param journal the {@code JMS_MSMQ_Journal} flags, or {@link #UNSET}
 * @param checksum of the body
 */
public record Mail(
        int id,
        @Nullable String lane,
        Route route,
        List<String> queues,
        boolean persistent,
        int acknowledge,
        int journal,
        Deadlines deadlines,
        int checksum) {
    public static final int UNSET = -1;

    /** How a message gets to its queues. */
    public enum Route {
        LOCAL,
        TOPIC,
        /** Through a link, to another queue manager. */
        REMOTE
    }

    /** Returns a persistent message for one queue that asks for nothing. */
    public static Mail plain(int id, String lane, String queue, int checksum) {
        return new Mail(id, lane, Route.LOCAL, List.of(queue), true, Msmq.ACK_NONE, UNSET, Deadlines.NONE, checksum);
    }

    /** Returns a copy with these {@code JMS_MSMQ_Acknowledge} and {@code JMS_MSMQ_Journal} flags. */
    public Mail asking(int acknowledgeFlags, int journalFlags) {
        return new Mail(id, lane, route, queues, persistent, acknowledgeFlags, journalFlags, deadlines, checksum);
    }

    /** Returns whether it has a time to live or to reach its queue. */
    boolean timed() {
        return !deadlines.equals(Deadlines.NONE);
    }

    boolean hasJournalFlag(int flag) {
        return journal != UNSET && (journal & flag) != 0;
    }
}
