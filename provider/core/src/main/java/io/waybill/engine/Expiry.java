package io.waybill.engine;

import io.waybill.store.Due;
import io.waybill.store.Found;
import io.waybill.store.Row;

/** Acts on the timers of messages: time to live, delivery delay and back-off, in memory and in the store. */
final class Expiry {
    private static final int SLICE = 1_000;

    private final Deadlines deadlines;
    private final Reads reads;
    private final Effects effects;
    private final Catalogue catalogue;
    private final Backlog backlog;
    private final Offers offers;
    private final Timers wall;
    private boolean reading;

    Expiry(
            Deadlines deadlines,
            Reads reads,
            Effects effects,
            Catalogue catalogue,
            Backlog backlog,
            Offers offers,
            Timers wall) {
        this.deadlines = deadlines;
        this.reads = reads;
        this.effects = effects;
        this.catalogue = catalogue;
        this.backlog = backlog;
        this.offers = offers;
        this.wall = wall;
    }

    boolean isReading() {
        return reading;
    }

    void run() {
        long nowMs = wall.nowMs();
        Entry entry;
        for (int count = 0; count < SLICE && (entry = deadlines.takeDue(nowMs)) != null; count++) {
            if (entry.state != Entry.State.HELD) {
                offers.offer(entry);
            } else if (entry.queue.role == MessageQueue.Role.OUTGOING) {
                // A link that has stalled must not keep the sender from hearing, though it hears only a doubt.
                if (!offers.discardIfOver(entry)) {
                    deadlines.set(entry, entry.row.expiresAtMs());
                }
            } else if (entry.holder != null && entry.holder.isAhead(entry)) {
                entry.holder.recall();
            }
        }
        if (!reading && deadlines.isColdDue(nowMs)) {
            reading = true;
            reads.due(deadlines::takeCold, wall::nowMs, SLICE, this::act);
        }
        deadlines.rearm(!reading);
    }

    private void act(Due due) {
        for (Found found : due.rows()) {
            Row row = found.row();
            MessageQueue queue = catalogue.withId(row.queueId());
            if (queue != null && reads.isCold(queue, row)) {
                Entry entry = Entry.of(queue, found);
                if (!offers.discardIfOver(entry)) {
                    endDelay(entry);
                }
            }
        }
        deadlines.noteCold(due.nextDueAtMs(), due.nextKey());
        // Waiting for the store keeps a million expiries from piling their effects up in memory.
        effects.whenStored(() -> {
            reading = false;
            deadlines.rearm(true);
        });
    }

    private void endDelay(Entry entry) {
        Row row = entry.row;
        if (entry.lane() == Row.DELAYED_LANE) {
            backlog.endDelay(entry);
        } else {
            // The clock has been set back since the read.
            deadlines.noteCold(row.dueAtMs(), row.key());
        }
    }
}
