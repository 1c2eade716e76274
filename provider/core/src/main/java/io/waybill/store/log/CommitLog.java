package io.waybill.store.log;

import java.io.Closeable;
import java.io.IOException;

/** Makes entries durable, in order. Entries are numbered from 1, without gaps. */
public interface CommitLog extends Closeable {
    /** Returns the number of the last entry appended, or 0. */
    long lastSequence();

    /**
     * Adds an entry to the open group. The entries of a group survive a crash together or not at all.
     *
     * @param commit whether this entry ends the group; if so, the group is durable when the call returns
     */
    void append(byte[] bytes, int length, boolean commit) throws IOException;

    /**
     * Says that entries before {@code sequence} will not be replayed again. Any thread may call it.
     *
     * @param idle whether to give back the space that is otherwise kept for reuse
     */
    void release(long sequence, boolean idle) throws IOException;

    /** Commits a last, empty entry, placed so that releasing all before it leaves next to nothing. */
    void finish() throws IOException;
}
