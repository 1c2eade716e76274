package io.waybill.engine;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import io.waybill.selector.Selector;
import io.waybill.store.Row;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Shows messages without taking them: pages of a queue, and pieces of a large body. */
final class Browsing {

    private static final long END_KEY = Row.key(Row.DELAYED_LANE, 0);

    private final Receivers receivers;
    private final Pages pages;
    private final Recalls recalls;
    private final Offers offers;
    private final Reads reads;
    private final Effects effects;

    Browsing(Receivers receivers, Pages pages, Recalls recalls, Offers offers, Reads reads, Effects effects) {
        this.receivers = receivers;
        this.pages = pages;
        this.recalls = recalls;
        this.offers = offers;
        this.reads = reads;
        this.effects = effects;
    }

    CompletableFuture<Reply> browse(ClientSession session, Request.Browse request) {
        Selector selector = Selector.parse(request.selector());
        MessageQueue queue =
                receivers.readable(session.client, request.address().name());
        long from = request.position();
        long to = from < END_KEY ? END_KEY : Pages.END_KEY;
        Pages.Wanted wanted = new Pages.Wanted(queue, selector, row -> true, from, to, Pages.MOST_ROWS);
        CompletableFuture<Reply> result = new CompletableFuture<>();
        Runnable read = () -> pages.look(wanted, Browsing::isVisible, slice -> {
            Reply browsed = show(session, slice);
            effects.whenStored(() -> result.complete(browsed));
        });
        if (from < 0 || from >= Pages.END_KEY) {
            result.complete(new Reply.Browsed(List.of(), -1));
        } else if (from == 0) {
            // Only its client knows whether a prefetched message is still in the queue.
            var unused = recalls.recallAll(queue).thenRun(read);
        } else {
            read.run();
        }
        return result;
    }

    /** What was recalled from one consumer may at once be prefetched by another, and is still in the queue. */
    private static boolean isVisible(Entry entry) {
        return entry.state != Entry.State.HELD || (entry.holder != null && entry.holder.isAhead(entry));
    }

    private Reply show(ClientSession session, Pages.Slice slice) {
        List<Reply.Glimpse> shown = new ArrayList<>();
        session.browsedBodies = new HashSet<>();
        for (Entry entry : slice.entries()) {
            if (!offers.isExpired(entry.row)) {
                shown.add(new Reply.Glimpse(entry.envelope(), entry.deliveries.count() + 1));
                session.browsedBodies.add(entry.envelope().body().id());
            }
        }
        return new Reply.Browsed(shown, slice.next());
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
