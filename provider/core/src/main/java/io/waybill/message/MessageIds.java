package io.waybill.message;

import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;

/** Makes message ids: a random half for each instance, and a count. Safe for several threads. */
public final class MessageIds {
    private final long random;
    private final AtomicLong count;

    public MessageIds(UUID seed) {
        random = seed.getMostSignificantBits();
        count = new AtomicLong(seed.getLeastSignificantBits());
    }

    public UUID next() {
        return new UUID(random, count.incrementAndGet());
    }
}
