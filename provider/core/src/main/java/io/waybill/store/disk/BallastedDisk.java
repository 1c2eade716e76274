package io.waybill.store.disk;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * A disk that keeps room in a file of zeros, so that a store can still be drained when another program has filled the
 * file system. It gives up only as much as each write needs, or that program would take the rest too.
 */
public final class BallastedDisk implements Disk {
    private static final String BALLAST = "waybill.ballast";
    private static final int STEP_BYTES = 64 << 10;

    /** A file system may refuse a write while it still reports this much as free. */
    private static final long SLACK_BYTES = 1 << 20;

    private final Disk disk;
    private volatile long heldBytes;

    private interface Change<T> {
        T make() throws IOException;
    }

    public BallastedDisk(Disk disk) {
        this.disk = disk;
    }

    @Override
    public long heldBytes() {
        return heldBytes;
    }

    @Override
    public synchronized void hold(long bytes) {
        try (DiskFile ballast = disk.open(BALLAST)) {
            ballast.truncate(bytes);
            ByteBuffer zeros = ByteBuffer.allocate(STEP_BYTES);
            for (heldBytes = ballast.size(); heldBytes < bytes; heldBytes = ballast.size()) {
                ballast.write(heldBytes, zeros.clear());
            }
        } catch (IOException ignored) {
            // The store works without it, and a fault of the disk shows at the store's next write.
        }
    }

    /** Makes a change, again and again while giving up room may help. Unlike a sync, a write is safe to repeat. */
    private <T> T withRoom(long bytes, Change<T> change) throws IOException {
        while (true) {
            try {
                return change.make();
            } catch (IOException failure) {
                if (disk.usableBytes() > bytes + SLACK_BYTES || !giveUp(bytes)) {
                    throw failure;
                }
            }
        }
    }

    private synchronized boolean giveUp(long bytes) {
        long before = heldBytes;
        if (before > 0) {
            hold(Math.max(0, before - Math.max(STEP_BYTES, bytes - disk.usableBytes())));
        }
        return heldBytes < before;
    }

    @Override
    public DiskFile open(String name) throws IOException {
        return new RoomyFile(withRoom(0, () -> disk.open(name)));
    }

    @Override
    public DiskFile openLog(String name) throws IOException {
        return new RoomyFile(withRoom(0, () -> disk.openLog(name)));
    }

    @Override
    public void lock() throws IOException {
        disk.lock();
        if (disk.list().contains(BALLAST)) {
            try (DiskFile ballast = disk.open(BALLAST)) {
                heldBytes = ballast.size();
            }
        }
    }

    @Override
    public void announceHolder() throws IOException {
        withRoom(0, () -> {
            disk.announceHolder();
            return true;
        });
    }

    @Override
    public void rename(String from, String to) throws IOException {
        withRoom(0, () -> {
            disk.rename(from, to);
            return true;
        });
    }

    @Override
    public void createDirectory() throws IOException {
        disk.createDirectory();
    }

    @Override
    public void unlock() throws IOException {
        disk.unlock();
    }

    @Override
    public List<String> list() throws IOException {
        return disk.list();
    }

    @Override
    public void delete(String name) throws IOException {
        disk.delete(name);
    }

    @Override
    public void syncDirectory() throws IOException {
        disk.syncDirectory();
    }

    @Override
    public long usableBytes() {
        return disk.usableBytes();
    }

    @Override
    public long usedBytes() {
        return disk.usedBytes();
    }

    @Override
    public String describe(String name) {
        return disk.describe(name);
    }

    private final class RoomyFile implements DiskFile {
        private final DiskFile file;

        RoomyFile(DiskFile file) {
            this.file = file;
        }

        @Override
        public void write(long position, ByteBuffer bytes) throws IOException {
            int start = bytes.position();
            withRoom(bytes.remaining(), () -> {
                file.write(position, bytes.position(start));
                return true;
            });
        }

        @Override
        public void read(long position, ByteBuffer into) throws IOException {
            file.read(position, into);
        }

        @Override
        public void sync() throws IOException {
            file.sync();
        }

        @Override
        public long size() throws IOException {
            return file.size();
        }

        @Override
        public void truncate(long size) throws IOException {
            file.truncate(size);
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }
}
