package io.waybill.engine;

import io.waybill.MessageClass;
import io.waybill.Msmq;
import io.waybill.error.Text;
import io.waybill.message.Envelope;
import io.waybill.message.Requests;
import io.waybill.message.Transit;
import io.waybill.protocol.LinkFrame;
import io.waybill.store.Row;
import java.util.Objects;

/** The one place where a message meets its fate, and where all that follows from it is decided. */
final class Fates {
    private final Backlog backlog;
    private final Catalogue catalogue;
    private final Acknowledgments acknowledgments;
    private final DeadLetters deadLetters;
    private final Notices notices;
    private final Departures departures;

    Fates(
            Backlog backlog,
            Catalogue catalogue,
            Acknowledgments acknowledgments,
            DeadLetters deadLetters,
            Notices notices,
            Departures departures) {
        this.backlog = backlog;
        this.catalogue = catalogue;
        this.acknowledgments = acknowledgments;
        this.deadLetters = deadLetters;
        this.notices = notices;
        this.departures = departures;
    }

    /** A message has been stored in its destination queue. */
    void arrived(MessageQueue queue, Letter letter) {
        if (letter.envelope().isDeadLetter()) {
            catalogue.noteDeadLetterIn(queue);
        } else {
            catalogue.noteLiveMessageIn(queue);
        }
        Requests requests = letter.requests();
        Transit foreign = letter.foreignTransit();
        boolean journalled = requests.asksForJournalCopy() && !letter.transactional() && foreign == null;
        boolean told = foreign != null && foreign.ticket() != 0 && !letter.awaitsReceipt();
        if (journalled || told || requests.asksFor(MessageClass.ACK_REACH_QUEUE)) {
            Fate fate = new Fate(letter, queue, MessageClass.ACK_REACH_QUEUE, "The message reached its queue.");
            if (foreign != null && told) {
                notices.tellSource(fate, foreign, false);
            }
            acknowledgments.issue(fate);
            if (journalled) {
                copyToSendersJournal(fate);
            }
        }
    }

    /** The next queue manager has stored a message from an outgoing queue. */
    void handedOn(Entry entry, String peer) {
        backlog.remove(entry);
        Letter letter = Letter.of(entry.row);
        Transit transit = Objects.requireNonNull(letter.envelope().transit());
        notices.report(letter, transit, peer, true);
        if (transit.isForeign()) {
            return;
        }
        if (transit.ticket() != 0) {
            departures.keep(letter, transit);
        }
        if (!letter.transactional() && letter.requests().asksForJournalCopy()) {
            copyToSendersJournal(new Fate(letter, null, MessageClass.NORMAL, "The message was handed on."));
        }
    }

    /** The final word has come on a kept copy. Returns false if the message had been reported in doubt before. */
    boolean heard(Entry kept, FinalWord word) {
        backlog.remove(kept);
        Letter letter = Letter.of(kept.row);
        boolean first = !isInDoubt(kept);
        Fate fate = new Fate(
                letter,
                null,
                word.stamp().messageClass(),
                word.reason(),
                word.stamp().inDoubt());
        if (fate.outcome() == MessageClass.ACK_RECEIVE
                && letter.transactional()
                && letter.requests().asksForJournalCopy()) {
            copyToSendersJournal(fate);
        } else if (first && fate.outcome().isNegative() && word.leavesDeadLetter()) {
            deadLetters.keepIfDue(fate);
        }
        if (fate.inDoubt()) {
            departures.keepInDoubt(fate);
        }
        return first;
    }

    private static boolean isInDoubt(Entry kept) {
        return kept.envelope().stamp() != null && kept.envelope().stamp().inDoubt();
    }

    /** An application has acknowledged or committed a delivery. */
    void consumed(Entry entry) {
        String rejection = entry.rejection;
        if (rejection != null) {
            discard(entry, MessageClass.NACK_RECEIVE_REJECTED, rejection);
            return;
        }
        backlog.remove(entry);
        MessageQueue queue = entry.queue;
        Requests requests = entry.envelope().head().requests();
        if (requests.acknowledge() == 0 && requests.journal() <= 0 && !queue.settings.journal()) {
            return;
        }
        Letter letter = Letter.of(entry.row);
        Fate fate = new Fate(letter, queue, MessageClass.ACK_RECEIVE, "The message was received.");
        Transit foreign = letter.foreignTransit();
        if (foreign != null && foreign.ticket() != 0 && letter.awaitsReceipt()) {
            notices.tellSource(fate, foreign, false);
        }
        acknowledgments.issue(fate);
        if (foreign == null && letter.requests().asksForJournalCopy() && letter.transactional()) {
            copyToSendersJournal(fate);
        }
        if (queue.settings.journal() && !queue.deleted && !letter.isAcknowledgment()) {
            backlog.add(catalogue.journalOf(queue), journalCopy(fate));
        }
    }

    /** A message leaves its queue unconsumed. */
    void discard(Entry entry, MessageClass outcome, String reason) {
        backlog.remove(entry);
        Letter letter = Letter.of(entry.row);
        if (entry.queue.role == MessageQueue.Role.OUTGOING) {
            failedToLeave(letter, entry, outcome, reason);
        } else if (entry.queue.role != MessageQueue.Role.AWAITING) {
            failed(new Fate(letter, entry.queue, outcome, reason));
        } else if (outcome == MessageClass.NACK_RECEIVE_TIMEOUT && letter.awaitsReceipt() && !isInDoubt(entry)) {
            Fate fate = new Fate(
                    letter,
                    null,
                    MessageClass.NACK_RECEIVE_TIMEOUT_AT_SENDER,
                    "No word of the message's receipt came in time. It may have been received.",
                    true);
            failed(fate);
            departures.keepInDoubt(fate);
        }
    }

    private void failedToLeave(Letter letter, Entry entry, MessageClass cause, String why) {
        boolean transmitted = Row.sequence(entry.key) <= entry.queue.transmitted;
        MessageClass outcome = switch (cause) {
            case NACK_RECEIVE_TIMEOUT -> MessageClass.NACK_REACH_QUEUE_TIMEOUT;
            case NACK_Q_PURGED, NACK_Q_DELETED -> MessageClass.NACK_PURGED;
            default -> cause;
        };
        boolean timedOut = outcome == MessageClass.NACK_REACH_QUEUE_TIMEOUT;
        String reason = timedOut ? "A timer ended while the message was in " + Text.quote(entry.queue.name) + "." : why;
        // After a reset, the queue manager that this one is a copy of may have sent it.
        boolean inDoubt = transmitted
                || (timedOut && letter.transactional())
                || outcome == MessageClass.NACK_SOURCE_COMPUTER_GUID_CHANGED;
        Fate fate = new Fate(
                letter,
                entry.queue,
                outcome,
                reason + (transmitted ? " It had been transmitted, and may have arrived." : ""),
                inDoubt);
        failed(fate);
        if (transmitted && !letter.envelope().isForeign()) {
            departures.keepInDoubt(fate);
        }
    }

    /** The next queue manager has refused a message from an outgoing queue, and has stored nothing of it. */
    void refused(Entry entry, LinkFrame.Objection objection) {
        backlog.remove(entry);
        failed(new Fate(
                Letter.of(entry.row), entry.queue, objection.outcome(), Text.printable(objection.reason()), false));
    }

    /** A message that is in no queue has met a negative fate. */
    void failed(Fate fate) {
        Letter letter = fate.letter();
        Transit transit = letter.transit();
        if (transit != null && letter.isAcknowledgment() && !fate.outcome().isAfterArrival()) {
            if (!transit.isFinalWord() && fate.outcome() != MessageClass.NACK_PURGED) {
                notices.undeliverable(letter, fate.reason());
            }
            return;
        }
        boolean leftToSource = false;
        if (transit != null
                && transit.isForeign()
                && transit.ticket() != 0
                && (letter.awaitsReceipt() || !fate.outcome().isAfterArrival())) {
            // A relay can neither read nor vouch for a sealed message.
            leftToSource = Fate.isRefusal(fate.outcome())
                    || transit.seal() != null
                    || (letter.transactional() && letter.requests().asksForDeadLetter());
            leftToSource &= notices.tellSource(fate, transit, leftToSource);
        }
        acknowledgments.issue(fate);
        if (!leftToSource) {
            deadLetters.keepIfDue(fate);
        }
    }

    /** A message has failed to arrive, and its sender has returned without asking to hear of it. */
    void failedUnheard(Fate fate) {
        deadLetters.keep(fate);
    }

    private void copyToSendersJournal(Fate fate) {
        if (!fate.letter().isAcknowledgment()) {
            backlog.add(catalogue.system(Msmq.SYSTEM_JOURNAL), journalCopy(fate));
        }
    }

    private static Letter journalCopy(Fate fate) {
        Envelope original = fate.letter().envelope();
        return fate.letter()
                .with(original.isSpent() ? original : original.withStamp(fate.stamp(MessageClass.NORMAL, true)));
    }
}
