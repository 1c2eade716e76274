package io.waybill.store.log;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * What precedes an entry in a segment.
 *
 * @param earlier how many entries of the same group come before this one
 */
record Frame(long sequence, int length, int earlier, int kind, int checksum) {
    static final int BYTES = 24;
    static final int ALIGNMENT = 8;

    /** An entry that more of its group follow. */
    static final int PART = 0;

    /** The last entry of a group. */
    static final int COMMIT = 1;

    /** Not an entry: says that entry {@code sequence} is in the next segment, whose loss can so be noticed. */
    static final int SEAL = 2;

    private static final int KIND_BITS = 2;

    /** Returns the first entry of this frame's group. All before that were durable when this frame was written. */
    long groupStart() {
        return sequence - earlier;
    }

    /** Returns the distance to the next frame. */
    long span() {
        return (BYTES + (long) length + ALIGNMENT - 1) & -ALIGNMENT;
    }

    void write(ByteBuffer out, Segment segment, long position) {
        out.putLong(sequence).putInt(length).putInt(earlier << KIND_BITS | kind).putInt(checksum);
        out.putInt(ownChecksum(segment, position));
    }

    /** Returns the frame that {@code in} starts with, or null if those bytes were not written as one at this place. */
    static @Nullable Frame read(ByteBuffer in, Segment segment, long position) {
        if (in.remaining() < BYTES) {
            return null;
        }
        long sequence = in.getLong();
        int length = in.getInt();
        int place = in.getInt();
        Frame frame = new Frame(sequence, length, place >>> KIND_BITS, place & ((1 << KIND_BITS) - 1), in.getInt());
        return sequence > 0 && length >= 0 && in.getInt() == frame.ownChecksum(segment, position) ? frame : null;
    }

    private int ownChecksum(Segment segment, long position) {
        ByteBuffer covered = ByteBuffer.allocate(36).putLong(segment.salt()).putLong(position);
        covered.putLong(sequence)
                .putInt(length)
                .putInt(earlier << KIND_BITS | kind)
                .putInt(checksum);
        return Segment.checksum(covered.array(), 0, covered.position());
    }
}
