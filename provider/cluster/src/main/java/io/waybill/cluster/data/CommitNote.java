package io.waybill.cluster.data;

import io.waybill.store.disk.Disk;
import io.waybill.store.disk.DiskFile;
import io.waybill.store.disk.LocalDisk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;

/**
 * An index up to which this node's log was synced and committed. No power cut and no leader takes such entries away,
 * so a log that ends before it is damaged. The note may lag or be lost, and then only proves less.
 */
public final class CommitNote {
    private static final String FILE = "committed";
    private static final long NONE = -1;

    private final Disk folder;
    private long noted;

    /** The note lies in the log's folder, so that it is deleted with the log. */
    public CommitNote(NodeDirectory directory) throws IOException {
        folder = new LocalDisk(directory.log());
        ByteBuffer bytes = ByteBuffer.allocate(2 * Long.BYTES);
        if (Files.exists(directory.log().resolve(FILE))) {
            try (DiskFile file = folder.open(FILE)) {
                file.read(0, bytes);
            }
        }
        noted = bytes.getLong(0) == ~bytes.getLong(Long.BYTES) ? bytes.getLong(0) : NONE;
    }

    public synchronized long index() {
        return noted;
    }

    /** Raft does not count an entry as committed on a node until that node has synced it. */
    public synchronized void advanceTo(long committed) throws IOException {
        if (committed > noted) {
            try (DiskFile file = folder.open(FILE)) {
                file.write(
                        0,
                        ByteBuffer.allocate(2 * Long.BYTES)
                                .putLong(committed)
                                .putLong(~committed)
                                .flip());
                file.sync();
            }
            noted = committed;
        }
    }
}
