package io.waybill.cluster.raft;

import io.waybill.cluster.data.CommitNote;
import io.waybill.cluster.data.NodeDirectory;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.ratis.server.raftlog.segmented.LogSegmentPath;

/**
 * Tells a write that a power cut tore from damage. Ratis drops the rest of its log at either. After damage the node
 * would forget entries that it had confirmed, and could then help to elect a leader that lacks them.
 */
final class LogCheck {
    private LogCheck() {}

    /** Refuses a log that lacks entries which were once synced, and describes a torn write at its end. */
    static Optional<String> run(List<LogSegmentPath> segments, NodeDirectory directory) throws IOException {
        long reached = directory.readMark().index();
        Optional<String> tornEnd = Optional.empty();
        for (int i = 0; i < segments.size(); i++) {
            LogSegmentPath segment = segments.get(i);
            String name = String.valueOf(segment.getPath().getFileName());
            long first = firstIndex(name);
            if (first > reached + 1) {
                throw directory.damaged("its log lacks entry " + (reached + 1) + ", before " + name);
            }
            LogEnd end = new LogEnd(segment);
            reached = Math.max(reached, first + end.entries() - 1);
            if (!end.isClean()) {
                String where = "at position " + end.position() + " of " + name;
                // Ratis syncs a file before it begins the next.
                if (i < segments.size() - 1 || !end.mayBeTorn()) {
                    throw directory.damaged("its log has a bad entry " + where);
                }
                tornEnd = Optional.of("The log ends with an unfinished write " + where + ", which is dropped.");
            }
        }
        long committed = new CommitNote(directory).index();
        if (reached < committed) {
            throw directory.damaged(
                    "its log can be read up to entry " + reached + ", but had reached entry " + committed);
        }
        return tornEnd;
    }

    /** Ratis names a file {@code log_FIRST-LAST} or {@code log_inprogress_FIRST}. */
    private static long firstIndex(String name) {
        return Long.parseLong(name.replaceAll("^\\D+|-\\d+$", ""));
    }
}
