package io.waybill.cluster.raft;

import io.waybill.cluster.data.NodeDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.ratis.server.raftlog.segmented.LogSegmentPath;
import org.apache.ratis.thirdparty.com.google.protobuf.CodedInputStream;
import org.apache.ratis.thirdparty.com.google.protobuf.CodedOutputStream;

/**
 * Tells a write that a power cut tore from damage. Ratis drops the rest of its log at either. After damage the node would
 * forget entries that it had confirmed, and could then help to elect a leader that lacks them.
 *
 * <p>A file is filled with zeros before use, so a sector that was never written reads as zeros. One that is damaged
 * hardly ever does.
 */
final class LogEnd {
    private static final int HEADER_BYTES = 8;
    private static final int CHECKSUM_BYTES = 4;
    private static final int SECTOR_BYTES = 512;

    private LogEnd() {}

    /** Refuses a file whose first unreadable entry was written whole. */
    static void check(LogSegmentPath segment, NodeDirectory directory) throws IOException {
        AtomicInteger readable = new AtomicInteger(HEADER_BYTES);
        StoredLog.read(segment, entry -> readable.addAndGet(span(entry.getSerializedSize())));
        byte[] file = Files.readAllBytes(segment.getPath());
        int start = readable.get();
        if (isZero(file, start, file.length)) {
            return;
        }
        String where = "at position " + start + " of " + segment.getPath().getFileName();
        if (!isTorn(file, start)) {
            throw directory.damaged("its log has a bad entry " + where);
        }
        System.getLogger(LogEnd.class.getName())
                .log(
                        System.Logger.Level.WARNING,
                        "The log ends with an unfinished write " + where + ", which is dropped.");
    }

    private static boolean isTorn(byte[] file, int start) {
        long end;
        try {
            end = start
                    + (long) span(Math.max(
                            0,
                            CodedInputStream.newInstance(file, start, file.length - start)
                                    .readRawVarint32()));
        } catch (IOException cutShort) {
            return true;
        }
        for (int from = start; from < Math.min(end, file.length); from += SECTOR_BYTES - from % SECTOR_BYTES) {
            if (isZero(file, from, Math.min(file.length, from + SECTOR_BYTES - from % SECTOR_BYTES))) {
                return true;
            }
        }
        return end > file.length;
    }

    private static int span(int entryBytes) {
        return CodedOutputStream.computeUInt32SizeNoTag(entryBytes) + entryBytes + CHECKSUM_BYTES;
    }

    private static boolean isZero(byte[] file, int from, int to) {
        return IntStream.range(from, to).allMatch(at -> file[at] == 0);
    }
}
