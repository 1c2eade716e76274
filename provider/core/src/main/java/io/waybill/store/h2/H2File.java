package io.waybill.store.h2;

import io.waybill.codec.Decoder;
import io.waybill.error.Text;
import io.waybill.store.disk.DiskFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.jspecify.annotations.Nullable;

/** The MVStore, in a file or on the heap. An empty one is opened at its first write, since loading H2 takes time. */
final class H2File implements Closeable {
    static final String NAME = "waybill.mv.db";
    static final int VERSIONS_KEPT = 2;

    private static final Pattern LAYOUT_KEY = Pattern.compile("meta\\.id|(root|chunk)\\.[0-9a-f]+");

    private final @Nullable DiskFile file;
    private final long cacheBytes;
    private @Nullable MVStore store;
    private @Nullable HeaderLedFile chunks;
    private int pins;
    private LongSupplier spareBytes = () -> Long.MAX_VALUE;

    /** Takes over {@code file}, which is null for a store on the heap. */
    H2File(@Nullable DiskFile file, long cacheBytes) {
        this.file = file;
        this.cacheBytes = cacheBytes;
    }

    /** Opens the file if it holds more than H2's header, which a crash may have left half written. */
    void openIfUsed() throws IOException {
        if (file != null && file.size() > HeaderLedFile.HEADER_BYTES) {
            store = open(file);
            checkLayout(store);
        }
    }

    /** H2 has no checksum on its list of chunks and roots. With one bad key there, it misfiles the good ones. */
    private static void checkLayout(MVStore opened) {
        for (String key : opened.getLayoutMap().keySet()) {
            if (!LAYOUT_KEY.matcher(key).matches()) {
                throw Decoder.malformed("its list of chunks and tables has the key " + Text.quote(key));
            }
        }
    }

    private MVStore open(DiskFile used) {
        chunks = new HeaderLedFile(cacheBytes);
        return OrderedPath.openStore(used, chunks);
    }

    /** Returns the position of the last read, which is where H2 was if it has just failed. */
    long lastRead() {
        return chunks == null ? 0 : chunks.lastRead();
    }

    /** Returns where the commit that the header names should be, if H2 has opened an earlier one instead, or else 0. */
    long lostCommit() {
        return chunks == null ? 0 : chunks.lostCommit();
    }

    boolean hasMap(String name) {
        return store != null && store.hasMap(name);
    }

    MVMap<byte[], byte[]> map(String name) {
        if (store == null) {
            store = create();
        }
        return Table.openMap(store, name, false);
    }

    private MVStore create() {
        if (file == null) {
            MVStore onHeap = new MVStore.Builder().open();
            onHeap.setVersionsToKeep(0);
            return onHeap;
        }
        try {
            file.truncate(0);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return open(file);
    }

    long unsavedBytes() {
        return store == null ? 0 : store.getUnsavedMemory();
    }

    /** Keeps every page that is live now from being overwritten, until the result is run. */
    Runnable pin() {
        MVStore pinned = store;
        if (pinned == null) {
            return () -> {};
        }
        MVStore.TxCounter version = pinned.registerVersionUsage();
        pins++;
        return () -> {
            pins--;
            pinned.deregisterVersionUsage(version);
        };
    }

    long size() {
        return store == null || file == null ? 0 : store.getFileStore().size();
    }

    /** Writes and syncs all changes. */
    void commit() {
        MVStore open = Objects.requireNonNull(store);
        if (chunks != null) {
            chunks.expectChunk(open.getUnsavedMemory());
        }
        open.commit();
    }

    /** Returns whether compaction would give back enough to be worth the work. */
    boolean isWasteful(boolean idle) {
        return store != null && file != null && pins == 0 && Compaction.isWasteful(store, idle);
    }

    /** Names what says by how much compaction may make the file grow before it shrinks. */
    void growWithin(LongSupplier spare) {
        spareBytes = spare;
    }

    /** Returns how many calls of {@link #compact} should be enough. */
    long compactionSteps(long stepBytes) {
        return Compaction.steps(Objects.requireNonNull(store), stepBytes);
    }

    /** Does one step of compaction. It commits, so it must follow a commit directly. */
    void compact(long stepBytes, boolean idle) {
        Compaction.step(Objects.requireNonNull(store), stepBytes, idle, spareBytes);
    }

    /**
     * Releases the file and writes nothing. H2's own clean close is never used: after it, a crash in the next commit can
     * reopen the file several commits back.
     */
    @Override
    public void close() throws IOException {
        if (store != null) {
            store.closeImmediately();
        }
        if (file != null) {
            file.close();
        }
    }
}
