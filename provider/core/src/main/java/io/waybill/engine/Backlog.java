package io.waybill.engine;

import io.waybill.message.Body;
import io.waybill.message.Envelope;
import io.waybill.message.Stamp;
import io.waybill.selector.Selector;
import io.waybill.store.Deliveries;
import io.waybill.store.Effect;
import io.waybill.store.Row;
import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts rows into queues and takes them out, and moves them between memory and the store. It decides no fate. */
final class Backlog {
    private static final long MOST_SELECTOR_STEPS = 32 << 20;

    private final Effects effects;
    private final Identity identity;
    private final Bodies bodies;
    private final Reads reads;
    private final Deadlines deadlines;
    private final Budget budget;
    private final Timers wall;
    private final ArrayDeque<MessageQueue> changed = new ArrayDeque<>();

    Backlog(
            Effects effects,
            Identity identity,
            Bodies bodies,
            Reads reads,
            Deadlines deadlines,
            Budget budget,
            Timers wall) {
        this.effects = effects;
        this.identity = identity;
        this.bodies = bodies;
        this.reads = reads;
        this.deadlines = deadlines;
        this.budget = budget;
        this.wall = wall;
    }

    /** Adds a message that has no timers. */
    void add(MessageQueue queue, Letter letter) {
        add(queue, letter, wall.nowMs(), Row.NEVER, 0);
    }

    /** Adds a message; {@code deliverAtMs} is 0 unless it is delayed. */
    void add(MessageQueue queue, Letter letter, long arrivedAtMs, long expiresAtMs, long deliverAtMs) {
        int lane = deliverAtMs == 0 ? laneOf(queue, letter.envelope()) : Row.DELAYED_LANE;
        add(queue, Row.key(lane, identity.next()), letter, arrivedAtMs, expiresAtMs, deliverAtMs);
    }

    /** Adds a message under a number that was set aside for it, which is then its key. */
    void addAt(MessageQueue queue, long sequence, Letter letter, long expiresAtMs) {
        add(queue, Row.key(0, sequence), letter, wall.nowMs(), expiresAtMs, 0);
    }

    private void add(
            MessageQueue queue, long key, Letter letter, long arrivedAtMs, long expiresAtMs, long deliverAtMs) {
        Envelope envelope = letter.envelope();
        Row row = new Row(
                queue.id,
                key,
                envelope,
                queue.durable && letter.durable(),
                letter.transactional(),
                arrivedAtMs,
                expiresAtMs,
                deliverAtMs);
        queue.messages++;
        queue.traffic.arrived++;
        queue.bytes += envelope.size();
        bodies.hold(envelope.body(), row.durable());
        boolean resident = deliverAtMs == 0 && isWanted(queue, envelope);
        if (row.durable() || !resident) {
            effects.add(new Effect.PutRow(row));
        }
        if (resident) {
            Entry entry = new Entry(queue, row, Deliveries.NONE, row.durable());
            queue.window.put(entry);
            makeReady(entry);
        } else {
            noteCold(queue, row, Deliveries.NONE);
        }
    }

    /** Moves a delayed row into its lane. It has neither left nor arrived again. */
    void endDelay(Entry entry) {
        add(entry.queue, Letter.of(entry.row), entry.row.arrivedAtMs(), entry.row.expiresAtMs(), 0);
        remove(entry);
        entry.queue.traffic.arrived--;
        entry.queue.traffic.removed--;
    }

    /** Between queue managers, messages keep the order in which they were sent. */
    private static int laneOf(MessageQueue queue, Envelope envelope) {
        return queue.isForLink() ? 0 : 9 - envelope.head().priority();
    }

    /** Returns whether a message that arrived now would be kept in memory. */
    boolean isWanted(MessageQueue queue, Envelope envelope) {
        List<View> views = queue.window.views;
        for (int i = 0; i < views.size(); i++) {
            View view = views.get(i);
            if (!view.isCold(laneOf(queue, envelope))
                    && view.bytes() < budget.of(view)
                    && view.matches(envelope, Deliveries.NONE)) {
                return true;
            }
        }
        return false;
    }

    private void noteCold(MessageQueue queue, Row row, Deliveries deliveries) {
        if (Row.lane(row.key()) != Row.DELAYED_LANE) {
            queue.window.markCold(row, deliveries);
            touch(queue);
        }
        deadlines.noteCold(row.dueAtMs(), row.key());
    }

    void makeReady(Entry entry) {
        loosen(entry);
        entry.state = Entry.State.READY;
        entry.queue.window.show(entry);
        budget.add(entry.weight());
        deadlines.set(entry, entry.row.expiresAtMs());
        touch(entry.queue);
    }

    void makeWait(Entry entry) {
        loosen(entry);
        entry.state = Entry.State.WAITING;
        entry.queue.troubled++;
        String group = entry.group();
        if (group != null) {
            entry.queue.groups.countBackingOff(group, 1);
        }
        deadlines.set(entry, Math.min(entry.deliveries.notBeforeMs(), entry.row.expiresAtMs()));
    }

    /** Sets an entry aside until {@code awaited}, a consumer or a group, is free. */
    void setAside(Entry entry, Object awaited) {
        loosen(entry);
        entry.state = Entry.State.ASIDE;
        entry.queue.groups.setAside(awaited, entry);
    }

    void takeUpAside(MessageQueue queue, Object awaited) {
        for (Entry entry; (entry = queue.groups.firstAside(awaited)) != null; ) {
            makeReady(entry);
        }
    }

    /** Gives an entry to a consumer, or with null to a recovered branch. */
    void hold(Entry entry, @Nullable Receiver holder) {
        loosen(entry);
        entry.state = Entry.State.HELD;
        entry.holder = holder;
        budget.addHeld(entry.weight());
        entry.queue.troubled += entry.hasBackedOff() ? 1 : 0;
        if (holder != null) {
            holder.held++;
        }
    }

    /** Takes an entry out of its present state. */
    void loosen(Entry entry) {
        Entry.State state = entry.state;
        entry.state = Entry.State.LOOSE;
        switch (state) {
            case READY -> {
                entry.queue.window.hide(entry);
                budget.add(-entry.weight());
            }
            case ASIDE -> entry.queue.groups.takeUp(entry);
            case WAITING -> endWait(entry);
            case HELD -> endHold(entry);
            case LOOSE -> {}
        }
    }

    private void endWait(Entry entry) {
        entry.queue.troubled--;
        String group = entry.group();
        if (group != null) {
            entry.queue.groups.countBackingOff(group, -1);
            takeUpAside(entry.queue, group);
        }
        touch(entry.queue);
    }

    private void endHold(Entry entry) {
        Receiver holder = entry.holder;
        entry.holder = null;
        budget.addHeld(-entry.weight());
        entry.rejection = null;
        entry.queue.troubled -= entry.hasBackedOff() ? 1 : 0;
        if (holder != null) {
            holder.held--;
            releaseGroupsIfDone(holder);
        }
        touch(entry.queue);
    }

    /** A group moves only when its consumer has left and settled all it took, or a rollback could reorder it. */
    void releaseGroupsIfDone(Receiver receiver) {
        if (receiver.closed && receiver.held == 0) {
            receiver.queue.groups.release(receiver);
            takeUpAside(receiver.queue, receiver);
        }
    }

    void setDeliveries(Entry entry, Deliveries deliveries) {
        entry.deliveries = deliveries;
        if (entry.row.durable()) {
            effects.add(new Effect.SetDeliveries(entry.queue.id, entry.key, deliveries, true));
        }
    }

    /** Changes the stamp of a row, whether it is in memory or has just been read. */
    void restamp(Entry entry, Stamp stamp) {
        boolean ready = entry.state == Entry.State.READY;
        if (ready) {
            loosen(entry);
        }
        entry.row = entry.row.withEnvelope(entry.envelope().withStamp(stamp));
        if (entry.inStore) {
            effects.add(new Effect.PutRow(entry.row));
        }
        if (ready) {
            makeReady(entry);
        } else if (!entry.queue.window.holds(entry.key)) {
            noteCold(entry.queue, entry.row, entry.deliveries);
        }
    }

    /** Removes a row for good, whether it was in memory or has just been read. */
    void remove(Entry entry) {
        MessageQueue queue = entry.queue;
        if (entry.state == Entry.State.HELD && entry.rejection == null) {
            queue.traffic.consumed++;
        } else {
            queue.traffic.removed++;
        }
        forget(entry);
        queue.messages--;
        queue.bytes -= entry.envelope().size();
        if (entry.inStore) {
            effects.add(new Effect.RemoveRow(queue.id, entry.key, entry.row.durable()));
        }
        bodies.release(entry.envelope().body(), entry.row.durable());
        touch(queue);
    }

    private void forget(Entry entry) {
        loosen(entry);
        deadlines.set(entry, Row.NEVER);
        entry.queue.window.drop(entry);
        if (entry.inStore) {
            reads.leftMemory(entry.key);
        }
    }

    /** Leaves the last ready rows to the store, until the queue is within its share of memory. */
    void trim(MessageQueue queue) {
        long share = 0;
        for (View view : queue.window.views) {
            share += budget.of(view);
        }
        View whole = queue.window.whole;
        while (whole.bytes() > share) {
            Entry entry = whole.ready.last();
            leaveToStore(queue, entry);
            noteCold(queue, entry.row, entry.deliveries);
        }
    }

    /**
     * Leaves every ready row to the store, if trying this selector on them all at once would hold up the other queues.
     * The store tries it a slice at a time, on its own thread.
     */
    void prepareFor(@Nullable Selector selector, MessageQueue queue) {
        View whole = queue.window.whole;
        if (selector == null || selector.effort() * whole.bytes() <= MOST_SELECTOR_STEPS) {
            return;
        }
        while (!whole.ready.isEmpty()) {
            Entry entry = whole.ready.last();
            leaveToStore(queue, entry);
            // Other views' selectors may be as costly, so they are not asked whether the row is theirs.
            for (View view : queue.window.views) {
                view.markCold(entry.key);
            }
            deadlines.noteCold(entry.row.dueAtMs(), entry.key);
        }
        touch(queue);
    }

    private void leaveToStore(MessageQueue queue, Entry entry) {
        forget(entry);
        if (!entry.inStore) {
            effects.add(new Effect.PutRow(entry.row));
        }
        if (!entry.row.durable() && !entry.deliveries.isNone()) {
            effects.add(new Effect.SetDeliveries(queue.id, entry.key, entry.deliveries, false));
        }
    }

    /** Leaves the body of a held entry to the store. */
    void unloadBody(Entry entry) {
        Body body = entry.envelope().body();
        if (Bodies.isWorthStoring(body)) {
            body = bodies.store(body, Letter.of(entry.row).durable());
            bodies.hold(body, entry.row.durable());
            bodies.release(body, false);
            if (entry.inStore) {
                effects.add(new Effect.PutRow(
                        entry.row.withEnvelope(entry.envelope().withBody(body))));
                setDeliveries(entry, entry.deliveries);
            }
        }
        if (body.isStored()) {
            budget.addHeld(-entry.envelope().body().residentBytes());
            entry.row = entry.row.withEnvelope(entry.envelope().withBody(Body.stored(body.id(), body.length())));
        }
    }

    /** Asks for the queue to be dispatched when the present task ends. */
    void touch(MessageQueue queue) {
        if (!queue.attention.changed) {
            queue.attention.changed = true;
            changed.add(queue);
        }
    }

    /** Hides the queues that this task changed until its effects are durable. */
    void gateChanged() {
        for (MessageQueue queue : changed) {
            queue.attention.gate = effects.gate();
        }
    }

    @Nullable
    MessageQueue takeChanged() {
        MessageQueue queue = changed.pollFirst();
        if (queue != null) {
            queue.attention.changed = false;
        }
        return queue;
    }
}
