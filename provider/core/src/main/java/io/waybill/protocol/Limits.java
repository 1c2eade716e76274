package io.waybill.protocol;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import java.util.UUID;

/**
 * What a queue manager tells each client that connects.
 *
 * @param requestRetentionMs how long after losing a connection it still knows which requests took effect
 * @param identity lasts as long as its data; another queue manager knows nothing of the requests that this one took
 * @param incarnation differs after each restart, which loses non-persistent messages and the memory of sending them
 */
public record Limits(
        long maxMessageSize, int maxTransactionMessages, long requestRetentionMs, UUID identity, UUID incarnation) {
    /** Refuses a message that is too large. Both ends check, so that the sender hears at once. */
    public static void checkSize(long size, long maxMessageSize) {
        if (size > maxMessageSize) {
            throw new Refusal(
                    ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES,
                    "The message is larger than the " + maxMessageSize
                            + " bytes that the setting 'maxMessageSize' allows.");
        }
    }
}
