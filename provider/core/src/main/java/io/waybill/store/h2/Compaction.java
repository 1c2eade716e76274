package io.waybill.store.h2;

import io.waybill.message.Body;
import io.waybill.message.Head;
import java.util.function.LongSupplier;
import org.h2.mvstore.FileStore;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.RandomAccessStore;

/**
 * Shrinks the H2 file in steps. Queues empty their chunks in order and H2 reuses that space by itself, so a busy store
 * puts up with more waste than an idle one: what it would move is likely to be received soon.
 */
final class Compaction {
    private static final long TOLERATED_BYTES = 1 << 20;
    private static final long TOLERATED_BYTES_WHEN_BUSY = 64 << 20;
    private static final int LEAST_LIVE_PERCENT = 50;
    private static final int LEAST_LIVE_PERCENT_WHEN_BUSY = 25;
    private static final int REWRITE_BELOW_PERCENT = 70;
    private static final int REWRITE_BELOW_PERCENT_WHEN_BUSY = 40;

    /** H2 skips a chunk that is larger than what it is asked to move. It moves them one at a time. */
    private static final long MOVE_BYTES = 48 << 20;

    private Compaction() {}

    static boolean isWasteful(MVStore store, boolean idle) {
        long size = store.getFileStore().size();
        long live = liveBytes(store.getFileStore());
        return size - live > (idle ? TOLERATED_BYTES : TOLERATED_BYTES_WHEN_BUSY)
                && live * 100 < size * (idle ? LEAST_LIVE_PERCENT : LEAST_LIVE_PERCENT_WHEN_BUSY);
    }

    static long steps(MVStore store, long stepBytes) {
        return 4 * (H2File.VERSIONS_KEPT + 1) + 2 * liveBytes(store.getFileStore()) / stepBytes;
    }

    private static long liveBytes(FileStore<?> file) {
        return file.size() * file.getFillRate() / 100 * file.getChunksFillRate() / 100;
    }

    static void step(MVStore store, long stepBytes, boolean idle, LongSupplier spareBytes) {
        // A chunk with more live bytes than the limit is never chosen, and chunks outgrow a checkpoint by one record.
        int rewriteBytes = (int) Math.min(stepBytes + Body.PIECE_BYTES + Head.MAX_BYTES, spareBytes.getAsLong());
        if (store.compact(idle ? REWRITE_BELOW_PERCENT : REWRITE_BELOW_PERCENT_WHEN_BUSY, rewriteBytes)) {
            store.commit();
        }
        int movingAtPercent = idle ? REWRITE_BELOW_PERCENT : LEAST_LIVE_PERCENT_WHEN_BUSY;
        ((RandomAccessStore) store.getFileStore())
                .compactMoveChunks(movingAtPercent, Math.min(MOVE_BYTES, spareBytes.getAsLong()), store);
    }
}
