package io.waybill.store.log;

import io.waybill.error.Refusal;
import io.waybill.store.disk.Disk;
import io.waybill.store.disk.DiskFile;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds the frames of one segment. */
final class SegmentReader implements Closeable {
    private static final int WINDOW_BYTES = 1 << 18;

    private static final byte[] ZEROS = new byte[4096];

    /** No log gets this far, so most other bytes are passed over without a checksum. */
    private static final long HIGHEST_SEQUENCE = 1L << 48;

    final Segment segment;
    private final DiskFile file;
    private final long size;
    private ByteBuffer window = ByteBuffer.allocate(0);
    private long windowStart;

    private SegmentReader(Segment segment, DiskFile file) throws IOException {
        this.segment = segment;
        this.file = file;
        this.size = file.size();
    }

    static SegmentReader open(Disk disk, long number) throws IOException {
        return open(disk, number, damage -> {
            throw damage;
        });
    }

    /** Opens a segment even if {@code onDamage} hears of a bad header or size, and returns. */
    static SegmentReader open(Disk disk, long number, Consumer<Refusal> onDamage) throws IOException {
        DiskFile file = disk.open(Segment.name(number));
        try {
            return new SegmentReader(Segment.read(disk, number, file, onDamage), file);
        } catch (IOException | RuntimeException failure) {
            file.close();
            throw failure;
        }
    }

    @Nullable
    Frame frame(long position) throws IOException {
        return Frame.read(view(position, Frame.BYTES), segment, position);
    }

    /** Returns the entry of the frame at {@code position}, valid until the next call, or null if it is not whole. */
    @Nullable
    ByteBuffer entry(long position, Frame frame) throws IOException {
        ByteBuffer bytes = view(position + Frame.BYTES, frame.length());
        boolean whole = bytes.remaining() == frame.length()
                && Segment.checksum(bytes.array(), bytes.arrayOffset() + bytes.position(), frame.length())
                        == frame.checksum();
        return whole ? bytes : null;
    }

    /** Returns whether the bytes at {@code position} have the number of entry {@code sequence}, or all else of its frame. */
    boolean resemblesFrame(long position, long sequence) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(Frame.BYTES)
                .put(view(position, Frame.BYTES))
                .clear();
        return bytes.getLong(0) == sequence || Frame.read(bytes.putLong(0, sequence), segment, position) != null;
    }

    /** Returns the position of the first frame from {@code position} on that passes {@code wanted}, or -1. */
    long seek(long position, Predicate<Frame> wanted) throws IOException {
        long at = position;
        while (at + Frame.BYTES <= size) {
            ByteBuffer bytes = view(at, WINDOW_BYTES);
            for (int i = bytes.position(); i + Frame.BYTES <= bytes.limit(); i += Frame.ALIGNMENT) {
                // Most of a segment is still as it was filled.
                int skipped = zerosFrom(bytes, i) & -Frame.ALIGNMENT;
                i += skipped;
                at += skipped;
                long sequence = bytes.getLong(i);
                if (sequence > 0 && sequence < HIGHEST_SEQUENCE) {
                    Frame frame = Frame.read(bytes.slice(i, Frame.BYTES), segment, at);
                    if (frame != null && wanted.test(frame)) {
                        return at;
                    }
                }
                at += Frame.ALIGNMENT;
            }
        }
        return -1;
    }

    /** Counts the zeros from {@code index} on, but leaves room for a frame. */
    @SuppressWarnings("ByteBufferBackingArray")
    private static int zerosFrom(ByteBuffer bytes, int index) {
        int most = Math.min(ZEROS.length, bytes.limit() - Frame.BYTES - index);
        int found = Arrays.mismatch(bytes.array(), index, index + most, ZEROS, 0, most);
        return found < 0 ? most : found;
    }

    /** Returns whether a frame from {@code position} on was written after entry {@code sequence} had been synced. */
    boolean provesDurable(long sequence, long position) throws IOException {
        return seek(position, frame -> frame.groupStart() > sequence) >= 0;
    }

    /** Returns {@code length} bytes from {@code position}, or as many as the file holds. */
    private ByteBuffer view(long position, int length) throws IOException {
        long left = Math.max(0, size - position);
        int wanted = (int) Math.min(length, left);
        if (position < windowStart || position + wanted > windowStart + window.limit()) {
            int filled = (int) Math.min(Math.max(wanted, WINDOW_BYTES), left);
            window = window.capacity() < filled ? ByteBuffer.allocate(filled) : window;
            file.read(position, window.clear().limit(filled));
            if (window.hasRemaining()) {
                throw new EOFException(segment.name() + " shrank while it was read");
            }
            windowStart = position;
        }
        int start = (int) (position - windowStart);
        return window.duplicate().position(start).limit(start + wanted);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
