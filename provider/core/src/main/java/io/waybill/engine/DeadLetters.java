package io.waybill.engine;

import io.waybill.MessageClass;
import io.waybill.Msmq;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.message.Requests;
import io.waybill.security.Right;
import java.util.HashSet;
import java.util.Set;

/** Decides whether a negative fate leaves a dead letter, and in which queue. */
final class DeadLetters {
    private static final long LOG_INTERVAL_MS = 10_000;

    private final Backlog backlog;
    private final Catalogue catalogue;
    private final Directory directory;
    private final Timers uptime;
    final Counts kept = new Counts();
    private final Set<String> logged = new HashSet<>();
    private long loggedAtMs;

    DeadLetters(Backlog backlog, Catalogue catalogue, Directory directory, Timers uptime) {
        this.backlog = backlog;
        this.catalogue = catalogue;
        this.directory = directory;
        this.uptime = uptime;
    }

    /** Makes the checks of an application's dead-letter queue that fail the send itself, in MSMQ's order. */
    void checkRequest(Requests requests, boolean transactional) {
        String name = requests.deadLetterQueue();
        if (name == null) {
            return;
        }
        if (!requests.asksForDeadLetter()) {
            throw new Refusal(
                    ErrorCode.MQ_ERROR_INSUFFICIENT_PROPERTIES,
                    Msmq.DEAD_LETTER_QUEUE + " needs DEADLETTER in " + Msmq.JOURNAL + ".");
        }
        try {
            PathName path = directory.local(name);
            if (path.kind() != PathName.Kind.PLAIN && !name.startsWith(PathName.TEMPORARY_PREFIX)) {
                throw PathName.illegal(name, "System queues, journals and subscriptions cannot be sent to.");
            }
        } catch (Refusal bad) {
            throw new Refusal(
                    ErrorCode.MQ_ERROR_PROPERTY,
                    Msmq.DEAD_LETTER_QUEUE + " must name a local queue. " + bad.getMessage());
        }
        if (!transactional) {
            throw new Refusal(
                    ErrorCode.MQ_ERROR_INVALID_PARAMETER,
                    Msmq.DEAD_LETTER_QUEUE + " is for transactional sends only. Send in a transacted session or an XA"
                            + " transaction, or leave it out to use " + Msmq.SYSTEM_DEADLETTER + ".");
        }
    }

    void keepIfDue(Fate fate) {
        Letter letter = fate.letter();
        MessageQueue from = fate.queue();
        if (letter.envelope().isSpent()) {
            if (fate.outcome() == MessageClass.NACK_RECEIVE_REJECTED
                    && from != null
                    && from.role != MessageQueue.Role.SYSTEM) {
                put(fate, systemQueue(letter));
            }
        } else if (letter.requests().asksForDeadLetter()) {
            // The sender's own queue is at its own queue manager.
            String chosen =
                    letter.envelope().isForeign() ? null : letter.requests().deadLetterQueue();
            put(fate, chosen == null ? systemQueue(letter) : sendersQueue(letter, chosen));
        } else if (letter.envelope().head().persistent() && isKeptUnasked(fate)) {
            keep(fate);
        }
    }

    private static boolean isKeptUnasked(Fate fate) {
        MessageQueue from = fate.queue();
        if (fate.letter().requests().journal() == Msmq.JOURNAL_NONE) {
            return false;
        }
        if (fate.isTimeout()) {
            return from != null && from.settings.deadLetterExpired();
        }
        return fate.outcome() != MessageClass.NACK_PURGED
                && fate.outcome() != MessageClass.NACK_Q_PURGED
                && fate.outcome() != MessageClass.NACK_Q_DELETED;
    }

    /** Keeps a dead letter that the sender did not ask for. */
    void keep(Fate fate) {
        Letter letter = fate.letter();
        MessageQueue from = fate.queue();
        String chosen = from == null ? null : from.settings.deadLetterQueue();
        MessageQueue target = systemQueue(letter);
        if (chosen != null) {
            try {
                target = withRoom(directory.operatorsTarget(chosen), letter);
            } catch (Refusal obstacle) {
                logFallback(chosen, target, obstacle);
            }
        }
        put(fate, target);
    }

    private MessageQueue sendersQueue(Letter letter, String name) {
        try {
            MessageQueue queue =
                    Directory.writable(directory.existing(letter.envelope().sender(), Right.SEND, name));
            if (!queue.settings.kind().accepts(true)) {
                throw new Refusal(ErrorCode.MQ_ERROR_TRANSACTION_USAGE, "It is non-transactional.");
            }
            if (queue.settings.signatureRequired() || !queue.settings.privacy().accepts(false)) {
                throw new Refusal(ErrorCode.MQ_ERROR_ACCESS_DENIED, "It requires signed or encrypted messages.");
            }
            return withRoom(queue, letter);
        } catch (Refusal obstacle) {
            logFallback(name, systemQueue(letter), obstacle);
            return systemQueue(letter);
        }
    }

    private static MessageQueue withRoom(MessageQueue queue, Letter letter) {
        if (!queue.hasRoomFor(letter.envelope().size())) {
            throw new Refusal(ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES, "It is full.");
        }
        return queue;
    }

    private MessageQueue systemQueue(Letter letter) {
        return catalogue.system(letter.transactional() ? Msmq.SYSTEM_DEADXACT : Msmq.SYSTEM_DEADLETTER);
    }

    private void put(Fate fate, MessageQueue queue) {
        kept.add(fate.outcome());
        catalogue.noteDeadLetterIn(queue);
        Letter letter = fate.letter();
        backlog.add(queue, letter.with(letter.envelope().withStamp(fate.stamp(fate.outcome(), true))));
    }

    /** Logs each distinct cause once in a while, since a purge may meet it a million times. */
    private void logFallback(String chosen, MessageQueue instead, Refusal obstacle) {
        if (uptime.nowMs() - loggedAtMs > LOG_INTERVAL_MS) {
            logged.clear();
            loggedAtMs = uptime.nowMs();
        }
        String line = "A dead letter for " + Text.quote(chosen) + " went to " + instead.name + " instead. "
                + obstacle.getMessage();
        if (logged.add(line)) {
            System.getLogger(DeadLetters.class.getName()).log(System.Logger.Level.ERROR, line);
        }
    }
}
