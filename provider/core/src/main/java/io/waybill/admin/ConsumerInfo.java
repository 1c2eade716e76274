package io.waybill.admin;

import org.jspecify.annotations.Nullable;

/**
 * One consumer of a queue.
 *
 * @param id its number, which no other has until the queue manager restarts
 * @param address where it connected from, or null if it is embedded
 * @param held how many messages it has prefetched or not yet settled
 * @param closed whether it has closed, and left messages that its session has yet to settle
 */
public record ConsumerInfo(
        long id,
        @Nullable String user,
        @Nullable String clientId,
        @Nullable String address,
        @Nullable String selector,
        int held,
        boolean closed) {}
