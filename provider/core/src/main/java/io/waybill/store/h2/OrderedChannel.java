package io.waybill.store.h2;

import io.waybill.store.disk.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileLock;
import org.h2.store.fs.FileBaseDefault;
import org.jspecify.annotations.Nullable;

/**
 * H2's view of its file. H2 takes a chunk to be whole if its first and last blocks are, so each chunk is synced before
 * its last block is written, and that block before anything else. After one failure nothing is tried again.
 */
final class OrderedChannel extends FileBaseDefault {
    static final int BLOCK_BYTES = 4096;

    private final DiskFile file;
    private final Runnable afterChunk;
    private @Nullable IOException failure;

    OrderedChannel(DiskFile file, Runnable afterChunk) {
        this.file = file;
        this.afterChunk = afterChunk;
    }

    @Override
    public synchronized int read(ByteBuffer into, long position) throws IOException {
        int start = into.position();
        file.read(position, into);
        return into.position() == start && into.hasRemaining() ? -1 : into.position() - start;
    }

    @Override
    public synchronized int write(ByteBuffer bytes, long position) throws IOException {
        checkSound();
        int length = bytes.remaining();
        int end = bytes.limit();
        int body = Math.max(0, length - BLOCK_BYTES);
        try {
            if (body > 0) {
                file.write(position, bytes.limit(end - BLOCK_BYTES));
                file.sync();
            }
            file.write(position + body, bytes.limit(end));
            file.sync();
            if (position > 0) {
                afterChunk.run();
            }
            return length;
        } catch (IOException first) {
            failure = first;
            throw first;
        }
    }

    @Override
    protected void implTruncate(long size) throws IOException {
        checkSound();
        try {
            file.truncate(size);
            file.sync();
        } catch (IOException first) {
            failure = first;
            throw first;
        }
    }

    /** Has nothing left to sync. */
    @Override
    public void force(boolean metaData) throws IOException {
        checkSound();
    }

    private void checkSound() throws IOException {
        if (failure != null) {
            throw new IOException(failure.getMessage(), failure);
        }
    }

    @Override
    public long size() throws IOException {
        return file.size();
    }

    /** Grants H2 its lock, which the one on the directory covers. */
    @Override
    public FileLock tryLock(long position, long size, boolean shared) {
        return new FileLock(this, position, size, shared) {
            @Override
            public boolean isValid() {
                return true;
            }

            @Override
            public void release() {}
        };
    }
}
