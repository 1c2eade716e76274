package io.waybill.store.h2;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.settings.Setting;
import io.waybill.store.disk.Damage;
import io.waybill.store.disk.Disk;
import io.waybill.store.disk.Scheduler;
import io.waybill.store.log.CommitLog;
import io.waybill.store.log.FoundLog;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The medium of a durable store: creates a directory, or checks all of one and only then recovers it. */
final class DataDirectory implements Medium {
    static final String NODE_FILE = "waybill.node";

    private final Disk disk;
    private final long reserveBytes;
    private final Ballast ballast;
    private final Scheduler scheduler;
    private @Nullable H2File file;
    private @Nullable CommitLog log;
    private boolean opened;

    record Inspected(H2File file, Contents contents, FoundLog found, boolean formatted) {}

    DataDirectory(Disk disk, long reserveBytes, Scheduler scheduler) {
        this.scheduler = scheduler;
        this.disk = disk;
        this.reserveBytes = reserveBytes;
        this.ballast = new Ballast(disk, reserveBytes);
    }

    @Override
    public Opened open(Budget budget) throws IOException {
        disk.createDirectory();
        disk.lock();
        Inspected seen = inspect(budget);
        Contents contents = seen.contents;
        FoundLog found = seen.found;
        boolean formatted = seen.formatted;
        String tornEnd = found.tornEnd();
        if (tornEnd != null) {
            System.getLogger(DataDirectory.class.getName()).log(System.Logger.Level.WARNING, tornEnd);
        }
        disk.announceHolder();
        if (!formatted) {
            // The H2 file must exist before any log does.
            disk.syncDirectory();
        }
        boolean unused = contents.tables.storeId == 0 && found.isBlank();
        if (contents.tables.storeId == 0) {
            contents.tables.storeId = found.exists() ? found.storeId() : Tables.newStoreId();
        }
        CommitLog resumed = found.resume(contents.tables.storeId, scheduler);
        log = resumed;
        if (!formatted) {
            FormatFile.write(disk);
        }
        if (!unused) {
            recover(contents, found, resumed);
        }
        seen.file.growWithin(() -> disk.usableBytes() / 2 + disk.heldBytes() / 2);
        opened = true;
        return new Opened(seen.file, contents, resumed);
    }

    /** Checks all that opening does in a directory that is locked, and writes nothing to a store. */
    Inspected inspect(Budget budget) throws IOException {
        List<String> names = disk.list();
        if (names.contains(NODE_FILE)) {
            throw new Refusal(
                    ErrorCode.BAD_SETTING,
                    "The data directory " + disk.describe("") + " belongs to a node of a replicated group."
                            + " Serve it with its 'node' settings, or take it out of the group with 'cluster detach'.");
        }
        Contents contents = inspectH2(names, budget);
        H2File h2 = Objects.requireNonNull(file);
        boolean formatted = names.contains(FormatFile.NAME);
        FoundLog found = FoundLog.check(disk, contents.tables.position);
        checkJoin(contents.tables, found, formatted, h2.lostCommit());

        return new Inspected(h2, contents, found, formatted);
    }

    /** Checks what a node's directory has in common with any other. */
    Contents inspectH2(List<String> names, Budget budget) throws IOException {
        NewDirectory.refuseUnfinished(disk, names);
        boolean formatted = names.contains(FormatFile.NAME);
        if (formatted) {
            FormatFile.check(disk);
        }
        if (!names.contains(H2File.NAME) && (formatted || FoundLog.isAmong(names))) {
            throw Damage.of(disk, H2File.NAME, "is missing");
        }
        H2File h2 = new H2File(disk.open(H2File.NAME), budget.cacheBytes());
        file = h2;
        h2.openIfUsed();
        Contents contents = new Contents(h2, budget);
        contents.tables.load(disk);
        return contents;
    }

    private void checkJoin(Tables tables, FoundLog found, boolean formatted, long lostCommit) {
        if (lostCommit != 0 && !found.exists()) {
            throw Damage.of(
                    disk,
                    H2File.NAME,
                    "has lost its last commit, at position " + lostCommit + ", and there is no log to replay");
        }
        if (tables.storeId != 0) {
            found.checkOwner(tables.storeId);
        }
        if (tables.storeId == 0 && formatted && !found.exists()) {
            throw Damage.of(disk, H2File.NAME, "holds no checkpoint, and there is no log");
        }
        if (tables.storeId != 0 && !tables.closed && (!found.exists() || (found.isBlank() && tables.reached > 0))) {
            throw Damage.of(disk, H2File.NAME, "was not closed, and the log that must follow it is missing");
        }
        if (found.lastSequence() < tables.reached) {
            String ends = "reaches entry " + tables.reached + ", but the log ends at entry " + found.lastSequence();
            throw Damage.of(disk, H2File.NAME, ends);
        }
    }

    private static void recover(Contents contents, FoundLog found, CommitLog log) throws IOException {
        // Gives the new segment a first entry, so that even a log that was absent says where it stands.
        log.append(new byte[0], 0, true);
        contents.tables.closed = false;
        contents.tables.discardSpilled();
        Survivors survivors = new Survivors(contents);
        found.replay((sequence, bytes) -> Formats.readEffects(bytes, survivors::count));
        found.replay((sequence, bytes) -> {
            contents.beginEntry(sequence);
            Formats.readEffects(bytes, survivors::apply);
            if (contents.isOverBudget()) {
                contents.checkpoint(sequence);
            }
        });
        contents.beginEntry(log.lastSequence());
        contents.checkpoint(log.lastSequence());
        contents.deleteUnheldBodies();
    }

    @Override
    public @Nullable String full(Contents contents) {
        return lackOfRoom(disk, reserveBytes);
    }

    @Override
    public void holdRoom(Contents contents, boolean idle) {
        long fileBytes = Objects.requireNonNull(file).size();
        if (contents.tables.closed) {
            ballast.leave(fileBytes, contents.tables.rowCount() == 0);
        } else {
            ballast.adjust(fileBytes, contents.pendingBytes(), idle);
        }
    }

    static @Nullable String lackOfRoom(Disk disk, long reserveBytes) {
        long usable = reserveBytes == 0 ? 0 : disk.usableBytes();
        return usable >= reserveBytes
                ? null
                : "The disk of " + disk.describe("") + " has " + usable + " bytes free, less than the "
                        + Setting.DISK_RESERVE.key() + " of " + reserveBytes + ". Receive messages or free some space.";
    }

    @Override
    public Room room(Contents contents) {
        return Room.of(disk, reserveBytes);
    }

    @Override
    public Refusal explain(Throwable failure) {
        return Failures.explain(disk, file, failure, opened);
    }

    @Override
    public void close() throws IOException {
        try {
            closeFiles();
        } finally {
            disk.unlock();
        }
    }

    void closeFiles() throws IOException {
        CommitLog openLog = log;
        H2File openFile = file;
        try (openLog;
                openFile) {
            // Each is closed even if the other fails.
        }
    }
}
