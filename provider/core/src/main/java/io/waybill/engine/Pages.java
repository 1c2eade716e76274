package io.waybill.engine;

import io.waybill.selector.Selector;
import io.waybill.store.Deliveries;
import io.waybill.store.Found;
import io.waybill.store.Page;
import io.waybill.store.Row;
import io.waybill.store.Scan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads a queue a bounded page at a time, and joins the rows in memory to those in the store. */
final class Pages {
    static final int MOST_ROWS = 1_000;
    static final long END_KEY = Row.key(Row.DELAYED_LANE + 1, 0);
    private static final long MOST_BYTES = 1 << 20;

    /** The rows that are wanted. {@code filter} also runs on the store's thread, so it may look at nothing else. */
    record Wanted(
            MessageQueue queue,
            @Nullable Selector selector,
            Predicate<Row> filter,
            long fromKey,
            long toKey,
            int maxRows) {
        static Wanted from(MessageQueue queue, long fromKey, Predicate<Row> filter) {
            return new Wanted(queue, null, filter, fromKey, END_KEY, MOST_ROWS);
        }

        boolean matches(Row row, Deliveries deliveries) {
            return filter.test(row) && (selector == null || selector.matches(row.envelope(), deliveries.count() + 1));
        }
    }

    /**
     * What one read found, in order. Entries that came from the store are not in the queue's window.
     *
     * @param next the key to go on from, or -1 at the end
     */
    record Slice(List<Entry> entries, long next, long examined) {}

    private final Backlog backlog;
    private final Reads reads;
    private final Offers offers;

    Pages(Backlog backlog, Reads reads, Offers offers) {
        this.backlog = backlog;
        this.reads = reads;
        this.offers = offers;
    }

    /** Finds the rows as they are when the read begins. Of those in memory, it takes the {@code visible} ones. */
    void look(Wanted wanted, Predicate<Entry> visible, Consumer<Slice> done) {
        backlog.prepareFor(wanted.selector, wanted.queue);
        Reading reading = new Reading(wanted, visible);
        if (wanted.toKey == END_KEY ? wanted.queue.hasColdRows() : wanted.queue.window.whole.hasCold()) {
            reads.scan(reading::begin, page -> done.accept(reading.end(page)));
        } else {
            reading.gatherResident();
            done.accept(reading.end(new Page(List.of(), Page.END)));
        }
    }

    /** Finds rows that {@code done} may remove. It runs as a task of its own, and the slice ends before any row that moved meanwhile. */
    void take(Wanted wanted, Consumer<Slice> done) {
        backlog.prepareFor(wanted.selector, wanted.queue);
        Reading reading = new Reading(wanted, entry -> true);
        reads.scan(reading::begin, page -> {
            Slice slice = reading.end(page);
            int current = 0;
            while (current < slice.entries.size() && reading.isCurrent(slice.entries.get(current))) {
                current++;
            }
            done.accept(reading.cut(slice, current));
        });
    }

    /** One read. Rows move between memory and the store while it is under way. */
    private final class Reading {
        private final Wanted wanted;
        private final Predicate<Entry> visible;
        private final List<Entry> found = new ArrayList<>();
        private final Set<Long> resident = new HashSet<>();
        private final AtomicLong examined = new AtomicLong();

        Reading(Wanted wanted, Predicate<Entry> visible) {
            this.wanted = wanted;
            this.visible = visible;
        }

        void gatherResident() {
            for (Entry entry : wanted.queue.window.entries()) {
                if (entry.key >= wanted.fromKey && entry.key < wanted.toKey) {
                    resident.add(entry.key);
                    if (visible.test(entry) && wanted.matches(entry.row, entry.deliveries)) {
                        found.add(entry);
                    }
                }
            }
        }

        Scan begin() {
            gatherResident();
            Predicate<Found> filter = stored -> {
                if (resident.contains(stored.row().key())) {
                    return false;
                }
                examined.incrementAndGet();
                return wanted.matches(stored.row(), stored.deliveries());
            };
            Selector selector = wanted.selector;
            return new Scan(
                    wanted.queue.id,
                    wanted.fromKey,
                    wanted.toKey,
                    filter,
                    selector == null ? null : selector.lookup(),
                    wanted.maxRows,
                    MOST_BYTES,
                    selector == null ? 0 : selector.effort());
        }

        Slice end(Page page) {
            long resumeKey = page.resumeKey();
            page.rows().forEach(stored -> found.add(Entry.of(wanted.queue, stored)));
            found.removeIf(entry -> entry.key >= resumeKey
                    || wanted.queue.isPurged(entry.key)
                    || (entry.state != Entry.State.HELD && offers.isExpired(entry.row)));
            Collections.sort(found);
            int count = 0;
            for (long bytes = 0; count < found.size() && count < wanted.maxRows && bytes < MOST_BYTES; count++) {
                bytes += found.get(count).weight();
            }
            long residentExamined =
                    resident.stream().filter(key -> key < resumeKey).count();
            return cut(
                    new Slice(found, resumeKey == Page.END ? -1 : resumeKey, examined.get() + residentExamined), count);
        }

        Slice cut(Slice slice, int count) {
            if (count == slice.entries.size()) {
                return slice;
            }
            return new Slice(
                    slice.entries.subList(0, count),
                    slice.entries.get(count).key,
                    slice.examined * count / slice.entries.size());
        }

        boolean isCurrent(Entry entry) {
            return resident.contains(entry.key)
                    ? entry.state != Entry.State.LOOSE
                    : reads.isCold(wanted.queue, entry.row);
        }
    }
}
