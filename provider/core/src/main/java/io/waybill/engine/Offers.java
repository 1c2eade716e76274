package io.waybill.engine;

import io.waybill.MessageClass;
import io.waybill.store.Deliveries;
import io.waybill.store.Row;

/** Decides what happens to a message that has been given back, read from the store, or woken by a timer. */
final class Offers {
    private static final long LONGEST_BACKOFF_MS = 3_600_000;
    /** A system queue never gives up on a message, so its waits stop growing where a default queue's end. */
    private static final int SYSTEM_DOUBLINGS = 4;

    private final Backlog backlog;
    private final Fates fates;
    private final Timers wall;
    private final Identity identity;

    Offers(Backlog backlog, Fates fates, Timers wall, Identity identity) {
        this.identity = identity;
        this.backlog = backlog;
        this.fates = fates;
        this.wall = wall;
    }

    /** Makes an entry that is in its queue's window deliverable, unless its time is up or has not come. */
    void offer(Entry entry) {
        if (discardIfOver(entry)) {
            return;
        }
        if (entry.hasBackedOff() && entry.deliveries.notBeforeMs() > wall.nowMs()) {
            backlog.makeWait(entry);
        } else {
            backlog.makeReady(entry);
        }
    }

    /** Discards an entry that is purged, expired or at its delivery limit, and returns whether it was. */
    boolean discardIfOver(Entry entry) {
        MessageQueue queue = entry.queue;
        int limit = queue.role == MessageQueue.Role.SYSTEM ? 0 : queue.settings.maxDeliveries();
        if (queue.deleted) {
            String what = queue.subscriber == null ? "queue" : "subscription";
            fates.discard(entry, MessageClass.NACK_Q_DELETED, "The " + what + " was deleted with the message in it.");
        } else if (queue.isPurged(entry.key)) {
            queue.discarded++;
            fates.discard(entry, MessageClass.NACK_Q_PURGED, "The queue was purged.");
        } else if (isExpired(entry.row)) {
            fates.discard(
                    entry,
                    MessageClass.NACK_RECEIVE_TIMEOUT,
                    "The time to live ended before the message was received.");
        } else if (queue.role == MessageQueue.Role.OUTGOING && isDisowned(entry.row)) {
            fates.discard(
                    entry,
                    MessageClass.NACK_SOURCE_COMPUTER_GUID_CHANGED,
                    "The queue manager got a new GUID while the message waited to leave. Sending it could duplicate it.");
        } else if (limit != 0 && entry.deliveries.charged() >= limit) {
            fates.discard(
                    entry,
                    MessageClass.NACK_RECEIVE_REJECTED,
                    "The message reached its limit of " + limit + " deliveries.");
        } else {
            return false;
        }
        return true;
    }

    private boolean isDisowned(Row row) {
        return row.transactional()
                && !row.envelope().isForeign()
                && !row.envelope().source().equals(identity.guid());
    }

    boolean isExpired(Row row) {
        return row.expiresAtMs() != Row.NEVER && row.expiresAtMs() <= wall.nowMs();
    }

    /** Takes back a delivery that no application saw. */
    void giveBack(Entry entry) {
        Deliveries before = entry.deliveries;
        takeBack(entry, new Deliveries(before.count(), before.charged(), false, before.notBeforeMs()));
    }

    /** Takes back a delivery that an application may have seen; if {@code charged}, as a failure. */
    void redeliver(Entry entry, boolean charged) {
        entry.queue.traffic.redelivered++;
        takeBack(entry, after(entry.queue, entry.deliveries, charged));
    }

    private void takeBack(Entry entry, Deliveries deliveries) {
        Receiver holder = entry.holder;
        backlog.loosen(entry);
        if (holder != null) {
            backlog.takeUpAside(entry.queue, holder);
        }
        backlog.setDeliveries(entry, deliveries);
        offer(entry);
    }

    /** Returns the history of a row after one more delivery that was not settled. */
    Deliveries after(MessageQueue queue, Deliveries before, boolean charged) {
        int failures = before.charged() + (charged ? 1 : 0);
        int doublings = failures - queue.settings.immediateDeliveries();
        long notBeforeMs = before.notBeforeMs();
        if (charged && doublings >= 0) {
            int most = queue.role == MessageQueue.Role.SYSTEM ? SYSTEM_DOUBLINGS : Integer.SIZE;
            long firstMs = queue.settings.backoff().toMillis();
            long doubledMs = Math.min(firstMs, LONGEST_BACKOFF_MS) << Math.min(doublings, most);
            notBeforeMs = wall.nowMs() + Math.max(firstMs, Math.min(doubledMs, LONGEST_BACKOFF_MS));
        }
        return new Deliveries(before.count() + 1, failures, false, notBeforeMs);
    }
}
