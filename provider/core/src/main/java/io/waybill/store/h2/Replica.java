package io.waybill.store.h2;

import io.waybill.codec.Encoder;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import io.waybill.store.Effect;
import io.waybill.store.Store;
import io.waybill.store.disk.Disk;
import io.waybill.store.disk.DiskFile;
import io.waybill.store.disk.Scheduler;
import io.waybill.store.disk.StoreThreads;
import io.waybill.store.log.CommitLog;
import io.waybill.store.log.FoundLog;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * The H2 file of one node of a group. It follows the committed entries of a replicated log, until it is made the store of
 * a leader. One thread uses it at a time.
 */
public final class Replica {
    /** The file that marks a directory as a node's, which cannot be opened as a store by itself. */
    public static final String NODE_FILE = DataDirectory.NODE_FILE;

    public static final String H2_FILE = H2File.NAME;

    /**
     * The change of holds that says that a body is gone. A follower cannot tell that for itself: the log leaves out the
     * holds that end with the leader's process, such as that of an upload in progress.
     */
    private static final int GONE = Integer.MIN_VALUE;

    private final Disk disk;
    private final Settings settings;
    private final Scheduler scheduler = new StoreThreads();
    private final Medium.Opened opened;
    private final Contents contents;
    private final Checkpoints checkpoints;
    private long sequence;

    /**
     * Opens {@code file}, which the caller has locked and will close.
     *
     * @param log hears which entries H2 no longer needs, and takes the commits once this replica leads
     */
    public Replica(Disk disk, DiskFile file, CommitLog log, Settings settings) throws IOException {
        this.disk = disk;
        this.settings = settings;
        if (disk.list().contains(FormatFile.NAME)) {
            FormatFile.check(disk);
        } else {
            FormatFile.write(disk);
        }
        Budget budget = Budget.of(settings);
        H2File h2 = new H2File(file, budget.cacheBytes());
        h2.openIfUsed();
        h2.growWithin(() -> disk.usableBytes() / 2);
        contents = new Contents(h2, budget);
        contents.tables.load(disk);
        contents.tables.discardSpilled();
        contents.tables.closed = false;
        if (contents.tables.storeId == 0) {
            contents.tables.storeId = Tables.newStoreId();
        }
        sequence = contents.tables.position;
        opened = new Medium.Opened(h2, contents, log);
        checkpoints = new Checkpoints(opened, budget, scheduler);
    }

    /** Returns whether the directory holds a store, of a node or of a queue manager by itself. */
    public static boolean isIn(Disk disk) throws IOException {
        List<String> names = disk.list();
        return names.contains(H2File.NAME) || names.contains(FormatFile.NAME) || FoundLog.isAmong(names);
    }

    /** Deletes the log that a store had before it was a node's. All of it must be in H2. */
    public static void deleteOwnLog(Disk disk) throws IOException {
        for (String name : FoundLog.namesAmong(disk.list())) {
            disk.delete(name);
        }
    }

    /** Says what went wrong with a replica, in the user's terms. */
    public static Refusal explain(Disk disk, Throwable failure, boolean wasOpen) {
        return failure instanceof Refusal refusal && refusal.code() != ErrorCode.MALFORMED
                ? refusal
                : Failures.explain(disk, null, failure, wasOpen);
    }

    /** Returns the number of the last entry that it has. */
    public long sequence() {
        return sequence;
    }

    /** Applies the next entry, whose whole group must be committed. */
    public void apply(ByteBuffer bytes) throws IOException {
        Entry entry = new Entry();
        entry.sequence = ++sequence;
        entry.loggedBytes = bytes.remaining();
        contents.beginEntry(sequence);
        Formats.readEffects(bytes, entry.steps::add);
        for (Object step : entry.steps) {
            if (step instanceof Effect.HoldBody hold && hold.change() == GONE) {
                contents.bodies.delete(hold.bodyId());
            } else {
                contents.apply((Effect) step);
            }
        }
        contents.bodies.keepReleased();
        checkpoints.applied(entry, entry.steps.size());
    }

    /** Applies the next entry, which says that a new leader begins: what only the last one held is gone. */
    public void changeLeader() throws IOException {
        apply(ByteBuffer.allocate(0));
        contents.checkpoint(sequence);
        contents.deleteUnheldBodies();
    }

    /** Takes a checkpoint or a step of compaction, if one is due. */
    public void tend() throws IOException {
        if (checkpoints.untilWorkMs() == 0) {
            checkpoints.tend();
        }
    }

    /** Makes a store of it, straight after {@link #changeLeader}. That is the last use of this object. */
    public Store lead() {
        return new H2Store(new Leading(), settings, scheduler);
    }

    /** Leaves the H2 file as a clean stop does, fit to be a store by itself. */
    public void finish() throws IOException {
        checkpoints.finish();
    }

    /** Returns whether H2 has parts of entries that have not been applied, as a copy from another node can. */
    public boolean isAheadOfLog() {
        return contents.tables.reached > sequence;
    }

    /** Lets go of H2, and writes nothing. */
    public void close() throws IOException {
        opened.file().close();
    }

    /** The medium of a leader. Its log tells the followers which bodies have gone. */
    private final class Leading implements Medium, CommitLog {
        private static final int MOST_NOTICES = 16_384;

        private final CommitLog log = opened.log();
        private final Queue<Long> gone = new ConcurrentLinkedQueue<>();

        @Override
        public Opened open(Budget budget) {
            contents.bodies.onDeleted(gone::add);
            return new Opened(opened.file(), contents, this);
        }

        @Override
        public @Nullable String full(Contents all) {
            return DataDirectory.lackOfRoom(disk, settings.get(Setting.DISK_RESERVE));
        }

        @Override
        public Room room(Contents all) {
            return Room.of(disk, settings.get(Setting.DISK_RESERVE));
        }

        @Override
        public Refusal explain(Throwable failure) {
            return Replica.explain(disk, failure, true);
        }

        @Override
        public long lastSequence() {
            return log.lastSequence();
        }

        @Override
        public void append(byte[] bytes, int length, boolean commit) throws IOException {
            if (gone.isEmpty()) {
                log.append(bytes, length, commit);
                return;
            }
            Encoder out = new Encoder(length + 256).putRaw(bytes, 0, length);
            for (int i = 0; i < MOST_NOTICES && !gone.isEmpty(); i++) {
                Formats.writeEffect(new Effect.HoldBody(gone.remove(), GONE, true), out);
            }
            log.append(out.array(), out.size(), commit);
        }

        @Override
        public void release(long before, boolean idle) throws IOException {
            log.release(before, idle);
        }

        @Override
        public void finish() throws IOException {
            log.finish();
        }

        @Override
        public void close() throws IOException {
            Replica.this.close();
        }
    }
}
