package io.waybill.cluster;

import io.waybill.admin.ClusterInfo;
import io.waybill.cluster.data.CommitNote;
import io.waybill.cluster.data.NodeData;
import io.waybill.cluster.data.NodeDirectory;
import io.waybill.cluster.data.Piece;
import io.waybill.cluster.raft.Raft;
import io.waybill.cluster.raft.StoredLog;
import io.waybill.cluster.raft.Term;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.manager.QueueManager;
import io.waybill.settings.Setting;
import io.waybill.settings.WaybillUrl;
import io.waybill.store.Store;
import io.waybill.store.disk.Scheduler;
import java.io.Closeable;
import java.io.IOException;
import java.time.InstantSource;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A node that has a group. In steps on the node's thread, it follows the log, or leads for as long as Raft lets it. */
final class Member implements Closeable {
    private static final System.Logger LOG = System.getLogger(Node.class.getName());
    private static final long REST_MS = 20;
    private static final long ENTRIES_PER_STEP = 256;
    private static final long RELEASE_INTERVAL_NS = TimeUnit.MILLISECONDS.toNanos(500);

    /** The log is kept for a slow node up to this size, or twice that of H2. Beyond it, a copy is cheaper. */
    private static final long KEPT_LOG_BYTES = 1L << 30;

    private final WaybillUrl url;
    private final NodeSettings settings;
    private final InstantSource clock;
    private final NodeDirectory directory;
    private final Reception reception;
    private final NodeData data;
    private final CommitNote commitNote;
    private final Raft raft;
    private final Roster roster;
    private volatile @Nullable Reign reign;
    private long releasedAtNs = System.nanoTime();
    private long reviewedTerm;

    Member(
            WaybillUrl url,
            NodeSettings settings,
            InstantSource clock,
            NodeDirectory directory,
            Raft.Place place,
            Reception reception,
            Raft.Listener listener)
            throws IOException {
        this.url = url;
        this.settings = settings;
        this.clock = clock;
        this.directory = directory;
        this.reception = reception;
        data = new NodeData(directory, settings.all());
        try {
            checkRoom();
            commitNote = new CommitNote(directory);
            raft = new Raft(place, directory, data, listener);
        } catch (IOException | RuntimeException failure) {
            data.close();
            throw failure;
        }
        roster = new Roster(settings, place, raft, directory, data);
    }

    private void checkRoom() {
        directory.checkRoom(settings.all().get(Setting.DISK_RESERVE));
    }

    Raft raft() {
        return raft;
    }

    @Nullable
    QueueManager leading() {
        Reign present = reign;
        return present == null ? null : present.manager();
    }

    /** Returns the milliseconds until the next step is due. */
    long step() throws IOException {
        checkRoom();
        if (reign != null && !reign.lasts()) {
            endReign(reign);
            data.follow();
        }
        releaseLog();
        raft.wakeSenders();
        if (reign != null) {
            return REST_MS;
        }
        if (raft.leads()) {
            tryToLead();
        } else {
            report(raft.leader());
        }
        NodeData.Entries committed = raft.entriesUpTo(Long.MAX_VALUE);
        for (int i = 0; i < ENTRIES_PER_STEP; i++) {
            if (!data.applyNext(committed)) {
                data.tend();
                return REST_MS;
            }
        }
        return Scheduler.Job.AGAIN;
    }

    private void report(@Nullable String leader) {
        if (leader != null && !leader.equals(settings.name())) {
            announce(reception.referTo(leader));
        } else {
            announce(reception.waitBecause(
                    leader == null
                            ? "It knows of no leader, which takes a majority of the nodes."
                            : "It is taking over as leader."));
        }
    }

    private void announce(boolean news) {
        if (news) {
            LOG.log(
                    System.Logger.Level.INFO,
                    "Node " + Text.quote(settings.name()) + ", term " + raft.term() + ". " + reception.description());
        }
    }

    private void tryToLead() throws IOException {
        Term term = raft.presentTerm();
        if (reviewedTerm != term.term()) {
            reviewedTerm = term.term();
            roster.reviewSoon();
        }
        if (!settings.areEnough(raft.voters().size())) {
            announce(reception.waitBecause(
                    "It waits until most of the " + settings.listed().size() + " nodes in its settings have joined."));
            return;
        }
        reception.waitBecause("It is taking over as leader.");
        try {
            begin(term);
        } catch (Refusal refusal) {
            if (refusal.code() != ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE) {
                throw refusal;
            }
        }
    }

    private void begin(Term term) throws IOException {
        long begun = term.append(Piece.of(Piece.Kind.BEGIN));
        term.awaitCommit(begun);
        NodeData.Entries earlier = raft.entriesUpTo(begun);
        for (boolean more = true; more && term.lasts(); ) {
            more = data.applyNext(earlier);
        }
        Store store = data.lead(term, begun);
        if (store == null) {
            return;
        }
        Reign started;
        try {
            started = new Reign(term, QueueManager.lead(url, clock, store, roster));
        } catch (Refusal refusal) {
            data.follow();
            throw refusal;
        }
        reign = started;
        announce(reception.open(started));
    }

    private void endReign(Reign ending) {
        reception.waitBecause("It has just ceased to lead.");
        reign = null;
        Refusal why = ending.end();
        if (why.code() != ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE) {
            throw why;
        }
        LOG.log(System.Logger.Level.INFO, why.getMessage());
    }

    private void releaseLog() throws IOException {
        if (System.nanoTime() - releasedAtNs < RELEASE_INTERVAL_NS) {
            return;
        }
        releasedAtNs = System.nanoTime();
        long committed = raft.committed();
        commitNote.advanceTo(committed);
        if (reign != null && reign.lasts()) {
            data.committedAsLeader(committed);
        }
        if (data.releaseUpTo(Math.min(raft.applied(), neededByOthers()))) {
            raft.purge(data.kept().index());
        }
    }

    /** A node that is away is spared a copy of H2 for as long as the log is the smaller of the two. */
    private long neededByOthers() throws IOException {
        long logBytes = StoredLog.bytes(directory);
        long h2Bytes = data.fileBytes();
        return logBytes > Math.max(KEPT_LOG_BYTES, 2 * h2Bytes)
                ? Long.MAX_VALUE
                : roster.reachedByAll(logBytes < h2Bytes);
    }

    ClusterInfo cluster() {
        return raft.leads() ? roster.describe() : ClusterInfo.NONE;
    }

    void handOver() {
        roster.handOverIfLeading();
    }

    @Override
    public void close() throws IOException {
        try (data;
                raft;
                roster) {
            if (reign != null) {
                endReign(reign);
            }
            commitNote.advanceTo(raft.committed());
        }
    }
}
