package io.waybill.engine;

import io.waybill.message.Envelope;
import io.waybill.selector.Selector;
import io.waybill.store.Deliveries;
import io.waybill.store.Found;
import io.waybill.store.Page;
import io.waybill.store.Row;
import io.waybill.store.Scan;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A queue as the consumers with one selector see it. Every matching row below a lane's cursor is in memory; rows from
 * the cursor on may be <i>cold</i>, in the store alone.
 */
final class View {
    private static final int LANES = Row.DELAYED_LANE;

    final @Nullable Selector selector;
    final ReadyEntries ready = new ReadyEntries();
    final List<Receiver> receivers = new ArrayList<>(1);
    final ArrayDeque<Receiver> hungry = new ArrayDeque<>(1);
    boolean loading;
    /** Wakes the link that takes an outgoing queue's messages, while it is up. */
    @Nullable
    Runnable forwarder;

    private final long[] coldFrom = warm();
    private long @Nullable [] wentColdDuringRead;
    private long firstCold = Page.END;
    private long bytes;
    private int retries;

    View(@Nullable Selector selector) {
        this.selector = selector;
    }

    private static long[] warm() {
        long[] cursors = new long[LANES];
        Arrays.fill(cursors, Page.END);
        return cursors;
    }

    boolean matches(Envelope envelope, Deliveries deliveries) {
        return selector == null || selector.matches(envelope, deliveries.count() + 1);
    }

    boolean isConsumed() {
        return forwarder != null || !receivers.isEmpty();
    }

    boolean matches(Entry entry) {
        return matches(entry.envelope(), entry.deliveries);
    }

    void add(Entry entry) {
        if (matches(entry)) {
            ready.add(entry);
            bytes += entry.weight();
            retries += entry.isRetry() ? 1 : 0;
        }
    }

    void remove(Entry entry) {
        if (ready.remove(entry)) {
            bytes -= entry.weight();
            retries -= entry.isRetry() ? 1 : 0;
        }
    }

    long bytes() {
        return bytes;
    }

    /** Returns the next entry in order, or null if there is none or a cold row may come before it. */
    @Nullable
    Entry first() {
        Entry first = ready.first();
        return first == null || first.key >= firstCold ? null : first;
    }

    @Nullable
    Entry firstRetry() {
        return retries > 0 ? ready.first(Entry::isRetry) : null;
    }

    boolean hasCold() {
        return firstCold != Page.END;
    }

    boolean isCold(int lane) {
        return coldFrom[lane] != Page.END;
    }

    void markCold(long key) {
        int lane = Row.lane(key);
        coldFrom[lane] = Math.min(coldFrom[lane], key);
        firstCold = Math.min(firstCold, key);
        if (wentColdDuringRead != null) {
            wentColdDuringRead[lane] = Math.min(wentColdDuringRead[lane], key);
        }
    }

    void markAllCold() {
        for (int lane = 0; lane < LANES; lane++) {
            markCold(Row.key(lane, 0));
        }
    }

    void markColdLike(View other) {
        System.arraycopy(other.coldFrom, 0, coldFrom, 0, LANES);
        firstCold = other.firstCold;
    }

    /** Describes the read of the next cold rows. */
    Scan beginRead(long queueId, int maxRows, long maxBytes) {
        int lastLane = LANES - 1;
        while (!isCold(lastLane)) {
            lastLane--;
        }
        wentColdDuringRead = warm();
        return scan(queueId, selector, firstCold, Row.key(lastLane + 1, 0), maxRows, maxBytes);
    }

    static Scan scan(long queueId, @Nullable Selector selector, long from, long to, int maxRows, long maxBytes) {
        if (selector == null) {
            return new Scan(queueId, from, to, null, null, maxRows, maxBytes);
        }
        Predicate<Found> filter = found ->
                selector.matches(found.row().envelope(), found.deliveries().count() + 1);
        return new Scan(queueId, from, to, filter, selector.lookup(), maxRows, maxBytes, selector.effort());
    }

    /** Moves the cursors past what was read, but not past a row that went cold meanwhile. */
    void endRead(long resumeKey) {
        long[] missed = Objects.requireNonNull(wentColdDuringRead);
        wentColdDuringRead = null;
        firstCold = Page.END;
        for (int lane = 0; lane < LANES; lane++) {
            long cursor = resumeKey >= Row.key(lane + 1, 0) ? Page.END : Math.max(coldFrom[lane], resumeKey);
            coldFrom[lane] = Math.min(cursor, missed[lane]);
            firstCold = Math.min(firstCold, coldFrom[lane]);
        }
    }
}
