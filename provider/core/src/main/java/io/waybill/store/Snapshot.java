package io.waybill.store;

import java.util.Optional;
import java.util.function.Consumer;

/**
 * The durable state of a running store at one place in its stream, as the bytes of a backup. The store goes on
 * meanwhile, but reuses no space until the snapshot has been read to its end or closed. Calls join the store's stream.
 */
public interface Snapshot {
    /**
     * Reads the next part, of at most a megabyte, which is empty at the end. It gives nothing if the snapshot was closed,
     * or if the store had to drop it to save a disk that was filling.
     */
    void read(Consumer<Optional<byte[]>> done);

    void close();
}
