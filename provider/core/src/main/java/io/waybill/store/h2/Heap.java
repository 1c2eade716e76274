package io.waybill.store.h2;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.store.log.MemoryLog;
import org.jspecify.annotations.Nullable;

/** The medium of a store that ends with its process. */
final class Heap implements Medium {
    private final long limitBytes = Runtime.getRuntime().maxMemory() / 2;

    @Override
    public Opened open(Budget budget) {
        H2File file = new H2File(null, 0);
        return new Opened(file, new Contents(file, budget), new MemoryLog());
    }

    @Override
    public @Nullable String full(Contents contents) {
        if (contents.tables.heapBytes() >= limitBytes) {
            // The removals that would make room may still be pending.
            contents.flushRows();
        }
        return contents.tables.heapBytes() < limitBytes
                ? null
                : "The messages in memory have reached half of the heap (" + (limitBytes >> 20)
                        + " MiB). Receive some, raise -Xmx, or use a waybill:file: URL.";
    }

    @Override
    public Room room(Contents contents) {
        long used = contents.tables.heapBytes();
        return new Room(used, Math.max(0, limitBytes - used), 0);
    }

    @Override
    public Refusal explain(Throwable failure) {
        return new Refusal(ErrorCode.STORE_FAILED, "The store in memory has stopped: " + failure, failure);
    }

    @Override
    public void close() {}
}
