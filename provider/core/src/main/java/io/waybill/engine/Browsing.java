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
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Shows messages without taking them: pages of a queue, and pieces of a large body. */
final class Browsing {
    private static final int PAGE_ROWS = 1_000;
    private static final long PAGE_BYTES = 1 << 20;

    private final Receivers receivers;
    private final Recalls recalls;
    private final Offers offers;
    private final Reads reads;
    private final Effects effects;

    Browsing(Receivers receivers, Recalls recalls, Offers offers, Reads reads, Effects effects) {
        this.receivers = receivers;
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
        long to = Row.key(Row.DELAYED_LANE, 0);
        CompletableFuture<Reply> result = new CompletableFuture<>();
        Consumer<Page> show = page -> {
            Reply browsed = merge(session, queue, wanted, from, page);
            effects.whenStored(() -> result.complete(browsed));
        };
        Runnable read = () -> {
            if (from < 0 || from >= to) {
                result.complete(new Reply.Browsed(List.of(), -1));
            } else if (queue.window.whole.hasCold()) {
                reads.scan(() -> View.scan(queue.id, wanted.selector, from, to, PAGE_ROWS, PAGE_BYTES), show);
            } else {
                show.accept(new Page(List.of(), Page.END));
            }
        };
        if (from == 0) {
            // Only its client knows whether a prefetched message is still in the queue.
            var unused = recalls.recallAll(queue).thenRun(read);
        } else {
            read.run();
        }
        return result;
    }

    private Reply merge(ClientSession session, MessageQueue queue, View wanted, long from, Page page) {
        List<Entry> found = new ArrayList<>();
        for (Entry entry : queue.window.entries()) {
            if (entry.state != Entry.State.HELD
                    && entry.key >= from
                    && entry.key < page.resumeKey()
                    && wanted.matches(entry)) {
                found.add(entry);
            }
        }
        for (Found cold : page.rows()) {
            if (reads.isCold(queue, cold.row())) {
                found.add(Entry.of(queue, cold));
            }
        }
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
        return new Reply.Browsed(shown, page.resumeKey() == Page.END ? -1 : page.resumeKey());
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
