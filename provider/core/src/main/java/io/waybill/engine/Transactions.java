package io.waybill.engine;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.message.Body;
import io.waybill.protocol.Receipt;
import io.waybill.protocol.Request;
import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Settles work, whether it is a local transaction, an XA branch or a plain acknowledgment. */
final class Transactions {
    /** Beyond this a transaction's bodies wait in the store. */
    private static final long RESIDENT_BYTES = 4 << 20;

    private final Router router;
    private final Fates fates;
    private final Offers offers;
    private final Bodies bodies;
    private final Budget budget;
    private final Pacing pacing;
    private final Timers wall;
    final int maxMessages;
    private final long maxHeadBytes;

    Transactions(
            Router router,
            Fates fates,
            Offers offers,
            Bodies bodies,
            Budget budget,
            Pacing pacing,
            Timers wall,
            Settings settings) {
        this.pacing = pacing;
        this.budget = budget;
        this.router = router;
        this.fates = fates;
        this.offers = offers;
        this.bodies = bodies;
        this.wall = wall;
        this.maxMessages = settings.get(Setting.MAX_TRANSACTION_MESSAGES);
        this.maxHeadBytes = RESIDENT_BYTES + settings.get(Setting.MEMORY_LIMIT);
    }

    /** Returns why a transaction can take no more sends, or null. */
    @Nullable
    Refusal overflow(Work work) {
        if (work.sends.size() >= maxMessages) {
            return tooLarge("sends more than " + maxMessages + " messages", Setting.MAX_TRANSACTION_MESSAGES);
        }
        return work.residentBytes <= maxHeadBytes
                ? null
                : tooLarge("has more than " + maxHeadBytes + " bytes of headers and properties", Setting.MEMORY_LIMIT);
    }

    /** Gives up the sends of a transaction that came over a link, for its caller to place. */
    List<Parcel> hand(Work work) {
        count(work, -work.residentBytes);
        return work.sends;
    }

    void add(Work work, Parcel parcel) {
        Refusal overflow = overflow(work);
        if (overflow != null) {
            throw overflow;
        }
        Parcel kept = parcel;
        Body body = parcel.body();
        boolean roomy = work.residentBytes <= RESIDENT_BYTES && budget.allowsUncommitted();
        if (!roomy && Bodies.isWorthStoring(body)) {
            kept = parcel.withBody(
                    Body.stored(bodies.store(body, parcel.letter().durable()).id(), body.length()));
        }
        long noteBytes = kept.isForwarded() ? kept.letter().envelope().noteBytes() : 0;
        count(work, noteBytes + kept.head().bytes().length + kept.body().residentBytes());
        work.sends.add(kept);
    }

    private void count(Work work, long bytes) {
        work.residentBytes += bytes;
        budget.addUncommitted(bytes);
    }

    private static Refusal tooLarge(String what, Setting<?> limit) {
        return new Refusal(
                ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES,
                "The transaction " + what + ". Commit more often, or raise the setting '" + limit.key() + "'.");
    }

    void acknowledge(ClientSession session, Request.Acknowledge request) {
        List<Entry> taken = session.take(request.receipts());
        if (taken.size() != request.messages()) {
            fail(taken);
            throw new Refusal(
                    ErrorCode.ILLEGAL_STATE,
                    "Nothing was acknowledged: since the messages came, the connection was lost or an operator dropped"
                            + " the consumer. They will be delivered again.");
        }
        for (Entry entry : taken) {
            fates.consumed(entry);
        }
    }

    void commitLocal(ClientSession session, Request.Commit request) {
        Work work = takeLocal(session, request.receipts());
        if (work.size() != request.messages()) {
            work.doom(partlyLost());
        }
        prepare(work);
        pacing.noteCommitted(
                work.routed.isEmpty()
                        ? List.of()
                        : work.routed.get(work.routed.size() - 1).placements(),
                work.residentBytes);
        commit(work);
    }

    void rollbackLocal(ClientSession session, List<Receipt> receipts) {
        rollback(takeLocal(session, receipts));
    }

    private static Work takeLocal(ClientSession session, List<Receipt> receipts) {
        Work work = session.local;
        session.local = new Work();
        work.received.addAll(session.take(receipts));
        return work;
    }

    static Refusal partlyLost() {
        return new Refusal(
                ErrorCode.XA_RBROLLBACK,
                "The connection was lost during it, or an operator dropped its consumer. Do the work again.");
    }

    /** Makes sure that the work can commit, or rolls it back and says why. */
    void prepare(Work work) {
        work.routed = new ArrayList<>(work.sends.size());
        try {
            if (work.doom != null) {
                throw work.doom;
            }
            long nowMs = work.sends.isEmpty() ? 0 : wall.nowMs();
            for (Parcel parcel : work.sends) {
                work.routed.add(router.route(parcel, router.queuesOf(parcel), nowMs));
            }
        } catch (Refusal refusal) {
            rollback(work);
            throw refusal.asRollback();
        }
    }

    void commit(Work work) {
        count(work, -work.residentBytes);
        for (Entry entry : work.received) {
            fates.consumed(entry);
        }
        long nowMs = work.routed.isEmpty() ? 0 : wall.nowMs();
        for (Parcel.Routed routed : work.routed) {
            router.place(routed, nowMs);
        }
        router.endGroup();
    }

    /** Undoes the work, and leaves it empty. */
    void rollback(Work work) {
        count(work, -work.residentBytes);
        for (Parcel.Routed routed : work.routed) {
            router.reserve(routed, -1);
        }
        for (Parcel parcel : work.sends) {
            bodies.release(parcel.body(), false);
        }
        fail(work.received);
        work.routed = List.of();
        work.sends.clear();
        work.received.clear();
    }

    /** Returns deliveries as failed. What their consumers have prefetched is recalled, so that order holds. */
    void fail(List<Entry> entries) {
        for (Entry entry : entries) {
            if (entry.holder != null) {
                entry.holder.recall();
            }
            offers.redeliver(entry, true);
        }
    }
}
