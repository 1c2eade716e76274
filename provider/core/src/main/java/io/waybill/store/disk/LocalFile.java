package io.waybill.store.disk;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * A file of the operating system. It uses no {@code FileChannel}, which an interrupt would close for everybody, so an
 * application's thread may write to it. One thread uses it at a time, with buffers on the heap.
 */
final class LocalFile implements DiskFile {
    /** The JDK copies each transfer through native memory of the same size. */
    private static final int LARGEST_TRANSFER = 64 << 10;

    /** Only for syncing: it alone offers {@code fdatasync} and ignores interrupts. */
    private final AsynchronousFileChannel syncing;

    private final RandomAccessFile file;

    LocalFile(Path path) throws IOException {
        syncing = AsynchronousFileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        try {
            file = new RandomAccessFile(path.toFile(), "rw");
        } catch (IOException failure) {
            syncing.close();
            throw failure;
        }
    }

    @Override
    @SuppressWarnings("ByteBufferBackingArray")
    public void read(long position, ByteBuffer into) throws IOException {
        file.seek(position);
        int count = 0;
        while (count >= 0 && into.hasRemaining()) {
            count = file.read(into.array(), into.arrayOffset() + into.position(), nextTransfer(into));
            into.position(into.position() + Math.max(0, count));
        }
    }

    @Override
    @SuppressWarnings("ByteBufferBackingArray")
    public void write(long position, ByteBuffer bytes) throws IOException {
        file.seek(position);
        while (bytes.hasRemaining()) {
            int count = nextTransfer(bytes);
            file.write(bytes.array(), bytes.arrayOffset() + bytes.position(), count);
            bytes.position(bytes.position() + count);
        }
    }

    private static int nextTransfer(ByteBuffer buffer) {
        return Math.min(buffer.remaining(), LARGEST_TRANSFER);
    }

    @Override
    public void sync() throws IOException {
        syncing.force(false);
    }

    @Override
    public long size() throws IOException {
        return file.length();
    }

    @Override
    public void truncate(long size) throws IOException {
        file.setLength(Math.min(size, file.length()));
    }

    @Override
    public void close() throws IOException {
        try (syncing) {
            file.close();
        }
    }
}
