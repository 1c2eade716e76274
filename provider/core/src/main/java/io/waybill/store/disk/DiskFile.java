package io.waybill.store.disk;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;

/** An open file. Any part of what was written may be lost in a power cut until {@link #sync} has returned. */
public interface DiskFile extends Closeable {
    /** Fills {@code into}, or as much of it as the file holds. */
    void read(long position, ByteBuffer into) throws IOException;

    /** Writes all of {@code bytes}. */
    void write(long position, ByteBuffer bytes) throws IOException;

    /** Makes the content and the size durable. After a failure, nothing is known of what had not been synced. */
    void sync() throws IOException;

    long size() throws IOException;

    void truncate(long size) throws IOException;
}
