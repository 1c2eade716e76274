package io.waybill.engine;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.protocol.Event;
import io.waybill.protocol.Reply;
import io.waybill.store.Found;
import io.waybill.store.Page;
import io.waybill.store.Recovered;
import io.waybill.store.Row;
import io.waybill.store.Scan;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

/** Purges and deletes queues. One small record decides it; the messages then meet their fates slice by slice. */
final class Sweeps {
    private static final int SLICE_ROWS = 2_000;
    private static final long SLICE_BYTES = 2 << 20;

    private final Catalogue catalogue;
    private final Identity identity;
    private final Offers offers;
    private final Recalls recalls;
    private final Reads reads;
    private final Effects effects;

    Sweeps(Catalogue catalogue, Identity identity, Offers offers, Recalls recalls, Reads reads, Effects effects) {
        this.catalogue = catalogue;
        this.identity = identity;
        this.offers = offers;
        this.recalls = recalls;
        this.reads = reads;
        this.effects = effects;
    }

    /** Goes on with the sweeps that a stop interrupted, and sweeps what an earlier one had to leave with a consumer. */
    void resume(Recovered recovered) {
        for (Recovered.Outstanding row : recovered.outstanding()) {
            MessageQueue queue = catalogue.withId(row.queueId());
            if (queue != null && queue.sweeps == 0 && queue.isPurged(row.key())) {
                queue.sweeps++;
                catalogue.save(queue);
            }
        }
        for (MessageQueue queue : catalogue.all()) {
            if (queue.sweeps > 0) {
                sweepStore(queue, 0, new CompletableFuture<>());
            } else {
                catalogue.dropIfFinished(queue);
            }
        }
    }

    CompletableFuture<Reply> purge(MessageQueue queue) {
        long before = queue.discarded;
        queue.purgedBelow = identity.next();
        return sweep(queue).thenApply(done -> new Reply.Count(queue.discarded - before));
    }

    CompletableFuture<Reply> delete(MessageQueue queue) {
        catalogue.markDeleted(queue);
        CompletableFuture<Reply> done = sweep(queue);
        Refusal why =
                new Refusal(ErrorCode.MQ_ERROR_QUEUE_DELETED, "The queue " + Text.quote(queue.name) + " was deleted.");
        for (Receiver receiver : queue.receivers) {
            receiver.session.outbox.tell(new Event.ConsumerEnded(receiver.id, why), Effects.OPEN);
            receiver.answerPoll();
        }
        return done;
    }

    /** Looks at every message that is over: purged, in a deleted queue, or disowned by a new GUID. */
    CompletableFuture<Reply> sweep(MessageQueue queue) {
        queue.sweeps++;
        catalogue.save(queue);
        List<Entry> resident = queue.window.entries();
        Collections.sort(resident);
        for (Entry entry : resident) {
            if (entry.state != Entry.State.HELD) {
                offers.discardIfOver(entry);
            }
        }
        CompletableFuture<Reply> done = new CompletableFuture<>();
        var unused = recalls.recallAll(queue).thenRun(() -> sweepStore(queue, 0, done));
        return done;
    }

    private void sweepStore(MessageQueue queue, long fromKey, CompletableFuture<Reply> done) {
        if (fromKey == Page.END || !queue.hasColdRows()) {
            finish(queue, done);
            return;
        }
        long below = queue.deleted || queue.role == MessageQueue.Role.OUTGOING ? Long.MAX_VALUE : queue.purgedBelow;
        Predicate<Found> swept = found -> Row.sequence(found.row().key()) < below;
        Scan scan = new Scan(queue.id, fromKey, Row.key(Row.DELAYED_LANE + 1, 0), swept, null, SLICE_ROWS, SLICE_BYTES);
        reads.scan(() -> scan, page -> {
            for (Found found : page.rows()) {
                if (reads.isCold(queue, found.row())) {
                    offers.discardIfOver(Entry.of(queue, found));
                }
            }
            effects.whenStored(() -> sweepStore(queue, page.resumeKey(), done));
        });
    }

    private void finish(MessageQueue queue, CompletableFuture<Reply> done) {
        queue.sweeps--;
        catalogue.save(queue);
        catalogue.dropIfFinished(queue);
        if (queue.durable) {
            effects.whenStored(() -> done.complete(Reply.DONE));
        } else {
            done.complete(Reply.DONE);
        }
    }
}
