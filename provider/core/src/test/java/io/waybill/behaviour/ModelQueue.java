package io.waybill.behaviour;

import static io.waybill.MessageClass.ACK_REACH_QUEUE;
import static io.waybill.MessageClass.ACK_RECEIVE;
import static io.waybill.MessageClass.NACK_Q_PURGED;
import static io.waybill.MessageClass.NACK_RECEIVE_TIMEOUT;

import io.waybill.MessageClass;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What one queue must hold and must have acknowledged, worked out in the simplest way. */
final class ModelQueue {
    /** One message. Times are the model's own, and {@link Long#MAX_VALUE} is never. */
    static final class Item {
        final int number;
        final int length;
        final int priority;
        final boolean persistent;
        final long expiresAtMs;
        final long deliverAtMs;
        int deliveries;

        /** Whether a crash may have flagged it, although it was only prefetched. */
        boolean sawCrash;

        private boolean purged;

        Item(int number, int length, int priority, boolean persistent, long expiresAtMs, long deliverAtMs) {
            this.number = number;
            this.length = length;
            this.priority = priority;
            this.persistent = persistent;
            this.expiresAtMs = expiresAtMs;
            this.deliverAtMs = deliverAtMs;
        }

        String body() {
            return number + "x".repeat(length);
        }

        @Override
        public String toString() {
            return "#" + number;
        }
    }

    /** An acknowledgment that is owed. */
    record News(Item item, MessageClass outcome) {}

    /** In the order of becoming deliverable, including those that are held. */
    private final Set<Item> queued = new LinkedHashSet<>();

    private final List<Item> delayed = new ArrayList<>();
    private final Set<Item> held = new HashSet<>();
    final List<News> news = new ArrayList<>();
    long nowMs;

    int size() {
        return queued.size() + delayed.size();
    }

    void arrive(Item item) {
        (item.deliverAtMs > nowMs ? delayed : queued).add(item);
        news.add(new News(item, ACK_REACH_QUEUE));
    }

    /** Returns what can be received now, in order. */
    List<Item> ready(Predicate<Item> selector) {
        return queued.stream()
                .filter(item -> !held.contains(item))
                .filter(selector)
                .sorted(Comparator.comparingInt(item -> -item.priority))
                .toList();
    }

    void hold(Item item) {
        held.add(item);
        item.deliveries++;
    }

    void consume(List<Item> items) {
        items.forEach(item -> end(item, ACK_RECEIVE));
    }

    void giveBack(List<Item> items) {
        items.forEach(held::remove);
        discardWhatIsOver();
    }

    void advance(long ms) {
        nowMs += ms;
        discardWhatIsOver();
        delayed.stream()
                .filter(item -> item.deliverAtMs <= nowMs)
                .sorted(Comparator.comparingLong(item -> item.deliverAtMs))
                .forEach(queued::add);
        delayed.removeIf(queued::contains);
    }

    /** Returns how many messages go at once. */
    int purge() {
        int before = size();
        all().forEach(item -> item.purged = true);
        discardWhatIsOver();
        return before - size();
    }

    /** Loses every non-persistent message, and its acknowledgments. */
    void restart(boolean crashed) {
        Stream.of(queued, delayed, held).forEach(items -> items.removeIf(item -> !item.persistent));
        news.removeIf(owed -> !owed.item.persistent);
        all().forEach(item -> item.sawCrash |= crashed);
    }

    private List<Item> all() {
        return Stream.concat(queued.stream(), delayed.stream()).toList();
    }

    private void discardWhatIsOver() {
        for (Item item : all()) {
            if (!held.contains(item) && (item.purged || item.expiresAtMs <= nowMs)) {
                end(item, item.purged ? NACK_Q_PURGED : NACK_RECEIVE_TIMEOUT);
            }
        }
    }

    private void end(Item item, MessageClass outcome) {
        held.remove(item);
        if (queued.remove(item) || delayed.remove(item)) {
            news.add(new News(item, outcome));
        }
    }
}
