package io.waybill.engine;

import io.waybill.MessageClass;
import io.waybill.message.Body;
import io.waybill.message.Envelope;
import io.waybill.message.Requests;
import io.waybill.message.Transit;
import io.waybill.store.Row;
import org.jspecify.annotations.Nullable;

/**
 * A message apart from any queue.
 *
 * @param durable whether it, and all that it causes, must survive a crash
 */
record Letter(Envelope envelope, boolean transactional, boolean durable) {

    static Letter of(Row row) {
        boolean durable = row.durable() || row.envelope().head().isDurable(row.transactional());
        return new Letter(row.envelope(), row.transactional(), durable);
    }

    Letter with(Envelope other) {
        return new Letter(other, transactional, durable);
    }

    Letter withBody(Body body) {
        return with(envelope.withBody(body));
    }

    /** Returns the requests that still apply. */
    Requests requests() {
        return envelope.isSpent() ? Requests.NONE : envelope.head().requests();
    }

    /** Returns the transit that still applies, or null. */
    @Nullable
    Transit transit() {
        return envelope.isSpent() ? null : envelope.transit();
    }

    /** Returns the transit of a live message from another queue manager, or null. */
    @Nullable
    Transit foreignTransit() {
        return envelope.isForeign() ? transit() : null;
    }

    /** Returns whether its source must learn of its receipt, to journal it, dead-letter it or time it. */
    boolean awaitsReceipt() {
        Requests requests = requests();
        return transactional
                && (requests.journal() > 0
                        || (envelope.head().timeToLiveMs() != 0
                                && requests.asksFor(MessageClass.NACK_RECEIVE_TIMEOUT_AT_SENDER)));
    }

    boolean isAcknowledgment() {
        return envelope.messageClass() != MessageClass.NORMAL && !envelope.isSpent();
    }
}
