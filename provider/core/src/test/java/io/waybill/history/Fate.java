package io.waybill.history;

import static io.waybill.MessageClass.ACK_REACH_QUEUE;
import static io.waybill.MessageClass.ACK_RECEIVE;
import static io.waybill.MessageClass.NORMAL;

import io.waybill.MessageClass;
import io.waybill.Msmq;
import java.util.HashSet;
import java.util.Set;

/**
 * One story of what became of a copy of a message.
 *
 * @param outcome {@code NORMAL} if there never was such a copy, or if it ended with its queue manager
 */
record Fate(boolean arrived, MessageClass outcome, Cause cause) {
    /** What brought a fate about. */
    enum Cause {
        NOT_SENT,
        /** The unit that took its last delivery. */
        SETTLED,
        QUEUE_MANAGER
    }

    static Fate decided(boolean arrived, MessageClass outcome) {
        return new Fate(arrived, outcome, Cause.QUEUE_MANAGER);
    }

    /** Returns the acknowledgments, dead letter and journal copies that docs/msmq.md promises for this fate. */
    Set<Item> news(Copy copy) {
        Mail mail = copy.mail;
        Set<Item> news = new HashSet<>();
        if (arrived && asks(mail, ACK_REACH_QUEUE)) {
            news.add(copy.item(Item.Kind.ACKNOWLEDGMENT, ACK_REACH_QUEUE));
        }
        if (outcome != NORMAL && asks(mail, outcome)) {
            news.add(copy.item(Item.Kind.ACKNOWLEDGMENT, outcome));
        }
        if (outcome.isNegative() && leavesDeadLetter(copy)) {
            news.add(copy.item(Item.Kind.DEAD_LETTER, outcome));
        }
        boolean handedOn = arrived || (copy.isRemote() && cause != Cause.NOT_SENT);
        if (mail.hasJournalFlag(Msmq.JOURNAL_COPY) && (copy.unit.transactional ? outcome == ACK_RECEIVE : handedOn)) {
            news.add(copy.item(Item.Kind.SENDERS_COPY, NORMAL));
        }
        if (outcome == ACK_RECEIVE && copy.settings.journal()) {
            news.add(copy.item(Item.Kind.QUEUES_COPY, NORMAL));
        }
        return news;
    }

    private static boolean asks(Mail mail, MessageClass news) {
        int onArrival = news.isNegative() ? Msmq.ACK_NEG_ARRIVAL : Msmq.ACK_POS_ARRIVAL;
        int afterIt = news.isNegative() ? Msmq.ACK_NEG_RECEIVE : Msmq.ACK_POS_RECEIVE;
        return (mail.acknowledge() & (news.isAfterArrival() ? afterIt : onArrival)) != 0;
    }

    private boolean leavesDeadLetter(Copy copy) {
        if (copy.mail.hasJournalFlag(Msmq.DEADLETTER)) {
            return true;
        }
        boolean keptUnasked = switch (outcome) {
            case NACK_RECEIVE_TIMEOUT -> copy.settings.deadLetterExpired();
            case NACK_REACH_QUEUE_TIMEOUT -> copy.settings.deadLetterExpired() && !copy.isRemote();
            case NACK_RECEIVE_TIMEOUT_AT_SENDER, NACK_PURGED, NACK_Q_PURGED, NACK_Q_DELETED -> false;
            default -> true;
        };
        return keptUnasked && copy.mail.persistent() && copy.mail.journal() != Msmq.JOURNAL_NONE;
    }
}
