package io.waybill.engine;

import io.waybill.admin.StoreUsage;
import io.waybill.store.Due;
import io.waybill.store.Page;
import io.waybill.store.Row;
import io.waybill.store.Scan;
import io.waybill.store.Snapshot;
import io.waybill.store.Store;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads rows from the store, one read at a time. The engine moves on while a read is under way, so this remembers which
 * rows left memory meanwhile: what the store says of those is out of date.
 */
final class Reads {
    private final Store store;
    private final Effects effects;
    private final Executor engine;
    private final ArrayDeque<Runnable> turns = new ArrayDeque<>();
    private Set<Long> outdated = new HashSet<>();
    private boolean reading;

    Reads(Store store, Effects effects, Executor engine) {
        this.store = store;
        this.effects = effects;
        this.engine = engine;
    }

    /** Queues a scan. It is described when its turn comes, and is skipped if that gives null. */
    void scan(Supplier<@Nullable Scan> describe, Consumer<Page> done) {
        scan(describe, false, done);
    }

    /**
     * Queues a scan for a consumer, which passes over every outdated row. So a lookup need not wait for a sync of the last
     * acknowledgments: their rows count as having left during the read.
     */
    void scanForConsumer(Supplier<@Nullable Scan> describe, Consumer<Page> done) {
        scan(describe, true, done);
    }

    private void scan(Supplier<@Nullable Scan> describe, boolean mayOvertake, Consumer<Page> done) {
        turns.add(() -> {
            Scan scan = describe.get();
            if (scan != null) {
                List<Long> removed = mayOvertake && scan.lookup() != null ? effects.onlyRemovals() : null;
                store.scan(scan, removed == null ? begin(done) : beginAhead(removed, done));
            }
        });
    }

    /** Queues a read of the rows that are due from {@code cursor}. */
    void due(Supplier<Deadlines.Cursor> cursor, LongSupplier nowMs, int maxRows, Consumer<Due> done) {
        turns.add(() -> {
            Deadlines.Cursor from = cursor.get();
            store.due(from.atMs(), from.key(), nowMs.getAsLong(), maxRows, begin(done));
        });
    }

    void piece(long bodyId, int index, Consumer<Optional<byte[]>> done) {
        turns.add(() -> store.piece(bodyId, index, begin(done)));
    }

    void snapshot(Consumer<Snapshot> done) {
        turns.add(() -> store.snapshot(begin(done)));
    }

    void part(Snapshot snapshot, Consumer<Optional<byte[]>> done) {
        turns.add(() -> snapshot.read(begin(done)));
    }

    void usage(Consumer<StoreUsage> done) {
        turns.add(() -> store.usage(begin(done)));
    }

    private <T> Consumer<T> begin(Consumer<T> done) {
        effects.submit();
        return beginAhead(List.of(), done);
    }

    private <T> Consumer<T> beginAhead(List<Long> removed, Consumer<T> done) {
        outdated.addAll(removed);
        reading = true;
        return result -> engine.execute(() -> {
            done.accept(result);
            reading = false;
            if (!outdated.isEmpty()) {
                outdated = new HashSet<>();
            }
        });
    }

    /** Starts the next read, if none is under way. Call it only between tasks. */
    void advance() {
        while (!reading && !turns.isEmpty()) {
            turns.removeFirst().run();
        }
    }

    void leftMemory(long key) {
        if (reading) {
            outdated.add(key);
        }
    }

    /** Runs an action between tasks, after the reads that are queued. */
    void inTurn(Runnable action) {
        turns.add(() -> engine.execute(action));
    }

    /** Returns whether a row left memory during the read that has just ended. */
    boolean isOutdated(long key) {
        return outdated.contains(key);
    }

    /** Returns whether a row that was just read is still as the store says, and is not in memory. */
    boolean isCold(MessageQueue queue, Row row) {
        return !queue.window.holds(row.key()) && !outdated.contains(row.key());
    }
}
