package io.waybill.store.h2;

import java.util.Map;
import org.h2.mvstore.SingleFileStore;

/**
 * An H2 file that opens at the commit its header names, and nowhere else.
 *
 * <p>Left alone, H2 writes the header only now and then, and after a crash searches from the end of the file. There it
 * can take an old commit for the newest, or prefer the half-erased former copy of a chunk that compaction has moved.
 */
final class HeaderLedFile extends SingleFileStore {
    static final int HEADER_BYTES = 2 * OrderedChannel.BLOCK_BYTES;

    private boolean hidingChunks;

    HeaderLedFile(int cacheMegabytes) {
        super(Map.of("cacheSize", cacheMegabytes, "cacheConcurrency", 1));
    }

    /** Makes H2 write the header after the chunk that it is writing. It does so to take this mark out. */
    void demandHeader() {
        storeHeader.put("clean", 1);
    }

    @Override
    protected void readStoreHeader(boolean recoveryMode) {
        // H2 searches only below the file's size, but follows references beyond it.
        hidingChunks = true;
        try {
            super.readStoreHeader(recoveryMode);
        } finally {
            hidingChunks = false;
        }
        if (lastChunkVersion() == 0 && storeHeader.containsKey("chunk")) {
            // The newest chunk is damaged. An earlier commit will do if the log reaches back to it.
            super.readStoreHeader(recoveryMode);
        }
    }

    /** Gives every chunk the time 0, so that the same commits make the same file whatever the clock says. */
    @Override
    public long getCreationTime() {
        return Long.MAX_VALUE;
    }

    @Override
    public long size() {
        return hidingChunks ? HEADER_BYTES : super.size();
    }
}
