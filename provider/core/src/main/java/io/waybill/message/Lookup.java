package io.waybill.message;

import org.jspecify.annotations.Nullable;

/** A header that the store can index, and the value wanted of it. */
public record Lookup(Field field, String value) {
    /** The headers that can be indexed. */
    public enum Field {
        MESSAGE_ID,
        CORRELATION_ID;

        public @Nullable String of(Head head) {
            Headers headers = head.headers();
            return this == MESSAGE_ID
                    ? Headers.messageId(headers.id())
                    : Headers.correlationText(headers.correlationId());
        }
    }
}
