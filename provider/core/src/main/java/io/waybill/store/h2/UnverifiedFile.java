package io.waybill.store.h2;

import io.waybill.codec.Decoder;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.SFChunk;

/** An H2 file that opens at a chosen commit, where H2 would give up every commit that needs a damaged chunk. */
final class UnverifiedFile extends HeaderLedFile {
    private static final int LARGEST_PAGE = 64 << 20;

    private final int commitsBack;

    /** Will open the commit that the header names, or else so many before it as can be found. */
    UnverifiedFile(long cacheBytes, int commitsBack) {
        super(cacheBytes);
        this.commitsBack = commitsBack;
    }

    /** A crash in the first checkpoint leaves a header that names none. */
    boolean namesCommit() {
        return storeHeader.isEmpty() || storeHeader.containsKey("chunk");
    }

    /** Returns where in the file a page lies, or else where the last read was. */
    long positionOf(long pageAddress) {
        SFChunk chunk = getChunks().get(DataUtils.getPageChunkId(pageAddress));
        return chunk == null
                ? lastRead()
                : chunk.block * OrderedChannel.BLOCK_BYTES + DataUtils.getPageOffset(pageAddress);
    }

    /** Returns the chunks that the commit lists, newest first, as far as that list can be read. */
    List<SFChunk> listedChunks() {
        List<SFChunk> listed = new ArrayList<>();
        try {
            getChunksFromLayoutMap().forEach(listed::add);
        } catch (RuntimeException | AssertionError unreadable) {
            Failures.rethrowUnlessDamage(unreadable);
        }
        // The commit's own chunk is not in its list.
        getChunks().values().stream()
                .filter(chunk -> chunk.version == lastChunkVersion())
                .forEach(listed::add);
        return listed.stream()
                .distinct()
                .sorted(Comparator.comparingLong(chunk -> -chunk.version))
                .toList();
    }

    /** Reads a part of the file, whose place and length may themselves be damaged. */
    ByteBuffer readWithin(long position, long length) {
        if (position < 0 || length < 0 || length > Math.min(LARGEST_PAGE, size() - position)) {
            throw Decoder.malformed("a page lies outside the file");
        }
        return length == 0 ? ByteBuffer.allocate(0) : readFully((SFChunk) null, position, (int) length);
    }

    @Override
    protected void readStoreHeader(boolean recoveryMode) {
        try {
            readNamedCommit(recoveryMode);
            if (commitsBack == 0 && hasPersistentData()) {
                return;
            }
        } catch (RuntimeException | AssertionError unreadable) {
            Failures.rethrowUnlessDamage(unreadable);
        }
        // A chunk that the header does not name yet was never a commit, and may be torn.
        long newest = DataUtils.readHexLong(storeHeader, "version", storeHeader.isEmpty() ? Long.MAX_VALUE : 0);
        List<SFChunk> commits = chunksUpTo(newest);
        if (commitsBack >= commits.size()) {
            throw Decoder.malformed("no commit can be found");
        }
        setLastChunk(commits.get(commitsBack));
    }

    private List<SFChunk> chunksUpTo(long version) {
        List<SFChunk> found = new ArrayList<>();
        for (long block = HEADER_BYTES / OrderedChannel.BLOCK_BYTES;
                block < size() / OrderedChannel.BLOCK_BYTES;
                block++) {
            SFChunk chunk = readChunkHeaderOptionally(block);
            if (chunk != null && chunk.version <= version) {
                found.add(chunk);
                // What looks like a chunk inside a whole one is a message's body.
                block += readChunkHeaderAndFooter(block, chunk.id) == null ? 0 : chunk.len - 1;
            }
        }
        found.sort(Comparator.comparingLong(chunk -> -chunk.version));
        return found;
    }

    @Override
    protected void writeFully(SFChunk chunk, long position, ByteBuffer bytes) {
        throw Decoder.malformed("H2 wants to mend the file");
    }
}
