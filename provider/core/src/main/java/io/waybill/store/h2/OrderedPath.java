package io.waybill.store.h2;

import io.waybill.store.disk.DiskFile;
import java.nio.channels.FileChannel;
import java.util.concurrent.atomic.AtomicLong;
import org.h2.mvstore.MVStore;
import org.h2.store.fs.FilePath;
import org.h2.store.fs.FilePathWrapper;
import org.jspecify.annotations.Nullable;

/** Hands H2 an {@link OrderedChannel}. H2 never sees the real path, in which it would give some characters a meaning. */
final class OrderedPath extends FilePathWrapper {
    private static final AtomicLong OPENINGS = new AtomicLong();

    private final String scheme = "waybill" + OPENINGS.incrementAndGet();
    private final FileChannel channel;

    private OrderedPath(FileChannel channel) {
        this.channel = channel;
        this.name = scheme + ":" + H2File.NAME;
    }

    /** Opens a store that commits only when told to, and reuses space at once. The caller still owns {@code file}. */
    static MVStore openStore(DiskFile file, HeaderLedFile chunks) {
        OrderedPath path = new OrderedPath(new OrderedChannel(file, chunks::demandHeader));
        FilePath.register(path);
        try {
            chunks.open(path.name, false, null);
        } finally {
            FilePath.unregister(path);
        }
        MVStore store = new MVStore.Builder()
                .adoptFileStore(chunks)
                .autoCommitDisabled()
                .autoCommitBufferSize(0)
                .open();
        // Even 0 would keep the chunks from before a clock was set back, until it had caught up.
        store.setRetentionTime(-1);
        store.setVersionsToKeep(H2File.VERSIONS_KEPT);
        return store;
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
        return channel;
    }
}
