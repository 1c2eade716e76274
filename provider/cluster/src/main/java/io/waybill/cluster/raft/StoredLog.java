package io.waybill.cluster.raft;

import io.waybill.cluster.data.NodeData;
import io.waybill.cluster.data.NodeDirectory;
import io.waybill.cluster.data.Piece;
import io.waybill.store.disk.DiskFile;
import io.waybill.store.disk.LocalDisk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.server.RaftServerConfigKeys.Log.CorruptionPolicy;
import org.apache.ratis.server.raftlog.segmented.LogSegment;
import org.apache.ratis.server.raftlog.segmented.LogSegmentPath;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.jspecify.annotations.Nullable;

/** Raft's log as files, read in order while no server runs on it. One thread uses it. */
public final class StoredLog implements NodeData.Entries {
    private final Deque<LogSegmentPath> segments = new ArrayDeque<>();
    private final NavigableMap<Long, LogEntryProto> loaded = new TreeMap<>();
    private final NodeDirectory directory;

    public StoredLog(NodeDirectory directory) throws IOException {
        Tuning.quieten();
        this.directory = directory;
        if (!Files.isDirectory(folder(directory))) {
            throw directory.damaged("its log is missing");
        }
        try (Stream<Path> files = Files.list(folder(directory))) {
            files.map(LogSegmentPath::matchLogSegment)
                    .filter(Objects::nonNull)
                    .sorted(Comparator.comparing(LogSegmentPath::getStartEnd))
                    .forEach(segments::add);
        }
    }

    /** Refuses a log that is damaged, before Ratis would cut it short there. */
    static void checkEnd(NodeDirectory directory) throws IOException {
        StoredLog log = new StoredLog(directory);
        log.check()
                .ifPresent(torn -> System.getLogger(StoredLog.class.getName()).log(System.Logger.Level.WARNING, torn));
        if (!log.segments.isEmpty()) {
            // Ratis takes all that it finds for synced, which the last write of a killed process is not.
            try (DiskFile newest = new LocalDisk(folder(directory))
                    .open(String.valueOf(log.segments.getLast().getPath().getFileName()))) {
                newest.sync();
            }
        }
    }

    /** Refuses a log that is damaged, and describes a torn write at its end. Call it before reading any entry. */
    public Optional<String> check() throws IOException {
        Path votes = folder(directory).resolve("raft-meta");
        if (Files.exists(votes) && Files.size(votes) == 0) {
            throw directory.damaged("its record of votes is empty, as a full disk can leave it");
        }
        return LogCheck.run(List.copyOf(segments), directory);
    }

    static void read(LogSegmentPath segment, Consumer<LogEntryProto> reader) throws IOException {
        LogSegment.readSegmentFile(
                segment.getPath().toFile(),
                segment.getStartEnd(),
                Tuning.LONGEST_ENTRY,
                CorruptionPolicy.WARN_AND_RETURN,
                null,
                reader);
    }

    static Path folder(NodeDirectory directory) {
        return directory.log().resolve(directory.card().group().toString()).resolve("current");
    }

    /** Returns the size of the log, which may be changing. */
    public static long bytes(NodeDirectory directory) throws IOException {
        try (Stream<Path> files = Files.list(folder(directory))) {
            return files.mapToLong(file -> file.toFile().length()).sum();
        }
    }

    static @Nullable Entry entry(@Nullable LogEntryProto entry) {
        if (entry == null) {
            return null;
        }
        ByteString content = entry.getStateMachineLogEntry().getLogData();
        return new Entry(
                entry.getTerm(), entry.hasStateMachineLogEntry() ? Piece.decode(content.asReadOnlyByteBuffer()) : null);
    }

    @Override
    public @Nullable Entry at(long index) throws IOException {
        while (loaded.ceilingKey(index) == null && !segments.isEmpty()) {
            loaded.clear();
            read(segments.remove(), entry -> loaded.put(entry.getIndex(), entry));
        }
        if (!loaded.containsKey(index) && loaded.ceilingKey(index) != null) {
            throw directory.damaged("its log lacks entry " + index);
        }
        return entry(loaded.get(index));
    }
}
