package io.waybill.cluster.data;

import io.waybill.store.disk.Disk;
import io.waybill.store.disk.DiskFile;
import io.waybill.store.disk.LocalDisk;
import io.waybill.store.disk.Scheduler;
import io.waybill.store.disk.StoreThreads;
import io.waybill.store.h2.Replica;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The copy of H2 that a leader makes when another node needs one, and only then. Its owner's lock guards it. */
final class OutgoingCopy {
    private static final System.Logger LOG = System.getLogger(OutgoingCopy.class.getName());
    private static final Duration KEPT_UNUSED = Duration.ofSeconds(20);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(10);

    private final NodeDirectory directory;
    private final long reserveBytes;
    private @Nullable CompletableFuture<List<Path>> files;
    private Scheduler.@Nullable Worker copier;
    private volatile long usedAtNs;

    OutgoingCopy(NodeDirectory directory, long reserveBytes) {
        this.directory = directory;
        this.reserveBytes = reserveBytes;
    }

    CompletableFuture<List<Path>> of(MirroredFile file, Mark place) {
        if (files == null) {
            CompletableFuture<List<Path>> begun = new CompletableFuture<>();
            files = begun;
            copier = new StoreThreads().once("waybill-node-copy", () -> copy(file, place, begun));
        } else if (!files.isCompletedExceptionally()) {
            usedAtNs = System.nanoTime();
        }
        return files.copy();
    }

    private void copy(MirroredFile file, Mark place, CompletableFuture<List<Path>> result) {
        Path folder = directory.outgoing();
        Disk disk = new LocalDisk(folder);
        try {
            NodeDirectory.delete(folder);
            disk.createDirectory();
            if (disk.usableBytes() - reserveBytes < file.size()) {
                throw new IOException("the disk lacks room for its " + file.size() + " bytes beside the diskReserve");
            }
            try (DiskFile copy = disk.open(Replica.H2_FILE)) {
                file.copyTo(copy, () -> !result.isDone());
            }
            NodeDirectory.write(disk, NodeDirectory.MARK_FILE, place.text());
            usedAtNs = System.nanoTime();
            result.complete(List.of(folder.resolve(Replica.H2_FILE), folder.resolve(NodeDirectory.MARK_FILE)));
        } catch (IOException | RuntimeException failure) {
            usedAtNs = System.nanoTime();
            if (result.completeExceptionally(failure)) {
                LOG.log(
                        System.Logger.Level.WARNING,
                        "Cannot copy the data for another node: " + failure.getMessage() + ".");
            }
        }
    }

    /** Returns whether a copy is being made or sent, and deletes one that is not. */
    boolean isInUse() throws IOException {
        if (files != null && files.isDone()) {
            Duration wait = files.isCompletedExceptionally() ? PAUSE_AFTER_FAILURE : KEPT_UNUSED;
            if (System.nanoTime() - usedAtNs > wait.toNanos()) {
                discard();
            }
        }
        return files != null;
    }

    void discard() throws IOException {
        if (files != null) {
            files.cancel(false);
            Objects.requireNonNull(copier).join();
            files = null;
            NodeDirectory.delete(directory.outgoing());
        }
    }
}
