package io.waybill.engine;

import io.waybill.store.Deliveries;
import io.waybill.store.Found;
import io.waybill.store.Row;
import java.util.List;
import java.util.Objects;

/** Hands ready messages to consumers that have credit, and reads ahead from the store for them. */
final class Dispatch {
    private static final int PAGE_ROWS = 2_000;
    private static final long PAGE_BYTES = 1 << 20;
    private static final long READ_AHEAD_BYTES = 2 << 20;

    private final Backlog backlog;
    private final Offers offers;
    private final Recalls recalls;
    private final Reads reads;
    private final Budget budget;
    private final Effects effects;
    private final Timers wall;
    private final Timers uptime;

    Dispatch(
            Backlog backlog,
            Offers offers,
            Recalls recalls,
            Reads reads,
            Budget budget,
            Effects effects,
            Timers wall,
            Timers uptime) {
        this.backlog = backlog;
        this.offers = offers;
        this.recalls = recalls;
        this.reads = reads;
        this.budget = budget;
        this.effects = effects;
        this.wall = wall;
        this.uptime = uptime;
    }

    void serve(MessageQueue queue) {
        if (!queue.receivers.isEmpty() && !queue.deleted) {
            List<View> views = queue.window.views;
            for (int i = 0; i < views.size() && !queue.paused; i++) {
                serve(queue, views.get(i));
            }
            if (!queue.attention.polling.isEmpty()) {
                answerHopelessPolls(queue);
            }
        }
        Runnable forwarder = queue.window.whole.forwarder;
        if (forwarder != null) {
            forwarder.run();
        }
        recalls.afterDispatch(queue);
    }

    private void serve(MessageQueue queue, View view) {
        Entry urgent = queue.attention.slowestLane > 0 ? view.first() : null;
        if (urgent != null && urgent.lane() < queue.attention.slowestLane) {
            recalls.makeWayFor(urgent, view);
        }
        if (queue.groups.asideBytes() > 0) {
            serveAside(queue, view);
        }
        while (!view.hungry.isEmpty() && !isCongested(queue, view)) {
            Entry entry = queue.isHoldingBack() ? view.firstRetry() : view.first();
            if (entry == null) {
                break;
            }
            String group = entry.group();
            if (group == null) {
                deliver(view.hungry.getFirst(), entry);
            } else {
                deliverToOwner(group, view.hungry.getFirst(), entry);
            }
        }
        if (view.hasCold() && !view.loading && needsRows(queue, view)) {
            load(queue, view);
        }
    }

    private void serveAside(MessageQueue queue, View view) {
        for (Receiver receiver : view.receivers) {
            Entry entry;
            while (receiver.hasCredit()
                    && !queue.isHoldingBack()
                    && (entry = queue.groups.firstAside(receiver)) != null) {
                deliverToOwner(Objects.requireNonNull(entry.group()), receiver, entry);
            }
        }
    }

    /** Once this much waits for busy groups, the rest of the queue waits too, so that memory stays bounded. */
    private boolean isCongested(MessageQueue queue, View view) {
        return queue.groups.asideBytes() > 0 && queue.groups.asideBytes() > budget.of(view);
    }

    private void deliverToOwner(String group, Receiver candidate, Entry entry) {
        Groups groups = entry.queue.groups;
        if (groups.isBackingOff(group)) {
            backlog.setAside(entry, group);
            return;
        }
        Receiver owner = groups.claim(group, candidate);
        Entry earlier = groups.firstAside(owner);
        if (!owner.view.matches(entry)) {
            deliver(candidate, entry);
        } else if (owner.hasCredit() && (earlier == null || earlier.key >= entry.key)) {
            deliver(owner, entry);
        } else {
            backlog.setAside(entry, owner);
        }
    }

    private void deliver(Receiver receiver, Entry entry) {
        MessageQueue queue = entry.queue;
        if (offers.discardIfOver(entry)) {
            return;
        }
        backlog.hold(entry, receiver);
        if (budget.isHeldTight()) {
            backlog.unloadBody(entry);
        }
        long gate = queue.attention.gate;
        if (entry.row.durable()) {
            Deliveries past = entry.deliveries;
            backlog.setDeliveries(entry, new Deliveries(past.count(), past.charged(), true, past.notBeforeMs()));
            gate = effects.gate();
        }
        entry.deliveredAtUptimeMs = queue.receivers.size() > 1 ? uptime.nowMs() : 0;
        queue.attention.slowestLane = Math.max(queue.attention.slowestLane, entry.lane());
        long expiresAtMs = entry.row.expiresAtMs();
        long remainingMs = expiresAtMs == Row.NEVER ? 0 : Math.max(1, expiresAtMs - wall.nowMs());
        receiver.session.outbox.tell(receiver.deliver(entry, remainingMs), gate);
        receiver.answerPoll();
    }

    private boolean needsRows(MessageQueue queue, View view) {
        if (view.receivers.isEmpty() || queue.isHoldingBack() || isCongested(queue, view)) {
            return false;
        }
        if (!view.hungry.isEmpty()) {
            return view.first() == null;
        }
        return view.receivers.get(0).hasAppetite()
                && !budget.isTight()
                && view.bytes() < Math.min(READ_AHEAD_BYTES, budget.of(view) / 2);
    }

    /** Reads the view's next cold rows. */
    void load(MessageQueue queue, View view) {
        view.loading = true;
        reads.scanForConsumer(
                () -> {
                    view.loading = view.isConsumed();
                    long maxBytes = Math.max(1, Math.min(PAGE_BYTES, budget.of(view) / 2));
                    return view.loading ? view.beginRead(queue.id, PAGE_ROWS, maxBytes) : null;
                },
                page -> {
                    view.loading = false;
                    for (Found found : page.rows()) {
                        if (reads.isCold(queue, found.row())) {
                            Entry entry = Entry.of(queue, found);
                            queue.window.put(entry);
                            offers.offer(entry);
                        }
                    }
                    view.endRead(page.resumeKey());
                    backlog.touch(queue);
                });
    }

    private void answerHopelessPolls(MessageQueue queue) {
        for (Receiver poller : List.copyOf(queue.attention.polling)) {
            if (!poller.view.loading && !recalls.recallFor(poller)) {
                poller.answerPoll();
            }
        }
    }
}
