package io.waybill.simulation;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.store.disk.DiskFile;
import io.waybill.store.h2.FragileDisk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/**
 * Damages one file of a machine that is down. The store must then work as if nothing had happened, or refuse and name
 * a file. If it refuses, the run ends, and what was seen until then must still be right.
 */
final class Vandal {
    /** In a segment's header. What the file has grown by since is part of its end. */
    private static final int ALLOCATED_SIZE_AT = 32;

    private final World world;
    private final Machine machine;
    private final FragileDisk disk;
    private final Dice dice;

    /** The files as they were at some earlier start. */
    private final Map<String, byte[]> stale = new TreeMap<>();

    private boolean watching;
    private boolean invited;
    private boolean struck;
    private boolean reported;
    private boolean stoppedCleanly;

    /** Where the last group of the log begins. */
    private String lastLogFile = "";

    private long lastGroupAt;

    Vandal(World world, Machine machine) {
        this.world = world;
        this.machine = machine;
        this.disk = machine.disk;
        this.dice = world.dice;
    }

    /** Begins to keep old copies of the files. */
    void watch() {
        watching = true;
    }

    /** Makes the next start find damage. */
    void invite() {
        invited = true;
    }

    boolean isDue() {
        return invited;
    }

    /** Returns whether the store has refused to go on because of the damage. */
    boolean wasReported() {
        return reported;
    }

    void noteLogSync(String name, long from) {
        lastLogFile = name;
        lastGroupAt = from;
    }

    void noteCleanStop() {
        stoppedCleanly = true;
    }

    boolean explains(Refusal why) {
        boolean namesAFile =
                why.code() == ErrorCode.STORE_DAMAGED && why.getMessage().contains(machine + "/waybill");
        // A flipped bit can also raise the number of the format.
        reported = struck && (namesAFile || why.code() == ErrorCode.STORE_TOO_NEW);
        return reported;
    }

    void beforeStart() {
        try {
            if (invited && !disk.list().isEmpty()) {
                invited = false;
                struck = true;
                damage(dice.nextBoolean() ? ProcessDisk.H2_FILE : dice.pick(disk.list()));
            } else if (watching && dice.nextBoolean()) {
                for (String name : disk.list()) {
                    stale.put(name, read(name));
                }
            }
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        stoppedCleanly = false;
    }

    private void damage(String name) throws IOException {
        byte[] bytes = read(name);
        // After a crash, nothing can tell a log that has lost its end from one that never had it.
        boolean tailMatters =
                !stoppedCleanly && name.endsWith(ProcessDisk.LOG_SUFFIX) && name.compareTo(lastLogFile) >= 0;
        int kind = bytes.length == 0 ? 0 : dice.nextInt(6);
        if (kind == 0) {
            note("missing files", name);
            disk.delete(name);
            disk.syncDirectory();
        } else if (kind == 1) {
            int whole = tailMatters ? (int) ByteBuffer.wrap(bytes).getLong(ALLOCATED_SIZE_AT) : bytes.length;
            int length = dice.nextBoolean() ? dice.nextInt(whole) : whole - dice.skewed(whole);
            note("truncated files", name + " to " + length);
            write(name, Arrays.copyOf(bytes, length));
        } else if (kind == 2 && stale.containsKey(name) && !tailMatters) {
            note("stale files", name);
            write(name, stale.get(name));
        } else {
            int end =
                    tailMatters && name.equals(lastLogFile) ? (int) Math.min(lastGroupAt, bytes.length) : bytes.length;
            int at = usedByte(bytes, end);
            note("flipped bits", name + " at " + at);
            bytes[at] ^= (byte) (1 << dice.nextInt(8));
            write(name, bytes);
        }
    }

    /** Most of a file is zeros, where a flip would show little. */
    private int usedByte(byte[] bytes, int end) {
        int at = dice.nextInt(end);
        for (int tries = 0; bytes[at] == 0 && tries < 1_000; tries++) {
            at = dice.nextInt(end);
        }
        return at;
    }

    private void note(String kind, String where) {
        world.tally.count(kind);
        world.trace(machine, kind, where);
    }

    private byte[] read(String name) throws IOException {
        try (DiskFile file = disk.open(name)) {
            byte[] bytes = new byte[(int) file.size()];
            file.read(0, ByteBuffer.wrap(bytes));
            return bytes;
        }
    }

    private void write(String name, byte[] bytes) throws IOException {
        try (DiskFile file = disk.open(name)) {
            file.truncate(0);
            file.write(0, ByteBuffer.wrap(bytes));
            file.sync();
        }
    }
}
