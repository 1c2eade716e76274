package io.waybill.store.log;

import io.waybill.store.disk.DiskFile;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;

/** An open segment, and the place of its next frame. */
final class SegmentWriter implements Closeable {
    private static final int REWRITE_BYTES = 256 << 10;

    final Segment segment;
    private final DiskFile file;
    private long position;

    SegmentWriter(Segment segment, DiskFile file, long position) {
        this.segment = segment;
        this.file = file;
        this.position = position;
    }

    /** Returns the allocated bytes that are left, which is negative once the file has had to grow. */
    long room() {
        return segment.size() - position;
    }

    /** Writes a frame and its entry, through {@code staging}. */
    void write(Frame frame, byte[] bytes, ByteBuffer staging) throws IOException {
        frame.write(staging.clear(), segment, position);
        long at = position;
        int done = 0;
        do {
            int count = Math.min(frame.length() - done, staging.remaining());
            int staged = staging.put(bytes, done, count).position();
            file.write(at, staging.flip());
            staging.clear();
            at += staged;
            done += count;
        } while (done < frame.length());
        position += frame.span();
    }

    /** Writes the frames from {@code from} on again, as they are. */
    void rewriteFrom(long from) throws IOException {
        ByteBuffer part = ByteBuffer.allocate((int) Math.min(position - from, REWRITE_BYTES));
        for (long at = from; at < position; at += part.capacity()) {
            file.read(at, part.clear().limit((int) Math.min(position - at, part.capacity())));
            file.write(at, part.flip());
        }
    }

    /** Points on to the next segment, which must be durable. The seal is synced too, or that segment could go missing unnoticed. */
    void seal(long nextSequence) throws IOException {
        write(new Frame(nextSequence, 0, 0, Frame.SEAL, 0), new byte[0], ByteBuffer.allocate(Frame.BYTES));
        sync();
    }

    void sync() throws IOException {
        file.sync();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
