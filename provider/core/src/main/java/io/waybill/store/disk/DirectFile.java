package io.waybill.store.disk;

import com.sun.nio.file.ExtendedOpenOption;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * A file that is written from front to back, past the operating system's cache. That makes a synced write cheaper by a
 * quarter or more. A write fills the rest of its last block with zeros.
 */
final class DirectFile implements DiskFile {
    private static final int BLOCK_BYTES = 4096;
    private static final int BUFFER_BYTES = 384 << 10;
    private static final byte[] ZEROS = new byte[BLOCK_BYTES];

    private final AsynchronousFileChannel direct;
    private final DiskFile cached;
    private final Queue<ByteBuffer> spareBuffers;

    /** Between writes, it begins with the block that {@code end} lies in. */
    private final ByteBuffer buffer;

    private long end;
    private boolean closed;

    /** Adds direct writing to a file that is open, or throws if its file system has none in blocks of this size. */
    DirectFile(Path path, DiskFile cached, Queue<ByteBuffer> spareBuffers) throws IOException {
        // Unlike a FileChannel, this is not closed by an interrupt.
        direct = AsynchronousFileChannel.open(
                path,
                Set.of(StandardOpenOption.READ, StandardOpenOption.WRITE, ExtendedOpenOption.DIRECT),
                new CallingThread());
        this.cached = cached;
        this.spareBuffers = spareBuffers;
        ByteBuffer spare = spareBuffers.poll();
        try {
            buffer = spare != null
                    ? spare
                    : ByteBuffer.allocateDirect(BUFFER_BYTES + BLOCK_BYTES).alignedSlice(BLOCK_BYTES);
            outcome(direct.read(buffer.clear().limit(BLOCK_BYTES), BLOCK_BYTES));
        } catch (IOException | RuntimeException | Error failure) {
            direct.close();
            throw failure;
        }
    }

    @Override
    public void write(long position, ByteBuffer bytes) throws IOException {
        int kept = (int) (position % BLOCK_BYTES);
        long start = position - kept;
        if (kept > 0 && (end <= start || end > position)) {
            ByteBuffer before = ByteBuffer.allocate(kept);
            cached.read(start, before);
            buffer.clear().put(before.clear());
        }
        end = -1;
        while (bytes.hasRemaining()) {
            int count = Math.min(bytes.remaining(), BUFFER_BYTES - kept);
            int filled = kept + count;
            buffer.clear().put(kept, bytes, bytes.position(), count);
            bytes.position(bytes.position() + count);
            writeBlocks(start, filled);
            kept = filled % BLOCK_BYTES;
            start += filled - kept;
            if (kept > 0 && filled > kept) {
                buffer.put(0, buffer, filled - kept, BLOCK_BYTES);
            }
        }
        end = start + kept;
    }

    private void writeBlocks(long start, int filled) throws IOException {
        int padding = -filled & (BLOCK_BYTES - 1);
        buffer.put(filled, ZEROS, 0, padding).limit(filled + padding);
        while (buffer.hasRemaining()) {
            outcome(direct.write(buffer, start + buffer.position()));
        }
    }

    private static void outcome(Future<Integer> finished) throws IOException {
        try {
            finished.get();
        } catch (ExecutionException failure) {
            throw failure.getCause() instanceof IOException cause ? cause : new IOException(failure.getCause());
        } catch (InterruptedException impossible) {
            throw new IllegalStateException("A transfer had not finished on its own thread", impossible);
        }
    }

    @Override
    public void read(long position, ByteBuffer into) throws IOException {
        cached.read(position, into);
    }

    @Override
    public void sync() throws IOException {
        direct.force(false);
    }

    @Override
    public long size() throws IOException {
        return cached.size();
    }

    @Override
    public void truncate(long size) throws IOException {
        end = -1;
        cached.truncate(size);
    }

    @Override
    public void close() throws IOException {
        if (!closed) {
            closed = true;
            try (cached) {
                direct.close();
            }
            spareBuffers.add(buffer);
        }
    }

    private static final class CallingThread extends AbstractExecutorService {
        @Override
        public void execute(Runnable transfer) {
            transfer.run();
        }

        @Override
        public void shutdown() {}

        @Override
        public List<Runnable> shutdownNow() {
            return List.of();
        }

        @Override
        public boolean isShutdown() {
            return false;
        }

        @Override
        public boolean isTerminated() {
            return false;
        }

        @Override
        public boolean awaitTermination(long timeout, TimeUnit unit) {
            return false;
        }
    }
}
