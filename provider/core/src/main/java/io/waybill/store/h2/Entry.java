package io.waybill.store.h2;

import java.util.ArrayList;
import java.util.List;

/** What one entry of the log holds, with the reads and the effects that are not durable in their places between. */
final class Entry {
    /** Each is an {@link Effect} or a {@link Read}. */
    final List<Object> steps = new ArrayList<>();

    long weight;
    boolean hasRead;

    /** The last entry in the log once this one was written; one with nothing durable adds none. */
    long sequence;

    int loggedBytes;
    boolean endsBatch;
}
