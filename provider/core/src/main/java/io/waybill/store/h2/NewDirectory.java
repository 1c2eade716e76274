package io.waybill.store.h2;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.settings.Settings;
import io.waybill.store.Effect;
import io.waybill.store.disk.Disk;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/** Builds a cleanly stopped store from effects, with no log. Its H2 file gets its name only when it is whole. */
final class NewDirectory implements Closeable {
    private static final String UNFINISHED = "waybill-restore.tmp";

    private final Disk disk;
    private final H2File file;
    private final Contents contents;

    NewDirectory(Disk disk) throws IOException {
        this.disk = disk;
        Budget budget = Budget.of(Settings.DEFAULTS);
        disk.createDirectory();
        disk.lock();
        try {
            refuseUsed(disk);
            disk.announceHolder();
            disk.open(UNFINISHED).close();
            disk.syncDirectory();
            file = new H2File(disk.open(UNFINISHED), 0);
        } catch (IOException | RuntimeException failure) {
            disk.unlock();
            throw failure;
        }
        contents = new Contents(file, budget);
        contents.tables.storeId = Tables.newStoreId();
    }

    private static void refuseUsed(Disk disk) throws IOException {
        if (Replica.isIn(disk)) {
            throw new Refusal(
                    ErrorCode.STORE_FAILED,
                    "The directory " + disk.describe("") + " holds a store already. Choose a new or an empty one.");
        }
    }

    /** Keeps a queue manager from starting empty where one was being restored. */
    static void refuseUnfinished(Disk disk, List<String> names) {
        if (names.contains(UNFINISHED) && !names.contains(H2File.NAME)) {
            throw new Refusal(
                    ErrorCode.STORE_DAMAGED,
                    disk.describe(UNFINISHED) + " is what a restore or a salvage left when it was cut off. Run that"
                            + " again, or delete the file to start with no messages.");
        }
    }

    void add(Effect effect) {
        contents.apply(effect);
        if (contents.isOverBudget()) {
            contents.checkpoint(0);
        }
    }

    boolean hasBody(long bodyId) {
        return contents.bodies.piece(bodyId, 0) != null;
    }

    void finish() throws IOException {
        contents.checkpoint(0);
        contents.tables.closed = true;
        contents.tables.commit();
        file.close();
        disk.rename(UNFINISHED, H2File.NAME);
        disk.syncDirectory();
        FormatFile.write(disk);
    }

    /** Deletes the file unless it was finished. */
    @Override
    public void close() throws IOException {
        try {
            file.close();
            disk.delete(UNFINISHED);
        } finally {
            disk.unlock();
        }
    }
}
