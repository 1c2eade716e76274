package io.waybill.history;

import io.waybill.MessageClass;
import io.waybill.QueueKind;
import io.waybill.QueueSettings;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One message on its way to one queue, and all that was seen of it. */
final class Copy {
    final Mail mail;
    final Unit unit;
    final String queue;
    final QueueSettings settings;

    /** The deliveries of the message itself and of each piece of news about it. */
    final Map<Item, List<Sighting>> seen = new LinkedHashMap<>();

    private final History history;

    Copy(History history, History.Sent sent, String queue) {
        this.history = history;
        this.mail = sent.mail();
        this.unit = sent.unit();
        this.queue = queue;
        this.settings = history.settingsOf(queue);
    }

    Item item(Item.Kind kind, MessageClass messageClass) {
        return new Item(kind, mail.id(), queue, messageClass);
    }

    @Nullable
    Sighting lastDelivery() {
        return last(seen.getOrDefault(Item.message(mail.id(), queue), List.of()));
    }

    /** Returns the delivery that was made last. A client that is cut off can be handed an older one after it. */
    static @Nullable Sighting last(List<Sighting> sightings) {
        return sightings.stream()
                .reduce((last, next) -> next.mayBeOlderThan(last) ? last : next)
                .orElse(null);
    }

    /** Returns whether it, and the news of it, may have ended with a queue manager. */
    boolean mayHaveVanished() {
        boolean durable = mail.persistent() || (unit.transactional && (mail.journal() > 0 || isRemote()));
        return !durable && history.lastStop > unit.span.from;
    }

    /** Returns the fates that agree with all that was seen. */
    List<Fate> explanations() {
        Set<Item> news = new HashSet<>(seen.keySet());
        boolean delivered = news.remove(Item.message(mail.id(), queue));
        List<Fate> fates = possibleFates();
        fates.removeIf(fate -> (delivered && !fate.arrived()) || !matches(fate, news));
        return fates;
    }

    boolean isRemote() {
        return mail.route() == Mail.Route.REMOTE;
    }

    private boolean matches(Fate fate, Set<Item> seenNews) {
        Set<Item> due = fate.news(this);
        Set<Item> news = new HashSet<>();
        seenNews.forEach(item -> news.add(item.issuedBy("")));
        if (isRemote() && mail.timed() && fate.cause() != Fate.Cause.NOT_SENT) {
            excuseDoubts(due, news);
        }
        return mayHaveVanished() ? due.containsAll(news) : due.equals(news);
    }

    /** Allows for a queue manager on the way that gave up on the message, not knowing that it had got further. */
    private void excuseDoubts(Set<Item> due, Set<Item> news) {
        Set<Item> doubts =
                Fate.decided(false, MessageClass.NACK_REACH_QUEUE_TIMEOUT).news(this);
        if (unit.transactional) {
            doubts.addAll(Fate.decided(false, MessageClass.NACK_RECEIVE_TIMEOUT_AT_SENDER)
                    .news(this));
        }
        // That includes the journal copy of a message that is not transactional, which a source makes only if it has
        // not given up.
        due.removeIf(item -> item.kind() == Item.Kind.SENDERS_COPY && doubts.contains(item) && !news.contains(item));
        doubts.removeIf(item -> !item.isDoubt() || !news.contains(item));
        if (unit.transactional && doubts.stream().anyMatch(item -> item.kind() == Item.Kind.DEAD_LETTER)) {
            due.removeIf(item -> item.kind() == Item.Kind.DEAD_LETTER);
        }
        due.addAll(doubts);
    }

    /** Returns whether it has more dead letters than its source, which alone keeps a transaction's, may make. */
    boolean hasTwoDeadLetters() {
        return unit.transactional
                && seen.keySet().stream()
                                .filter(item -> item.kind() == Item.Kind.DEAD_LETTER)
                                .count()
                        > 1;
    }

    private List<Fate> possibleFates() {
        List<Fate> fates = new ArrayList<>();
        Sighting last = lastDelivery();
        if (last != null && last.outcome() != Unit.Outcome.REFUSED) {
            MessageClass outcome = last.rejected ? MessageClass.NACK_RECEIVE_REJECTED : MessageClass.ACK_RECEIVE;
            fates.add(new Fate(true, outcome, Fate.Cause.SETTLED));
        }
        if (last == null || last.outcome() != Unit.Outcome.CONFIRMED) {
            addFailuresToArrive(fates);
            addFailuresInTheQueue(fates);
        }
        if (unit.outcome != Unit.Outcome.CONFIRMED) {
            fates.add(new Fate(false, MessageClass.NORMAL, Fate.Cause.NOT_SENT));
        }
        return fates;
    }

    private void addFailuresToArrive(List<Fate> fates) {
        if (mail.timed()) {
            fates.add(Fate.decided(false, MessageClass.NACK_REACH_QUEUE_TIMEOUT));
        }
        if (settings.maxMessages() != 0 || settings.maxBytes() != 0) {
            fates.add(Fate.decided(false, MessageClass.NACK_Q_EXCEED_QUOTA));
        }
        if (settings.kind() == (unit.transactional ? QueueKind.NONTRANSACTIONAL : QueueKind.TRANSACTIONAL)) {
            fates.add(Fate.decided(
                    false,
                    unit.transactional
                            ? MessageClass.NACK_NOT_TRANSACTIONAL_Q
                            : MessageClass.NACK_NOT_TRANSACTIONAL_MSG));
        }
        for (History.Sweep sweep : sweeps()) {
            if (sweep.fate() == MessageClass.NACK_Q_DELETED && sweep.span().overlaps(unit.span)) {
                if (unit.transactional) {
                    fates.add(Fate.decided(false, MessageClass.NACK_Q_DELETED));
                }
                if (mail.route() == Mail.Route.TOPIC) {
                    fates.add(Fate.decided(false, MessageClass.NORMAL));
                }
            }
        }
    }

    private void addFailuresInTheQueue(List<Fate> fates) {
        if (mail.deadlines().expiresAtMs() != Deadlines.NEVER) {
            fates.add(Fate.decided(true, MessageClass.NACK_RECEIVE_TIMEOUT));
        }
        if (settings.maxDeliveries() != 0 && mostDeliveries() >= settings.maxDeliveries()) {
            fates.add(Fate.decided(true, MessageClass.NACK_RECEIVE_REJECTED));
        }
        for (History.Sweep sweep : sweeps()) {
            if (sweep.span().to > unit.span.from) {
                fates.add(Fate.decided(true, sweep.fate()));
            }
        }
        if (mayHaveVanished()) {
            fates.add(Fate.decided(true, MessageClass.NORMAL));
        }
    }

    /**
     * Returns how often it can have been delivered before its rejection was heard of. The last count that was seen
     * covers all before it. After that, each consumer may have ended with one delivery that no application saw.
     */
    private long mostDeliveries() {
        Sighting last = lastDelivery();
        long from = last == null ? unit.span.from : Math.max(unit.span.from, last.reader.span.from);
        long to = seen.entrySet().stream()
                .filter(news -> news.getKey().messageClass() == MessageClass.NACK_RECEIVE_REJECTED)
                .mapToLong(news -> news.getValue().get(0).tick)
                .min()
                .orElse(Long.MAX_VALUE);
        long unseen = history.readers.stream()
                .filter(reader -> reader.queue.equals(queue) && reader.span.to > from && reader.span.from < to)
                .count();
        return (last == null ? 0 : last.deliveryCount) + unseen;
    }

    /** Returns whether it was in its queue before a purge or deletion that had returned before {@code reader} began. */
    boolean wasSweptBefore(Reader reader) {
        return !isRemote()
                && sweeps().stream()
                        .anyMatch(sweep -> unit.span.to < sweep.span().from && sweep.span().to < reader.span.from);
    }

    private List<History.Sweep> sweeps() {
        return history.sweeps.stream()
                .filter(sweep -> sweep.queue().equals(queue))
                .toList();
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(mail + " to " + queue + " in " + unit);
        seen.forEach((item, sightings) ->
                text.append("; ").append(item.what()).append(' ').append(sightings));
        return seen.isEmpty() ? text + "; nothing seen" : text.toString();
    }
}
