package io.waybill.engine;

import io.waybill.Msmq;
import io.waybill.error.Refusal;
import io.waybill.message.Envelope;
import io.waybill.message.Lookup;
import io.waybill.message.Stamp;
import io.waybill.store.Found;
import io.waybill.store.Page;
import io.waybill.store.Row;
import io.waybill.store.Scan;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Acts on final words: finds the copy that was kept for each, or else the dead letter that is in doubt. Hearing one twice does no harm. */
final class FinalWords {
    private static final int PAGE_ROWS = 500;
    private static final long PAGE_BYTES = 1 << 20;

    private final Catalogue catalogue;
    private final Directory directory;
    private final Backlog backlog;
    private final Fates fates;
    private final Reads reads;

    FinalWords(Catalogue catalogue, Directory directory, Backlog backlog, Fates fates, Reads reads) {
        this.catalogue = catalogue;
        this.directory = directory;
        this.backlog = backlog;
        this.fates = fates;
        this.reads = reads;
    }

    /** Acts on the words, which may take several reads, and then runs {@code done}. */
    void hear(List<FinalWord> words, Runnable done) {
        new Hearing(words, done).next();
    }

    /** The words of one batch. */
    private final class Hearing {
        /** By destination and ticket, which is the order of the kept copies. The sort keeps two about one message in order. */
        private final ArrayDeque<FinalWord> unheard;

        private final ArrayDeque<Runnable> searches = new ArrayDeque<>();
        private final Runnable done;

        Hearing(List<FinalWord> words, Runnable done) {
            this.unheard = new ArrayDeque<>(words.stream()
                    .sorted(Comparator.comparing(FinalWord::from).thenComparingLong(FinalWord::ticket))
                    .toList());
            this.done = done;
        }

        void next() {
            for (FinalWord word; (word = unheard.peek()) != null; unheard.remove()) {
                MessageQueue kept = catalogue.named(PathName.AWAITING_PREFIX + word.from());
                Entry resident = kept == null ? null : kept.window.get(word.ticket());
                if (kept != null && resident == null && kept.hasColdRows()) {
                    read(kept, word);
                    return;
                }
                act(word, resident);
            }
            Objects.requireNonNullElse(searches.poll(), done).run();
        }

        private void read(MessageQueue kept, FinalWord first) {
            Scan scan = new Scan(
                    kept.id,
                    first.ticket(),
                    Row.key(1, 0),
                    null,
                    null,
                    Math.min(unheard.size(), PAGE_ROWS),
                    PAGE_BYTES);
            reads.scan(() -> scan, page -> {
                Map<Long, Found> rows = new HashMap<>();
                page.rows().forEach(found -> rows.put(found.row().key(), found));
                for (FinalWord word;
                        (word = unheard.peek()) != null
                                && word.from().equals(first.from())
                                && word.ticket() < page.resumeKey();
                        unheard.remove()) {
                    Entry resident = kept.window.get(word.ticket());
                    if (resident == null && reads.isOutdated(word.ticket())) {
                        break;
                    }
                    Found found = rows.get(word.ticket());
                    act(word, resident != null || found == null ? resident : Entry.of(kept, found));
                }
                next();
            });
        }

        private void act(FinalWord word, @Nullable Entry kept) {
            boolean late = kept == null || !word.isAbout(kept.envelope()) || !fates.heard(kept, word);
            if (late && !word.stamp().inDoubt()) {
                for (MessageQueue queue : deadLetterQueues(word)) {
                    searches.add(() -> resolve(word, queue, 0));
                }
            }
        }

        private void resolve(FinalWord word, MessageQueue queue, long fromKey) {
            if (queue.messages == 0 || fromKey == Page.END) {
                reads.inTurn(this::next);
                return;
            }
            Predicate<Found> doubted = found -> isInDoubt(word, found.row().envelope());
            Lookup lookup = new Lookup(Lookup.Field.MESSAGE_ID, word.messageId());
            reads.scan(
                    () -> new Scan(queue.id, fromKey, Row.key(Row.DELAYED_LANE, 0), doubted, lookup, 1, PAGE_BYTES),
                    page -> {
                        for (Found found : page.rows()) {
                            Entry resident = queue.window.get(found.row().key());
                            if (resident == null && reads.isOutdated(found.row().key())) {
                                resolve(word, queue, fromKey);
                                return;
                            }
                            settle(word, resident != null ? resident : Entry.of(queue, found));
                        }
                        if (page.resumeKey() == Page.END) {
                            // A dead letter that is not durable may be in memory alone.
                            queue.window.entries().stream()
                                    .filter(entry -> !entry.inStore)
                                    .forEach(entry -> settle(word, entry));
                        }
                        resolve(word, queue, page.resumeKey());
                    });
        }
    }

    private Set<MessageQueue> deadLetterQueues(FinalWord word) {
        Set<MessageQueue> queues = new LinkedHashSet<>();
        String chosen = word.deadLetterQueue();
        try {
            MessageQueue queue = chosen == null ? null : directory.find(directory.local(chosen));
            if (queue != null) {
                queues.add(queue);
            }
        } catch (Refusal unusable) {
            // Then the dead letter went to a system queue.
        }
        queues.add(catalogue.system(Msmq.SYSTEM_DEADXACT));
        queues.add(catalogue.system(Msmq.SYSTEM_DEADLETTER));
        queues.removeIf(queue -> queue.messages == 0);
        return queues;
    }

    private static boolean isInDoubt(FinalWord word, Envelope envelope) {
        Stamp stamp = envelope.stamp();
        return stamp != null && stamp.inDoubt() && stamp.spent() && word.isAbout(envelope);
    }

    private void settle(FinalWord word, Entry deadLetter) {
        Stamp was = deadLetter.envelope().stamp();
        if (was != null && isInDoubt(word, deadLetter.envelope())) {
            backlog.restamp(
                    deadLetter,
                    new Stamp(
                            was.messageClass(),
                            true,
                            false,
                            LateWord.reasonFor(word),
                            was.destinationQueue(),
                            was.responseFormatName(),
                            was.subscription()));
        }
    }
}
