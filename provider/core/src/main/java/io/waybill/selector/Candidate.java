package io.waybill.selector;

import io.waybill.message.Envelope;
import io.waybill.message.Headers;
import org.jspecify.annotations.Nullable;

/** A message during one evaluation. Text that is costly to make is made once, however often the selector names it. */
final class Candidate {
    final Envelope envelope;
    final int deliveryCount;

    private @Nullable String messageId;
    private @Nullable String correlationId;

    Candidate(Envelope envelope, int deliveryCount) {
        this.envelope = envelope;
        this.deliveryCount = deliveryCount;
    }

    Headers headers() {
        return envelope.head().headers();
    }

    String messageId() {
        if (messageId == null) {
            messageId = Headers.messageId(headers().id());
        }
        return messageId;
    }

    @Nullable
    String correlationId() {
        if (correlationId == null) {
            correlationId = Headers.correlationText(headers().correlationId());
        }
        return correlationId;
    }
}
