package io.waybill.store;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The durable state at start-up. It is used by the thread that builds the engine, before anything is appended. */
public interface Recovered {
    /** The number of rows in a queue, and the sum of their {@link io.waybill.message.Envelope#size()}. */
    record Totals(long messages, long bytes) {}

    /** A row that a consumer had when the queue manager stopped. */
    record Outstanding(long queueId, long key, Deliveries deliveries) {}

    Map<String, byte[]> records();

    Totals totals(long queueId);

    /** Returns the outstanding rows, by queue and then by key. */
    List<Outstanding> outstanding();

    @Nullable
    Found row(long queueId, long key);
}
