package io.waybill.store.disk;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** A file of the operating system. */
final class LocalFile implements DiskFile {
    /** The JDK copies a heap buffer through a direct one of the same size, and keeps that for the thread's life. */
    private static final int LARGEST_TRANSFER = 1 << 20;

    private final FileChannel channel;

    LocalFile(Path path) throws IOException {
        channel = FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
    }

    @Override
    public void read(long position, ByteBuffer into) throws IOException {
        int end = into.limit();
        long origin = position - into.position();
        int count = 0;
        while (count >= 0 && into.position() < end) {
            count = channel.read(nextTransfer(into, end), origin + into.position());
        }
        into.limit(end);
    }

    @Override
    public void write(long position, ByteBuffer bytes) throws IOException {
        int end = bytes.limit();
        long origin = position - bytes.position();
        while (bytes.position() < end) {
            channel.write(nextTransfer(bytes, end), origin + bytes.position());
        }
    }

    private static ByteBuffer nextTransfer(ByteBuffer buffer, int end) {
        return buffer.limit(buffer.position() + Math.min(end - buffer.position(), LARGEST_TRANSFER));
    }

    @Override
    public void sync() throws IOException {
        channel.force(false);
    }

    @Override
    public long size() throws IOException {
        return channel.size();
    }

    @Override
    public void truncate(long size) throws IOException {
        channel.truncate(size);
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
