package io.waybill.store.h2;

import io.waybill.store.disk.DiskFile;
import java.nio.channels.FileChannel;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.h2.mvstore.MVStore;
import org.h2.store.fs.FilePath;
import org.h2.store.fs.FilePathWrapper;
import org.jspecify.annotations.Nullable;

/** Hands H2 an {@link OrderedChannel}. H2 never sees the real path, in which it would give some characters a meaning. */
final class OrderedPath extends FilePathWrapper {
    private static final AtomicLong OPENINGS = new AtomicLong();

    private final String scheme = "waybill" + OPENINGS.incrementAndGet();
    private final DiskFile file;
    private @Nullable MVStore store;

    private OrderedPath(DiskFile file) {
        this.file = file;
        this.name = scheme + ":" + H2File.NAME;
    }

    /** Opens a store that commits only when told to, and reuses space at once. The caller still owns {@code file}. */
    static MVStore openStore(DiskFile file, long cacheBytes) {
        OrderedPath path = new OrderedPath(file);
        FilePath.register(path);
        try {
            MVStore store = new MVStore.Builder()
                    .fileName(path.name)
                    .autoCommitDisabled()
                    .autoCommitBufferSize(0)
                    .cacheSize((int) Math.max(1, Math.min(cacheBytes >> 20, 1024)))
                    .cacheConcurrency(1)
                    .open();
            path.store = store;
            store.setRetentionTime(0);
            // A crash may have left the header behind, so nothing is overwritten until a commit has brought it up.
            store.setVersionsToKeep(Integer.MAX_VALUE);
            return store;
        } finally {
            FilePath.unregister(path);
        }
    }

    @Override
    public String getScheme() {
        return scheme;
    }

    @Override
    public FilePathWrapper getPath(String path) {
        return this;
    }

    @Override
    public @Nullable FilePath getParent() {
        return null;
    }

    @Override
    public boolean exists() {
        return true;
    }

    @Override
    public boolean canWrite() {
        return true;
    }

    @Override
    public FileChannel open(String mode) {
        return new OrderedChannel(file, this::demandHeader);
    }

    /**
     * Makes H2 point its header at the chunk that it has just written. Left alone, it does so only now and then, and may
     * overwrite the chunk that the header names first; a crash at that moment reopens at whichever old commit lies last
     * in the file. Finding this mark is what makes H2 write the header, which it does without the mark.
     */
    private void demandHeader() {
        MVStore open = Objects.requireNonNull(store);
        open.getStoreHeader().put("clean", 1);
        open.setVersionsToKeep(H2File.VERSIONS_KEPT);
    }
}
