package io.waybill.engine;

import io.waybill.admin.ConsumerInfo;
import io.waybill.protocol.Event;
import io.waybill.protocol.Prefetch;
import io.waybill.protocol.Reply;
import io.waybill.selector.Selector;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The queue manager's side of one consumer: what it has been sent, and how much more it may be. */
final class Receiver {
    private static final int EPOCH_SHIFT = 40;

    final int id;
    final ClientSession session;
    final MessageQueue queue;
    final View view;
    /** Deliveries that the application is not known to have been handed. */
    final ArrayDeque<Entry> ahead = new ArrayDeque<>();
    /** Deliveries that it has been handed, and has not settled. */
    final ArrayDeque<Entry> begun = new ArrayDeque<>();

    /** How many entries name this as their holder, including those in branches. */
    int held;

    /** What an operator knows it by. */
    long serial;

    boolean closed;
    long nextOvertakeAtMs;

    @Nullable
    CompletableFuture<Reply> poll;

    private final int prefetch;
    private final Budget budget;
    private final Timers uptime;
    private int generation;
    private long lastTag;
    private long taken;
    private long aheadBytes;

    private int credit;
    private long byteCredit;
    private long takenAtReview;
    private boolean inLine;
    private boolean recalled;
    private long recalledAtMs;

    Receiver(int id, ClientSession session, MessageQueue queue, View view, int prefetch, Budget budget, Timers uptime) {
        this.budget = budget;
        this.uptime = uptime;
        this.id = id;
        this.session = session;
        this.queue = queue;
        this.view = view;
        this.prefetch = prefetch;
        this.lastTag = (long) session.client.epoch << EPOCH_SHIFT;
    }

    ConsumerInfo info() {
        Client client = session.client;
        Selector selector = queue.subscriber == null ? view.selector : queue.subscriber.selector();
        return new ConsumerInfo(
                serial,
                client.user,
                client.clientId,
                client.address,
                selector == null ? null : selector.text(),
                held,
                closed);
    }

    int generation() {
        return generation;
    }

    boolean hasCredit() {
        return credit > 0 && byteCredit > 0;
    }

    /** Returns whether the consumer has come back for more, so that reading ahead for it will pay. */
    boolean hasAppetite() {
        return taken > 1;
    }

    /** Returns whether the application has begun a message since this was last asked. */
    boolean takeProgress() {
        boolean progressed = taken != takenAtReview;
        takenAtReview = taken;
        return progressed;
    }

    boolean isRecalled() {
        return recalled;
    }

    long msSinceRecall() {
        return uptime.nowMs() - recalledAtMs;
    }

    boolean isAhead(Entry entry) {
        return !ahead.isEmpty() && entry.tag >= ahead.getFirst().tag;
    }

    /** Notes that the application has been handed the deliveries up to {@code tag}. */
    void advance(long tag) {
        for (; !ahead.isEmpty() && ahead.getFirst().tag <= tag; taken++) {
            Entry entry = ahead.removeFirst();
            countAhead(entry, -1);

            begun.add(entry);
            queue.groups.begin(entry);
        }
    }

    /** Moves back the deliveries after {@code tag}, which the client took and then did not hand over. */
    void retreat(long tag) {
        while (!begun.isEmpty() && begun.getLast().tag > tag) {
            ahead.addFirst(begun.removeLast());
            countAhead(ahead.getFirst(), 1);
        }
    }

    /** Moves the deliveries from {@code firstTag} to {@code lastTag} into {@code settled}. */
    void take(long firstTag, long lastTag, List<Entry> settled) {
        advance(lastTag);
        if (begun.isEmpty() || begun.getFirst().tag >= firstTag) {
            while (!begun.isEmpty() && begun.getFirst().tag <= lastTag) {
                settled.add(begun.removeFirst());
            }
        } else {
            begun.removeIf(entry -> entry.tag >= firstTag && entry.tag <= lastTag && settled.add(entry));
        }
    }

    private void countAhead(Entry entry, int sign) {
        aheadBytes += sign * entry.envelope().size();
        budget.addPrefetched(sign * (Entry.OVERHEAD_BYTES + entry.envelope().size()));
    }

    /** Starts a generation with no credit, and returns the deliveries that the client has dropped. */
    List<Entry> restart(int newGeneration) {
        List<Entry> dropped = List.copyOf(ahead);
        ahead.clear();
        dropped.forEach(entry -> countAhead(entry, -1));
        generation = newGeneration;
        taken = 0;
        recalled = false;
        withdrawCredit();
        return dropped;
    }

    void grantCredit(boolean first) {
        if (recalled || closed) {
            return;
        }
        credit = Prefetch.window(prefetch, taken) - ahead.size();
        byteCredit = Prefetch.BYTES - aheadBytes;
        if (first || !hasCredit()) {
            leaveLine();
        }
        if (!inLine && hasCredit()) {
            inLine = true;
            if (first) {
                view.hungry.addFirst(this);
            } else {
                view.hungry.addLast(this);
            }
        }
    }

    private void withdrawCredit() {
        credit = 0;
        leaveLine();
    }

    private void leaveLine() {
        if (inLine) {
            view.hungry.remove(this);
            inLine = false;
        }
    }

    /** Asks the client to give back what the application has not begun. */
    void recall() {
        if (!recalled && !closed && !ahead.isEmpty()) {
            recalled = true;
            recalledAtMs = uptime.nowMs();
            withdrawCredit();
            session.outbox.tell(new Event.Recall(id), Effects.OPEN);
        }
    }

    /** Records a delivery, sends this consumer to the back of the line, and returns the event for the client. */
    Event.Delivery deliver(Entry entry, long remainingMs) {
        entry.tag = ++lastTag;
        ahead.add(entry);
        countAhead(entry, 1);
        byteCredit -= entry.envelope().size();
        credit = budget.allowsPrefetch() ? credit - 1 : 0;
        leaveLine();
        if (hasCredit()) {
            inLine = true;
            view.hungry.addLast(this);
        }
        int count = entry.deliveries.count() + 1;
        return new Event.Delivery(
                id, generation, entry.tag, entry.envelope(), count, remainingMs, entry.row.durable(), !hasCredit());
    }

    void answerPoll() {
        CompletableFuture<Reply> waiting = poll;
        if (waiting != null) {
            poll = null;
            queue.attention.polling.remove(this);
            waiting.complete(Reply.DONE);
        }
    }

    /** Finds an unsettled delivery, looking at the newest first. */
    @Nullable
    Entry find(Predicate<Entry> wanted) {
        for (Entry entry : ahead) {
            if (wanted.test(entry)) {
                return entry;
            }
        }
        for (Iterator<Entry> newest = begun.descendingIterator(); newest.hasNext(); ) {
            Entry entry = newest.next();
            if (wanted.test(entry)) {
                return entry;
            }
        }
        return null;
    }
}
