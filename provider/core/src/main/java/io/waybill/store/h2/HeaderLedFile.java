package io.waybill.store.h2;

import java.nio.ByteBuffer;
import java.util.Map;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.SFChunk;
import org.h2.mvstore.SingleFileStore;
import org.h2.mvstore.WriteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * An H2 file that opens at the commit its header names, and nowhere else.
 *
 * <p>Left alone, H2 writes the header only now and then, and after a crash searches from the end of the file. There it
 * can take an old commit for the newest, or prefer the half-erased former copy of a chunk that compaction has moved.
 */
class HeaderLedFile extends SingleFileStore {
    static final int HEADER_BYTES = 2 * OrderedChannel.BLOCK_BYTES;

    /** H2 reuses its own buffers up to about this size. */
    private static final int SMALL_CHUNK_BYTES = 1 << 20;

    private @Nullable WriteBuffer largeChunks;
    private int smallInARow;
    private boolean hidingChunks;
    private long lastRead;
    private long lostCommit;

    HeaderLedFile(long cacheBytes) {
        super(Map.of("cacheSize", (int) Math.max(1, Math.min(cacheBytes >> 20, 1024)), "cacheConcurrency", 1));
    }

    long lastRead() {
        return lastRead;
    }

    long lostCommit() {
        return lostCommit;
    }

    @Override
    public ByteBuffer readFully(@Nullable SFChunk chunk, long position, int length) {
        lastRead = position;
        return super.readFully(chunk, position, length);
    }

    /** Says how large the next chunk may be. H2 would grow a new buffer for each large one, in many steps. */
    void expectChunk(int bytes) {
        smallInARow = bytes <= SMALL_CHUNK_BYTES ? smallInARow + 1 : 0;
        if (smallInARow > H2File.VERSIONS_KEPT) {
            largeChunks = null;
        } else if (smallInARow == 0 && (largeChunks == null || largeChunks.capacity() < bytes)) {
            largeChunks = new WriteBuffer(bytes + bytes / 8);
        }
    }

    @Override
    public WriteBuffer getWriteBuffer() {
        return largeChunks == null ? super.getWriteBuffer() : largeChunks.clear();
    }

    @Override
    public void releaseWriteBuffer(WriteBuffer used) {
        if (largeChunks == null) {
            super.releaseWriteBuffer(used);
        }
    }

    /** Makes H2 write the header after the chunk that it is writing. It does so to take this mark out. */
    void demandHeader() {
        storeHeader.put("clean", 1);
    }

    @Override
    protected void readStoreHeader(boolean recoveryMode) {
        readNamedCommit(recoveryMode);
        if (lastChunkVersion() == 0 && storeHeader.containsKey("chunk")) {
            // The newest chunk is damaged. An earlier commit will do if the log reaches back to it.
            lostCommit = DataUtils.readHexLong(storeHeader, "block", 2) * OrderedChannel.BLOCK_BYTES;
            super.readStoreHeader(recoveryMode);
        }
    }

    /** Opens the commit that the header names, if every chunk that it needs is whole. */
    final void readNamedCommit(boolean recoveryMode) {
        // H2 searches only below the file's size, but follows references beyond it.
        hidingChunks = true;
        try {
            super.readStoreHeader(recoveryMode);
        } finally {
            hidingChunks = false;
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
