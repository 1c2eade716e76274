package io.waybill.cluster.raft;

import io.waybill.cluster.data.Piece;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.ratis.RaftConfigKeys;
import org.apache.ratis.conf.RaftProperties;
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.server.RaftServerConfigKeys.Log;
import org.apache.ratis.server.RaftServerConfigKeys.Rpc;
import org.apache.ratis.util.SizeInBytes;
import org.apache.ratis.util.TimeDuration;

/** Every setting of Ratis whose default does not suit. */
final class Tuning {
    static final SizeInBytes LONGEST_ENTRY = SizeInBytes.valueOf(2L * Piece.MOST_BYTES);

    /** It warns, with a stack trace, several times a second while a node is down. Held, so that its level is kept. */
    private static final Logger RATIS = Logger.getLogger(RaftConfigKeys.class.getPackageName());

    private static final SizeInBytes SEGMENT = SizeInBytes.valueOf("8MB");

    private Tuning() {}

    static void quieten() {
        if (RATIS.getLevel() == null) {
            RATIS.setLevel(Level.SEVERE);
        }
    }

    static RaftProperties of(Path log, Duration electionTimeout, boolean founding) {
        RaftProperties properties = new RaftProperties();
        RaftConfigKeys.Rpc.setType(properties, new Transport.Type());
        RaftServerConfigKeys.setStorageDir(properties, List.of(log.toFile()));
        RaftServerConfigKeys.setRemovedGroupsDir(properties, log.toFile());
        // Clients repeat their own calls, and the engine knows the repeats.
        RaftServerConfigKeys.RetryCache.setExpiryTime(properties, TimeDuration.ONE_SECOND);
        setTimes(properties, electionTimeout);
        if (founding) {
            Rpc.setFirstElectionTimeoutMin(properties, time(Duration.ofMillis(5)));
            Rpc.setFirstElectionTimeoutMax(properties, time(Duration.ofMillis(10)));
        }
        setLog(properties);
        return properties;
    }

    private static void setTimes(RaftProperties properties, Duration timeout) {
        Rpc.setTimeoutMin(properties, time(timeout));
        Rpc.setTimeoutMax(properties, time(timeout.plus(timeout.dividedBy(2))));
        Rpc.setSleepTime(properties, time(timeout.dividedBy(10)));
        Rpc.setRequestTimeout(properties, time(timeout.multipliedBy(3)));
        RaftServerConfigKeys.LeaderElection.setLeaderStepDownWaitTime(properties, time(timeout.multipliedBy(2)));
        // A joining node syncs the whole copy before it answers the last part.
        RaftServerConfigKeys.setStagingTimeout(properties, time(timeout.multipliedBy(30)));
        // It would stop for good after a pause of a minute, such as a virtual machine's move.
        RaftServerConfigKeys.setCloseThreshold(properties, time(Duration.ofDays(365)));
    }

    private static void setLog(RaftProperties properties) {
        Log.setSegmentSizeMax(properties, SEGMENT);
        Log.setPreallocatedSize(properties, SizeInBytes.valueOf("1MB"));
        // A follower reads the log late while it takes a checkpoint, and should not have to go to the disk for it.
        int cached = (int) Math.max(2, Math.min(8, Runtime.getRuntime().maxMemory() / 16 / SEGMENT.getSize()));
        Log.setSegmentCacheNumMax(properties, cached);
        Log.setSegmentCacheSizeMax(properties, SizeInBytes.valueOf((cached + 1) * SEGMENT.getSize()));
        Log.Appender.setBufferByteLimit(properties, LONGEST_ENTRY);
        Log.Appender.setSnapshotChunkSizeMax(properties, SizeInBytes.valueOf(Piece.MOST_BYTES));
        Log.setWriteBufferSize(properties, SizeInBytes.valueOf(LONGEST_ENTRY.getSize() + 8));
        Log.setPurgeGap(properties, 1);
        // Each commit would be followed by an entry that records it, and so cost two syncs.
        Log.setLogMetadataEnabled(properties, false);
        // The transport gives it one append at a time, so it needs no thread to put them in order.
        Log.setAppendEntriesComposeEnabled(properties, false);
        // A power cut tears the last write. The default refuses to start then, on every node at once.
        Log.setCorruptionPolicy(properties, Log.CorruptionPolicy.WARN_AND_RETURN);
    }

    private static TimeDuration time(Duration duration) {
        return TimeDuration.valueOf(duration.toMillis(), TimeUnit.MILLISECONDS);
    }
}
