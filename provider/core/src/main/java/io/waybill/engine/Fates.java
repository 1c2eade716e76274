package io.waybill.engine;

import io.waybill.MessageClass;
import io.waybill.Msmq;
import io.waybill.message.Envelope;
import io.waybill.message.Requests;

/** The one place where a message meets its fate, and where all that follows from it is decided. */
final class Fates {
    private final Backlog backlog;
    private final Catalogue catalogue;
    private final Acknowledgments acknowledgments;
    private final DeadLetters deadLetters;

    Fates(Backlog backlog, Catalogue catalogue, Acknowledgments acknowledgments, DeadLetters deadLetters) {
        this.backlog = backlog;
        this.catalogue = catalogue;
        this.acknowledgments = acknowledgments;
        this.deadLetters = deadLetters;
    }

    /** A message has been stored in its destination queue. */
    void arrived(MessageQueue queue, Letter letter) {
        Requests requests = letter.requests();
        boolean journalled = requests.asksForJournalCopy() && !letter.transactional();
        if (journalled || requests.asksFor(MessageClass.ACK_REACH_QUEUE)) {
            Fate fate = new Fate(letter, queue, MessageClass.ACK_REACH_QUEUE, "The message reached its queue.");
            acknowledgments.issue(fate);
            if (journalled) {
                copyToSendersJournal(fate);
            }
        }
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
        if (requests.acknowledge() == 0 && !requests.asksForJournalCopy() && !queue.settings.journal()) {
            return;
        }
        Letter letter = Letter.of(entry.row);
        Fate fate = new Fate(letter, queue, MessageClass.ACK_RECEIVE, "The message was received.");
        acknowledgments.issue(fate);
        if (letter.requests().asksForJournalCopy() && letter.transactional()) {
            copyToSendersJournal(fate);
        }
        if (queue.settings.journal() && !queue.deleted && !letter.isAcknowledgment()) {
            backlog.add(catalogue.journalOf(queue), journalCopy(fate));
        }
    }

    /** A message leaves its queue unconsumed. */
    void discard(Entry entry, MessageClass outcome, String reason) {
        backlog.remove(entry);
        failed(new Fate(Letter.of(entry.row), entry.queue, outcome, reason));
    }

    /** A message that is in no queue has met a negative fate. */
    void failed(Fate fate) {
        acknowledgments.issue(fate);
        deadLetters.keepIfDue(fate);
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
