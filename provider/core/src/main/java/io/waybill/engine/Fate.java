package io.waybill.engine;

import io.waybill.MessageClass;
import io.waybill.message.Address;
import io.waybill.message.Headers;
import io.waybill.message.Stamp;
import io.waybill.message.Transit;
import org.jspecify.annotations.Nullable;

/**
 * What became of one copy of a message.
 *
 * @param queue the queue that it was in or on its way to, or null if there is none
 * @param reason a sentence for a person
 * @param inDoubt whether the message may yet arrive, or have been received
 */
record Fate(Letter letter, @Nullable MessageQueue queue, MessageClass outcome, String reason, boolean inDoubt) {

    /** A transactional message's timeout on the way proves nothing in MSMQ, so readers are told the same here. */
    Fate(Letter letter, @Nullable MessageQueue queue, MessageClass outcome, String reason) {
        this(
                letter,
                queue,
                outcome,
                reason,
                outcome == MessageClass.NACK_REACH_QUEUE_TIMEOUT && letter.transactional());
    }

    /** Returns whether a queue manager that refuses a message for this reason must store nothing of it. */
    static boolean isRefusal(MessageClass outcome) {
        return switch (outcome) {
            case NACK_ACCESS_DENIED, NACK_BAD_SIGNATURE, NACK_BAD_ENCRYPTION, NACK_UNSUPPORTED_CRYPTO_PROVIDER -> true;
            default -> false;
        };
    }

    Headers headers() {
        return letter.envelope().head().headers();
    }

    /** Returns where this copy was going: its own queue if the sender named several. */
    Address destination() {
        Address written = headers().destination();
        if (written.isTopic() || !PathName.isList(written.name())) {
            return written;
        }
        Transit transit = letter.envelope().transit();
        return transit != null
                ? Address.queue(Remote.of(transit).formatName())
                : queue != null ? Address.queue(queue.name) : written;
    }

    boolean isTimeout() {
        return outcome == MessageClass.NACK_REACH_QUEUE_TIMEOUT
                || outcome == MessageClass.NACK_RECEIVE_TIMEOUT
                || outcome == MessageClass.NACK_RECEIVE_TIMEOUT_AT_SENDER;
    }

    /** Returns the stamp of the message's acknowledgment, or if {@code spent}, of its dead letter or journal copy. */
    Stamp stamp(MessageClass messageClass, boolean spent) {
        Stamp earlier = letter.envelope().stamp();
        String first = earlier == null ? null : earlier.destinationQueue();
        String subscription = queue == null || queue.subscriber == null ? null : queue.subscriber.name();
        String addressed = headers().destination().name();
        if (spent && first == null && queue != null && wasDivertedTo(queue)) {
            first = queue.name;
            addressed = null;
        } else if (spent && earlier != null && earlier.isOfDivertedMessage()) {
            addressed = null;
        }
        return new Stamp(
                messageClass,
                spent,
                inDoubt,
                messageClass == MessageClass.NORMAL ? null : reason,
                first == null ? destination().name() : first,
                addressed,
                subscription == null && earlier != null ? earlier.subscription() : subscription);
    }

    /** Returns whether an import, a move or a replay put the message in a queue that its sender did not name. */
    private boolean wasDivertedTo(MessageQueue last) {
        Address written = headers().destination();
        return last.role == MessageQueue.Role.APPLICATION
                && (written.isTopic() || !PathName.mayStandFor(written.name(), last.name));
    }
}
