package io.waybill.engine;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import io.waybill.selector.Selector;
import io.waybill.store.Found;
import io.waybill.store.Page;
import io.waybill.store.Row;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.ObjLongConsumer;

/** Shows messages without taking them: pages of a queue, and pieces of a large body. */
final class Browsing {
    private static final int PAGE_ROWS = 1_000;
    private static final long PAGE_BYTES = 1 << 20;
    private static final long END_KEY = Row.key(Row.DELAYED_LANE, 0);
    private static final long DELAYED_END_KEY = Row.key(Row.DELAYED_LANE + 1, 0);

    private final Receivers receivers;
    private final Backlog backlog;
    private final Recalls recalls;
    private final Offers offers;
    private final Reads reads;
    private final Effects effects;

    Browsing(Receivers receivers, Backlog backlog, Recalls recalls, Offers offers, Reads reads, Effects effects) {
        this.receivers = receivers;
        this.backlog = backlog;
        this.recalls = recalls;
        this.offers = offers;
        this.reads = reads;
        this.effects = effects;
    }

    CompletableFuture<Reply> browse(ClientSession session, Request.Browse request) {
        View wanted = new View(Selector.parse(request.selector()));
        MessageQueue queue =
                receivers.readable(session.client, request.address().name());
        long from = request.position();
        CompletableFuture<Reply> result = new CompletableFuture<>();
        Runnable read = () -> read(queue, wanted, from, (found, resumeKey) -> {
            Reply browsed = show(session, queue, found, resumeKey);
            effects.whenStored(() -> result.complete(browsed));
        });
        if (from < 0 || from >= DELAYED_END_KEY) {
            result.complete(new Reply.Browsed(List.of(), -1));
        } else if (from == 0) {
            // Only its client knows whether a prefetched message is still in the queue.
            var unused = recalls.recallAll(queue).thenRun(read);
        } else {
            read.run();
        }
        return result;
    }

    /** Finds the rows as they are when the read begins, since they move between memory and the store meanwhile. */
    private void read(MessageQueue queue, View wanted, long from, ObjLongConsumer<List<Entry>> done) {
        backlog.prepareFor(wanted.selector, queue);
        long to = from < END_KEY ? END_KEY : DELAYED_END_KEY;
        // Delayed rows are always in the store.
        if (to == END_KEY && !queue.window.whole.hasCold()) {
            done.accept(visible(queue, wanted, from), Page.END);
            return;
        }
        List<Entry> found = new ArrayList<>();
        Set<Long> resident = new HashSet<>();
        reads.scan(
                () -> {
                    found.addAll(visible(queue, wanted, from));
                    queue.window.entries().forEach(entry -> resident.add(entry.key));
                    return View.scan(queue.id, wanted.selector, from, to, PAGE_ROWS, PAGE_BYTES);
                },
                page -> {
                    found.removeIf(entry -> entry.key >= page.resumeKey());
                    for (Found stored : page.rows()) {
                        if (!resident.contains(stored.row().key())) {
                            found.add(Entry.of(queue, stored));
                        }
                    }
                    done.accept(found, page.resumeKey());
                });
    }

    /** What was recalled from one consumer may at once be prefetched by another, and is still in the queue. */
    private static List<Entry> visible(MessageQueue queue, View wanted, long from) {
        List<Entry> visible = new ArrayList<>();
        for (Entry entry : queue.window.entries()) {
            boolean inHand = entry.state == Entry.State.HELD && (entry.holder == null || !entry.holder.isAhead(entry));
            if (!inHand && entry.key >= from && wanted.matches(entry)) {
                visible.add(entry);
            }
        }
        return visible;
    }

    private Reply show(ClientSession session, MessageQueue queue, List<Entry> found, long resumeKey) {
        found.removeIf(entry -> queue.isPurged(entry.key) || offers.isExpired(entry.row));
        Collections.sort(found);
        List<Reply.Glimpse> shown = new ArrayList<>();
        session.browsedBodies = new HashSet<>();
        long bytes = 0;
        for (Entry entry : found) {
            if (bytes >= PAGE_BYTES) {
                return new Reply.Browsed(shown, entry.key);
            }
            bytes += entry.weight();
            shown.add(new Reply.Glimpse(entry.envelope(), entry.deliveries.count() + 1));
            session.browsedBodies.add(entry.envelope().body().id());
        }
        return new Reply.Browsed(shown, resumeKey == Page.END ? -1 : resumeKey);
    }

    CompletableFuture<Reply> piece(ClientSession session, Request.FetchPiece request) {
        long bodyId = request.bodyId();
        if (bodyId == 0
                || request.index() < 0
                || !(session.browsedBodies.contains(bodyId) || wasDelivered(session, bodyId))) {
            throw new Refusal(ErrorCode.INTERRUPTED, "The message is no longer with this session.");
        }
        CompletableFuture<Reply> result = new CompletableFuture<>();
        reads.piece(bodyId, request.index(), piece -> {
            if (piece.isPresent()) {
                result.complete(new Reply.Piece(piece.get()));
            } else {
                result.completeExceptionally(
                        new Refusal(ErrorCode.MQ_ERROR_MESSAGE_NOT_FOUND, "The message has left its queue."));
            }
        });
        return result;
    }

    private static boolean wasDelivered(ClientSession session, long bodyId) {
        for (Receiver receiver : session.receivers) {
            if (receiver.find(entry -> entry.envelope().body().id() == bodyId) != null) {
                return true;
            }
        }
        return false;
    }
}
