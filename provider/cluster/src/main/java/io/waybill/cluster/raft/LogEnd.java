package io.waybill.cluster.raft;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.server.RaftServerConfigKeys;
import org.apache.ratis.server.raftlog.segmented.LogSegmentPath;
import org.apache.ratis.thirdparty.com.google.protobuf.CodedInputStream;
import org.apache.ratis.thirdparty.com.google.protobuf.CodedOutputStream;

/**
 * Where Ratis stops reading one file of the log, and whether a power cut can have left what follows.
 *
 * <p>A file is filled with zeros before use, so a sector that was never written reads as zeros.
 */
final class LogEnd {
    private static final int HEADER_BYTES = 8;
    private static final int CHECKSUM_BYTES = 4;
    private static final int SECTOR_BYTES = 512;
    private static final int MOST_UNSYNCED_ENTRIES = RaftServerConfigKeys.Log.FORCE_SYNC_NUM_DEFAULT;

    private final byte[] file;
    private int position = HEADER_BYTES;
    private int entries;

    /** The random id in each of a leader's entries. Clients never see it, so no message can pose as entries. */
    private byte[] writer = {};

    LogEnd(LogSegmentPath segment) throws IOException {
        StoredLog.read(segment, this::pass);
        file = Files.readAllBytes(segment.getPath());
    }

    private void pass(LogEntryProto entry) {
        position += span(entry.getSerializedSize());
        entries++;
        if (entry.hasStateMachineLogEntry()) {
            writer = entry.getStateMachineLogEntry().getClientId().toByteArray();
        }
    }

    /** Returns how many entries can be read. */
    int entries() {
        return entries;
    }

    int position() {
        return position;
    }

    /** Returns whether nothing follows the entries that can be read. */
    boolean isClean() {
        return isZero(position, file.length);
    }

    /** Returns whether what follows them may be one unfinished write. The header is synced before any entry. */
    boolean mayBeTorn() {
        return !isZero(0, HEADER_BYTES) && nextEntryLacksASector() && entriesBeyond() <= MOST_UNSYNCED_ENTRIES;
    }

    private boolean nextEntryLacksASector() {
        long end;
        try {
            int length = CodedInputStream.newInstance(file, position, file.length - position)
                    .readRawVarint32();
            end = position + (long) span(Math.max(0, length));
        } catch (IOException cutShort) {
            return true;
        }
        for (int from = position; from < Math.min(end, file.length); from += SECTOR_BYTES - from % SECTOR_BYTES) {
            if (isZero(from, Math.min(file.length, from + SECTOR_BYTES - from % SECTOR_BYTES))) {
                return true;
            }
        }
        return end > file.length;
    }

    /** Counts too few rather than too many. A file has one leader's entries, since each term begins a new one. */
    private long entriesBeyond() {
        return writer.length == 0
                ? 0
                : IntStream.rangeClosed(position, file.length - writer.length)
                        .filter(at -> Arrays.equals(file, at, at + writer.length, writer, 0, writer.length))
                        .count();
    }

    private static int span(int entryBytes) {
        return CodedOutputStream.computeUInt32SizeNoTag(entryBytes) + entryBytes + CHECKSUM_BYTES;
    }

    private boolean isZero(int from, int to) {
        return IntStream.range(from, to).allMatch(at -> file[at] == 0);
    }
}
