package io.waybill.cluster.data;

import io.waybill.store.disk.DiskFile;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The H2 file of a node, which can be copied while it is in use, by a leader and a follower alike. Each write also goes
 * to the copy, so that ends up as the file was at one instant: just what a killed process would have left.
 */
final class MirroredFile implements DiskFile {
    private static final int BLOCK_BYTES = 1 << 20;

    private final DiskFile file;

    /** Fair, or the copier would keep H2 from writing. */
    private final ReentrantLock lock = new ReentrantLock(true);

    private @Nullable DiskFile mirror;
    private long mirrored;
    private @Nullable IOException mirrorFailure;

    private interface Change {
        void makeIn(DiskFile target) throws IOException;
    }

    MirroredFile(DiskFile file) {
        this.file = file;
    }

    /** Fills the empty file {@code copy}, for as long as that is wanted. One thread may call it at a time. */
    void copyTo(DiskFile copy, BooleanSupplier wanted) throws IOException {
        ByteBuffer block = ByteBuffer.allocate(BLOCK_BYTES);
        setMirror(copy);
        try {
            while (copyNext(copy, block)) {
                if (!wanted.getAsBoolean()) {
                    throw new InterruptedIOException("The copy is no longer wanted");
                }
            }
        } finally {
            setMirror(null);
        }
    }

    private void setMirror(@Nullable DiskFile copy) {
        lock.lock();
        try {
            mirror = copy;
            mirrored = 0;
            mirrorFailure = null;
        } finally {
            lock.unlock();
        }
    }

    /** Returns whether there is more to copy. If not, the copy follows the file no further. */
    private boolean copyNext(DiskFile copy, ByteBuffer block) throws IOException {
        lock.lock();
        try {
            if (mirrorFailure != null) {
                throw mirrorFailure;
            }
            if (mirrored >= file.size()) {
                mirror = null;
                return false;
            }
            file.read(mirrored, block.clear());
            int length = block.flip().remaining();
            copy.write(mirrored, block);
            mirrored += length;
            return true;
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void write(long position, ByteBuffer bytes) throws IOException {
        change(position, target -> target.write(position, bytes.duplicate()));
        bytes.position(bytes.limit());
    }

    @Override
    public void truncate(long size) throws IOException {
        change(0, target -> {
            target.truncate(Math.min(size, target.size()));
            mirrored = target.equals(mirror) ? Math.min(mirrored, size) : mirrored;
        });
    }

    /** A copy that fails, as on a full disk, does not take the store with it. */
    private void change(long position, Change change) throws IOException {
        lock.lock();
        try {
            change.makeIn(file);
            try {
                if (mirror != null && position < mirrored) {
                    change.makeIn(mirror);
                }
            } catch (IOException failure) {
                mirrorFailure = failure;
                mirror = null;
            }
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void read(long position, ByteBuffer into) throws IOException {
        lock.lock();
        try {
            file.read(position, into);
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void sync() throws IOException {
        file.sync();
    }

    @Override
    public long size() throws IOException {
        return file.size();
    }

    /** Does nothing: the file outlives each opening of H2. */
    @Override
    public void close() {}

    void release() throws IOException {
        file.close();
    }
}
