package io.waybill.store.h2;

import io.waybill.error.Refusal;
import io.waybill.store.disk.Disk;
import io.waybill.store.log.CommitLog;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Where a store keeps its contents. Only the keeper's thread calls it. */
interface Medium extends Closeable {
    /** What {@link #open} found or made. The contents are checkpointed at the end of the log. */
    record Opened(H2File file, Contents contents, CommitLog log) {}

    Opened open(Budget budget) throws IOException;

    /** Returns why there is no room for new messages, or null. */
    @Nullable
    String full(Contents contents);

    /** What is used, what is free, and how much of that must stay so. */
    record Room(long usedBytes, long freeBytes, long reserveBytes) {
        static Room of(Disk disk, long reserveBytes) {
            return new Room(disk.usedBytes(), disk.usableBytes(), reserveBytes);
        }
    }

    Room room(Contents contents);

    /** Keeps enough room from other programs to save and drain the contents. */
    default void holdRoom(Contents contents, boolean idle) {}

    /** Says what went wrong in the user's terms. */
    Refusal explain(Throwable failure);

    /** Releases whatever was opened, and writes nothing. */
    @Override
    void close() throws IOException;
}
