package io.waybill.engine;

import io.waybill.MessageClass;
import io.waybill.message.Body;
import io.waybill.message.Envelope;
import io.waybill.message.Requests;
import io.waybill.store.Row;

/**
 * A message apart from any queue.
 *
 * @param durable whether it, and all that it causes, must survive a crash
 */
record Letter(Envelope envelope, boolean transactional, boolean durable) {
    static Letter of(Envelope envelope, boolean transactional) {
        return new Letter(envelope, transactional, envelope.head().isDurable(transactional));
    }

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

    boolean isAcknowledgment() {
        return envelope.messageClass() != MessageClass.NORMAL && !envelope.isSpent();
    }
}
