package io.waybill.simulation;

import io.waybill.store.disk.Disk;
import io.waybill.store.disk.DiskFile;
import io.waybill.store.h2.FragileDisk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/** One process's view of its machine's disk: syncs take time, faults strike, and nothing works once it has died. */
final class ProcessDisk implements Disk {
    static final String H2_FILE = "waybill.mv.db";
    static final String LOG_SUFFIX = ".wal";

    private static final int BLOCK = 4096;

    private final World world;
    private final Machine machine;
    private final FragileDisk disk;
    private int openFiles;
    private boolean dead;

    ProcessDisk(World world, Machine machine) {
        this.world = world;
        this.machine = machine;
        this.disk = machine.disk;
    }

    void kill() {
        dead = true;
    }

    int openFiles() {
        return openFiles;
    }

    /** Comes before each change to the disk, and returns whether the change is to fail. */
    private boolean fails(String change, String name) throws IOException {
        checkAlive();
        world.trace(machine, change, name);
        boolean fails = machine.misfortune.beforeChangeTo(name);
        checkAlive();
        return fails;
    }

    private void change(String change, String name) throws IOException {
        if (fails(change, name)) {
            throw new IOException("Input/output error");
        }
    }

    private void checkAlive() throws IOException {
        if (dead) {
            throw new IOException("The process has ended.");
        }
    }

    private void takeTime() {
        boolean verySlow = !world.calm && world.dice.oneIn(2_000);
        if (verySlow) {
            world.tally.count("syncs of seconds");
        }
        world.time.runFor(verySlow ? Timeline.SECOND + world.dice.skewed(3_000_000) : world.latency());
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
    public List<String> list() {
        return disk.list();
    }

    @Override
    public DiskFile open(String name) throws IOException {
        checkAlive();
        DiskFile file = new OpenFile(name, disk.open(name));
        openFiles++;
        return file;
    }

    @Override
    public void rename(String from, String to) throws IOException {
        change("renames", from);
        disk.rename(from, to);
    }

    @Override
    public void delete(String name) throws IOException {
        change("deletes", name);
        disk.delete(name);
    }

    @Override
    public void syncDirectory() throws IOException {
        takeTime();
        change("syncs", "the directory");
        disk.syncDirectory();
    }

    @Override
    public long usableBytes() {
        return machine.misfortune.usableBytes();
    }

    @Override
    public long usedBytes() {
        return disk.usedBytes();
    }

    @Override
    public String describe(String name) {
        return machine + "/" + name;
    }

    private final class OpenFile implements DiskFile {
        private final String name;
        private final DiskFile file;
        private long unsyncedFrom = Long.MAX_VALUE;
        private long lastWriteAt;

        OpenFile(String name, DiskFile file) {
            this.name = name;
            this.file = file;
        }

        @Override
        public void read(long position, ByteBuffer into) throws IOException {
            checkAlive();
            file.read(position, into);
        }

        @Override
        public void write(long position, ByteBuffer bytes) throws IOException {
            boolean fails = fails("writes", name);
            if (fails || position + bytes.remaining() - file.size() > usableBytes()) {
                int written = fails ? world.dice.nextInt(bytes.remaining()) : (int) Math.max(0, file.size() - position);
                file.write(position, bytes.slice(bytes.position(), written));
                machine.misfortune.noteFailedChange();
                throw new IOException(fails ? "Input/output error" : "No space left on device");
            }
            unsyncedFrom = Math.min(unsyncedFrom, position);
            lastWriteAt = position;
            file.write(position, bytes);
        }

        @Override
        public void sync() throws IOException {
            takeTime();
            if (fails("syncs", name)) {
                disk.spoilSync(name, world.dice);
                throw new IOException("Input/output error");
            }
            if (!isSabotaged()) {
                file.sync();
            }
            if (name.endsWith(LOG_SUFFIX) && unsyncedFrom != Long.MAX_VALUE) {
                machine.vandal.noteLogSync(name, unsyncedFrom);
            }
            unsyncedFrom = Long.MAX_VALUE;
        }

        private boolean isSabotaged() {
            return name.equals(H2_FILE)
                    ? world.sabotage == Sabotage.H2_WRITES_UNORDERED && lastWriteAt != BLOCK
                    : world.sabotage == Sabotage.LOG_NOT_SYNCED
                            && name.endsWith(LOG_SUFFIX)
                            && unsyncedFrom != Long.MAX_VALUE
                            && unsyncedFrom > BLOCK;
        }

        @Override
        public long size() throws IOException {
            return file.size();
        }

        @Override
        public void truncate(long size) throws IOException {
            change("truncates", name);
            file.truncate(size);
        }

        @Override
        public void close() {
            openFiles--;
        }
    }
}
