package io.waybill.history;

import org.jspecify.annotations.Nullable;

/** One delivery that an application was handed. Unless a {@link Unit} takes it, it was not consumed. */
public final class Sighting {
    final Reader reader;
    final Item item;
    final int deliveryCount;
    final int checksum;

    volatile @Nullable Unit unit;
    volatile boolean rejected;

    Sighting(Reader reader, Item item, int deliveryCount, int checksum) {
        this.reader = reader;
        this.item = item;
        this.deliveryCount = deliveryCount;
        this.checksum = checksum;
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
