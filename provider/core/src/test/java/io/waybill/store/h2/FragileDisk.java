package io.waybill.store.h2;

import io.waybill.store.disk.Disk;
import io.waybill.store.disk.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * A directory on the heap whose power can be cut. Of the blocks and the directory changes that had not been synced, a
 * cut keeps a random part, and a kill keeps all.
 */
public final class FragileDisk implements Disk {
    private static final int BLOCK = 4096;
    private static final byte[] ZEROS = new byte[BLOCK];

    /** Blocks are never changed in place, so the maps can share them. */
    private static final class Content {
        final Map<Long, byte[]> synced = new HashMap<>();
        final Map<Long, byte[]> unsynced = new TreeMap<>();
        /** What a failed sync left: it can be read, but no later sync writes it. */
        final Map<Long, byte[]> cachedOnly = new HashMap<>();

        long syncedSize;
        long largestSize;
        long size;

        byte[] block(long index) {
            return unsynced.getOrDefault(index, cachedOnly.getOrDefault(index, synced.getOrDefault(index, ZEROS)));
        }

        void sync() {
            synced.putAll(unsynced);
            cachedOnly.keySet().removeAll(unsynced.keySet());
            unsynced.clear();
            for (long index = (size + BLOCK - 1) / BLOCK; index * BLOCK < largestSize; index++) {
                synced.remove(index);
            }
            largestSize = size;
            syncedSize = size;
        }
    }

    private Map<String, Content> files = new TreeMap<>();
    private final Map<String, Content> syncedFiles = new TreeMap<>();
    private final List<Consumer<Map<String, Content>>> unsyncedChanges = new ArrayList<>();
    private long changesLeft = Long.MAX_VALUE;
    private String unsyncable = "no file";
    private int failedSyncs;
    private volatile long usableBytes = Long.MAX_VALUE;

    /** Makes every change fail after so many more. */
    synchronized void dieAfter(long changes) {
        changesLeft = changes;
    }

    synchronized void failSyncsOf(String suffix) {
        unsyncable = suffix;
    }

    synchronized int failedSyncs() {
        return failedSyncs;
    }

    void setUsableBytes(long bytes) {
        usableBytes = bytes;
    }

    /** Does what Linux does when a sync fails: some blocks are not written, and yet count as clean. */
    public synchronized void spoilSync(String name, Random random) {
        Content content = files.get(name);
        Map<Long, byte[]> unwritten = new TreeMap<>(content.unsynced);
        unwritten.keySet().removeIf(index -> random.nextBoolean());
        content.unsynced.keySet().removeAll(unwritten.keySet());
        content.cachedOnly.putAll(unwritten);
    }

    @Override
    public synchronized long usedBytes() {
        return files.values().stream().mapToLong(content -> content.size).sum();
    }

    public synchronized void cutPower(Random random) {
        double kept = List.of(0.0, 0.5, 0.9).get(random.nextInt(3));
        unsyncedChanges.removeIf(change -> random.nextDouble() >= kept);
        syncEntries();
        files = new TreeMap<>(syncedFiles);
        for (Content content : files.values()) {
            content.unsynced.keySet().removeIf(index -> random.nextDouble() >= kept);
            content.cachedOnly.clear();
            content.size = random.nextBoolean() ? content.size : content.syncedSize;
            content.sync();
        }
    }

    private void change() throws IOException {
        if (changesLeft-- <= 0) {
            throw new IOException("the disk is gone");
        }
    }

    private void changeEntries(Consumer<Map<String, Content>> change) throws IOException {
        change();
        change.accept(files);
        unsyncedChanges.add(change);
    }

    private void syncEntries() {
        unsyncedChanges.forEach(change -> change.accept(syncedFiles));
        unsyncedChanges.clear();
    }

    @Override
    public void createDirectory() {}

    @Override
    public void lock() {}

    @Override
    public void announceHolder() {}

    @Override
    public void unlock() {}

    @Override
    public synchronized List<String> list() {
        return List.copyOf(files.keySet());
    }

    @Override
    public synchronized DiskFile open(String name) throws IOException {
        if (!files.containsKey(name)) {
            Content created = new Content();
            changeEntries(entries -> entries.put(name, created));
        }
        return new OpenFile(name, files.get(name));
    }

    @Override
    public synchronized void rename(String from, String to) throws IOException {
        Content content = files.get(from);
        changeEntries(entries -> {
            entries.remove(from, content);
            entries.put(to, content);
        });
    }

    @Override
    public synchronized void delete(String name) throws IOException {
        changeEntries(entries -> entries.remove(name));
    }

    @Override
    public synchronized void syncDirectory() throws IOException {
        change();
        syncEntries();
    }

    @Override
    public long usableBytes() {
        return usableBytes;
    }

    @Override
    public String describe(String name) {
        return "fragile/" + name;
    }

    private final class OpenFile implements DiskFile {
        private final String name;
        private final Content content;

        OpenFile(String name, Content content) {
            this.name = name;
            this.content = content;
        }

        @Override
        public void read(long position, ByteBuffer into) {
            synchronized (FragileDisk.this) {
                for (long at = position; into.hasRemaining() && at < content.size; ) {
                    int count = (int) Math.min(Math.min(BLOCK - at % BLOCK, into.remaining()), content.size - at);
                    into.put(content.block(at / BLOCK), (int) (at % BLOCK), count);
                    at += count;
                }
            }
        }

        @Override
        public void write(long position, ByteBuffer bytes) throws IOException {
            synchronized (FragileDisk.this) {
                change();
                for (long at = position; bytes.hasRemaining(); ) {
                    int count = (int) Math.min(BLOCK - at % BLOCK, bytes.remaining());
                    byte[] block = content.block(at / BLOCK).clone();
                    bytes.get(block, (int) (at % BLOCK), count);
                    content.unsynced.put(at / BLOCK, block);
                    at += count;
                    content.size = Math.max(content.size, at);
                    content.largestSize = Math.max(content.largestSize, at);
                }
            }
        }

        @Override
        public void sync() throws IOException {
            synchronized (FragileDisk.this) {
                change();
                if (name.endsWith(unsyncable)) {
                    failedSyncs++;
                    throw new IOException("Input/output error");
                }
                content.sync();
            }
        }

        @Override
        public long size() {
            synchronized (FragileDisk.this) {
                return content.size;
            }
        }

        @Override
        public void truncate(long size) throws IOException {
            synchronized (FragileDisk.this) {
                change();
                for (long index = (size + BLOCK - 1) / BLOCK; index * BLOCK < content.size; index++) {
                    content.unsynced.put(index, ZEROS);
                }
                content.size = Math.min(content.size, size);
            }
        }

        @Override
        public void close() {}
    }
}
