package io.waybill.store.h2;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;

/** The replicated log of a stopped node, which a {@link Survey} reads in place of a commit log. */
public interface NodeLog {
    /**
     * Passes on the effects of the entries that follow {@code after}, and a sentence for each finding. The caller holds
     * the directory's lock.
     */
    void read(long after, Consumer<ByteBuffer> effects, Consumer<String> damage, Consumer<String> notes)
            throws IOException;
}
