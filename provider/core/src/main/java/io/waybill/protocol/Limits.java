package io.waybill.protocol;

import java.util.UUID;

/**
 * What a queue manager tells each client that connects.
 *
 * @param requestRetentionMs how long after losing a connection it still knows which requests took effect
 * @param incarnation differs after each restart, which loses non-persistent messages and the memory of sending them
 */
public record Limits(long maxMessageSize, int maxTransactionMessages, long requestRetentionMs, UUID incarnation) {}
