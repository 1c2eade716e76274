package io.waybill.network.server;

import io.waybill.protocol.Endpoint;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * What the sockets of one listener share.
 *
 * @param unanswered how many requests, of all connections, await their answers
 */
record Premises(
        Endpoint.Source source,
        Door door,
        MemoryPool pool,
        AtomicInteger unanswered,
        Lending lending,
        long loginTimeoutMs,
        int silenceMs) {}
