package io.waybill.history;

import org.jspecify.annotations.Nullable;

/** One delivery that an application was handed. Unless a {@link Unit} takes it, it was not consumed. */
public final class Sighting {
    final Reader reader;
    final Item item;
    final int deliveryCount;
    final int checksum;
    final long tick;
    final long elapsedMs;

    volatile @Nullable Unit unit;
    volatile boolean rejected;

    Sighting(Reader reader, Item item, int deliveryCount, int checksum, long tick, long elapsedMs) {
        this.reader = reader;
        this.item = item;
        this.deliveryCount = deliveryCount;
        this.checksum = checksum;
        this.tick = tick;
        this.elapsedMs = elapsedMs;
    }

    /** Returns whether it may have been sent before {@code seenFirst}, to another consumer that was then cut off. */
    boolean mayBeOlderThan(Sighting seenFirst) {
        return deliveryCount < seenFirst.deliveryCount
                && !reader.equals(seenFirst.reader)
                && !reader.closedInOrder
                && reader.span.from < seenFirst.tick;
    }

    Unit.Outcome outcome() {
        Unit settling = unit;
        return settling == null ? Unit.Outcome.REFUSED : settling.outcome;
    }

    @Override
    public String toString() {
        return "delivery " + deliveryCount
                + (unit == null ? " unsettled" : (rejected ? " rejected in " : " in ") + unit);
    }
}
