package io.waybill.cluster.data;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import io.waybill.store.Store;
import io.waybill.store.disk.Disk;
import io.waybill.store.disk.DiskFile;
import io.waybill.store.disk.LocalDisk;
import io.waybill.store.h2.Replica;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A node's H2 file and its place in the log. It follows the log, is lent to a leader's store, or is replaced by a copy. */
public final class NodeData implements Closeable {
    private final NodeDirectory directory;
    private final Settings settings;
    private final Marks marks;
    private final ReplicatedLog log;
    private final OutgoingCopy outgoing;
    private volatile Mark kept;
    private MirroredFile file;

    /** Null while a leader's store has the file, and after closing. */
    private @Nullable Replay replay;

    /** Reads Raft's entries. */
    public interface Entries {
        /** One of Raft's entries. Those that it writes for itself have no piece. */
        record Entry(long term, @Nullable Piece piece) {}

        /** Returns the entry, or null if there is none to apply at {@code index}. */
        @Nullable
        Entry at(long index) throws IOException;
    }

    public NodeData(NodeDirectory directory, Settings settings) throws IOException {
        this.directory = directory;
        this.settings = settings;
        Disk disk = directory.disk();
        NodeDirectory.delete(directory.incoming());
        NodeDirectory.delete(directory.outgoing());
        Replica.deleteOwnLog(disk);
        outgoing = new OutgoingCopy(directory, settings.get(Setting.DISK_RESERVE));
        kept = directory.readMark();
        marks = new Marks(kept);
        log = new ReplicatedLog(marks);
        file = new MirroredFile(disk.open(Replica.H2_FILE));
        try {
            if (kept.equals(Mark.NOWHERE) && directory.card().standing() != Card.Standing.JOINING) {
                markFounding();
            }
            follow();
        } catch (IOException | RuntimeException failure) {
            file.release();
            throw failure;
        }
    }

    private void markFounding() throws IOException {
        if (directory.card().standing() != Card.Standing.FOUNDING) {
            throw directory.lacksMark();
        }
        Replica replica = new Replica(directory.disk(), file, log, settings);
        kept = Mark.founding(replica.sequence());
        replica.close();
        directory.writeMark(kept);
        marks.restartAt(kept);
    }

    /** Returns the place after which the log is needed. H2 may be any way ahead of it. */
    public Mark kept() {
        return kept;
    }

    public synchronized long fileBytes() throws IOException {
        return file.size();
    }

    /** Opens H2 at its last checkpoint, which leaves out all that a leader had not committed. */
    public synchronized void follow() throws IOException {
        Replica replica = new Replica(directory.disk(), file, log, settings);
        Mark from = marks.reachedBy(replica.sequence());
        if (from == null) {
            replica.close();
            throw directory.lacksEntries(replica.sequence(), kept);
        }
        replay = new Replay(replica, from, directory);
    }

    /** Applies the next entry, and returns whether there was one. */
    public synchronized boolean applyNext(Entries entries) throws IOException {
        if (replay == null || kept.equals(Mark.NOWHERE)) {
            return false;
        }
        Entries.Entry next = entries.at(replay.nextIndex());
        Mark reached = next == null ? null : replay.take(next.term(), next.piece());
        if (reached != null) {
            marks.note(reached);
        }
        return next != null;
    }

    /** Does the upkeep that time has made due. */
    public synchronized void tend() throws IOException {
        if (replay != null) {
            replay.replica().tend();
        }
    }

    /**
     * Makes a store of the data, which must have been applied just up to the leader's first entry, {@code begun}.
     * Returns null if it has not. Once that store has stopped, call {@link #follow}.
     */
    public synchronized @Nullable Store lead(Journal journal, long begun) {
        if (replay == null || replay.nextIndex() != begun + 1) {
            return null;
        }
        Replica replica = replay.replica();
        replay = null;
        log.lead(journal, new Mark(journal.term(), begun, replica.sequence()));
        return replica.lead();
    }

    /** Notes how far the log is committed, in the term in which this node leads. */
    public void committedAsLeader(long index) {
        log.committed(index);
    }

    /** Gives up what H2 no longer needs of the log up to {@code index}, and returns whether that was any. */
    public synchronized boolean releaseUpTo(long index) throws IOException {
        if (outgoing.isInUse()) {
            return false;
        }
        Mark oldest = marks.advanceUpTo(index);
        if (oldest.equals(kept)) {
            return false;
        }
        directory.writeMark(oldest);
        kept = oldest;
        return true;
    }

    /**
     * Returns the files that bring another node to {@code place}, which has to be the place that is kept. They and the
     * log after them stay until nobody has asked for a while.
     */
    public synchronized CompletableFuture<List<Path>> copyFor(Mark place) {
        return place.equals(kept)
                ? outgoing.of(file, place)
                : CompletableFuture.failedFuture(new IOException("The log has moved on"));
    }

    /** Begins the copy that {@link #copyFor} will be asked for. */
    public synchronized CompletableFuture<List<Path>> copyForNewcomer() {
        return copyFor(kept);
    }

    /** Replaces the data with the copy that has arrived whole in the folder {@link NodeDirectory#incoming}. */
    public synchronized void adoptIncoming() throws IOException {
        if (replay == null) {
            throw new IllegalStateException("This node has not yet left its place as leader");
        }
        Path folder;
        try (Stream<Path> found =
                Files.find(directory.incoming(), 2, (path, is) -> path.endsWith(NodeDirectory.MARK_FILE))) {
            folder = Objects.requireNonNull(found.findAny().orElseThrow().getParent());
        }
        Disk arrived = new LocalDisk(folder);
        Mark place = directory.read(arrived, NodeDirectory.MARK_FILE, Mark::parse);
        try (DiskFile copy = arrived.open(Replica.H2_FILE)) {
            copy.sync();
        }
        close();
        // In this order, because H2 may be ahead of the mark but never behind it.
        Files.move(
                folder.resolve(Replica.H2_FILE),
                directory.incoming().resolveSibling(Replica.H2_FILE),
                StandardCopyOption.ATOMIC_MOVE);
        directory.disk().syncDirectory();
        directory.writeMark(place);
        kept = place;
        marks.restartAt(place);
        file = new MirroredFile(directory.disk().open(Replica.H2_FILE));
        follow();
    }

    /** Applies all that {@code entries} has, committed or not, and leaves the directory a single queue manager's. */
    public synchronized void detach(Entries entries) throws IOException {
        if (kept.equals(Mark.NOWHERE)) {
            throw new Refusal(ErrorCode.ILLEGAL_STATE, "This node was never sent the group's data. Detach another.");
        }
        directory.become(Card.Standing.DETACHING, directory.card().group());
        while (applyNext(entries)) {
            tend();
        }
        Replica replica = Objects.requireNonNull(replay).replica();
        if (replica.isAheadOfLog()) {
            throw new Refusal(
                    ErrorCode.ILLEGAL_STATE,
                    "This node was sent a copy of the data, but not the log that completes it. Detach another.");
        }
        replica.finish();
        directory.disk().delete(Replica.NODE_FILE);
        directory.disk().syncDirectory();
        directory.disk().delete(NodeDirectory.MARK_FILE);
        NodeDirectory.delete(directory.log());
    }

    /** Writes nothing: the log has all that H2 lacks. */
    @Override
    public synchronized void close() throws IOException {
        outgoing.discard();
        if (replay != null) {
            replay.replica().close();
            replay = null;
        }
        file.release();
    }
}
