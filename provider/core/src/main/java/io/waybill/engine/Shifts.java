package io.waybill.engine;

import io.waybill.MessageClass;
import io.waybill.Msmq;
import io.waybill.admin.Selection;
import io.waybill.admin.Tally;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.message.Address;
import io.waybill.message.Envelope;
import io.waybill.message.Stamp;
import io.waybill.protocol.Operation;
import io.waybill.security.Right;
import io.waybill.selector.Selector;
import io.waybill.store.Row;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Replays, moves and discards selected messages, one step for each request. A step is one batch, so a crash leaves each
 * message in exactly one queue.
 */
record Shifts(
        Catalogue catalogue,
        Directory directory,
        Identity identity,
        Pages pages,
        Recalls recalls,
        Revivals revivals,
        Router router,
        Backlog backlog,
        Bodies bodies,
        Fates fates,
        Timers wall) {
    private static final int STEPS_PER_SECOND = 10;
    private static final Set<String> SHOWN_BY_TRACKING = Set.of(
            "JMSMessageID",
            "JMSCorrelationID",
            "JMSTimestamp",
            "JMSExpiration",
            Msmq.CLASS,
            Msmq.CLASS_NAME,
            Msmq.IN_DOUBT,
            Msmq.REASON,
            Msmq.DESTINATION_QUEUE);

    CompletableFuture<Operation.Shifted> step(@Nullable String user, Operation.Shift request) {
        Selection selection = request.selection();
        Selector selector = Selector.parse(selection.selector());
        MessageQueue source = directory.existing(user, Right.ADMINISTER, selection.queue());
        if (source.isForLink() && request.verb() != Operation.Verb.DISCARD) {
            throw new Refusal(
                    ErrorCode.MQ_ERROR_UNSUPPORTED_FORMATNAME_OPERATION,
                    "The peer may have the messages of " + Text.quote(source.name)
                            + " already, so they can be discarded but not moved.");
        }
        boolean redirects =
                request.verb() == Operation.Verb.MOVE || !request.to().isEmpty();
        if (redirects || (selector != null && !SHOWN_BY_TRACKING.containsAll(selector.identifiers()))) {
            // Otherwise a move, or a count of what matches, would be a way to read any queue that one administers.
            directory.require(user, Right.RECEIVE, source.name, selection.queue());
            if (source.subscriber != null) {
                directory.requireReader(user, source.subscriber.topic());
            }
        }
        if (redirects) {
            revivals.placement(user, request.to());
        }
        long fence = request.continues() ? request.step().fence() : identity.next();
        long arrivedByMs = selection.olderThan().isZero()
                ? Row.NEVER
                : wall.nowMs() - selection.olderThan().toMillis();
        Pages.Wanted wanted = new Pages.Wanted(
                source,
                selector,
                row -> Row.sequence(row.key()) < fence && row.arrivedAtMs() <= arrivedByMs,
                Math.max(0, request.step().position()),
                Pages.END_KEY,
                stepRows(request));
        CompletableFuture<Operation.Shifted> done = new CompletableFuture<>();
        Runnable take = () -> pages.take(wanted, slice -> done.complete(new Round(user, request).run(slice, fence)));
        if (request.continues() || selection.dryRun()) {
            take.run();
        } else {
            var unused = recalls.recallAll(source).thenRun(take);
        }
        return done;
    }

    private static int stepRows(Operation.Shift request) {
        Selection selection = request.selection();
        long rows = Pages.MOST_ROWS;
        if (selection.perSecond() != 0 && !selection.dryRun()) {
            rows = Math.min(rows, selection.perSecond() / STEPS_PER_SECOND);
        }
        if (selection.limit() != 0) {
            rows = Math.min(rows, selection.limit() - request.step().taken());
        }
        return (int) Math.max(1, rows);
    }

    /** The work of one step. */
    private final class Round {
        private final @Nullable String user;
        private final Operation.Shift request;
        private final Map<String, Long> left = new LinkedHashMap<>();

        Round(@Nullable String user, Operation.Shift request) {
            this.user = user;
            this.request = request;
        }

        Operation.Shifted run(Pages.Slice slice, long fence) {
            long messages = 0;
            long bytes = 0;
            for (Entry entry : slice.entries()) {
                Runnable change;
                try {
                    change = plan(entry);
                } catch (Refusal obstacle) {
                    left.merge(obstacle.getMessage(), 1L, Long::sum);
                    continue;
                }
                messages++;
                bytes += entry.envelope().size();
                if (!request.selection().dryRun()) {
                    change.run();
                }
            }
            long taken = request.step().taken() + messages;
            long limit = request.selection().limit();
            return new Operation.Shifted(
                    new Tally(messages, bytes, left),
                    new Operation.Step(slice.next(), fence, taken),
                    slice.examined(),
                    slice.next() >= 0 && (limit == 0 || taken < limit));
        }

        /** Returns a change that cannot fail, or refuses and changes nothing. */
        private Runnable plan(Entry entry) {
            if (entry.state == Entry.State.HELD) {
                throw stays(
                        entry.queue.isForLink()
                                ? "It is being transmitted."
                                : "A consumer or a prepared branch holds it.");
            }
            return switch (request.verb()) {
                case REPLAY -> planReplay(entry);
                case MOVE -> planMove(entry);
                case DISCARD ->
                    () -> fates.discard(entry, MessageClass.NACK_Q_PURGED, "An operator discarded the message.");
            };
        }

        private Runnable planReplay(Entry entry) {
            Envelope spent = entry.envelope();
            Stamp stamp = spent.stamp();
            if (stamp == null || !stamp.spent()) {
                throw stays("It is neither a dead letter nor a journal copy.");
            }
            if (stamp.inDoubt() && !request.selection().inDoubt()) {
                throw stays("It is in doubt: it may have been received, so a replay could duplicate it.");
            }
            if (LateWord.gotThrough(stamp) && !request.selection().inDoubt()) {
                throw stays("Word came later that it got through, so a replay would duplicate it.");
            }
            String name = request.to().isEmpty() ? revivals.destinationOf(spent) : request.to();
            List<Parcel.Placement> target = List.of(revivals.placement(user, name));
            Parcel parcel = admitted(Letter.of(entry.row).with(Revivals.revive(spent, identity.guid())), name, target);
            return () -> {
                bodies.hold(parcel.body(), false);
                router.place(router.reserve(parcel, target), parcel.sentAtMs());
                router.endGroup();
                backlog.remove(entry);
            };
        }

        private Runnable planMove(Entry entry) {
            MessageQueue target = revivals.target(user, request.to());
            Parcel parcel =
                    admitted(Letter.of(entry.row), request.to(), List.of(new Parcel.Placement(target, null, null)));
            return () -> {
                Envelope envelope = entry.envelope();
                if (envelope.isDeadLetter()) {
                    catalogue.noteDeadLetterIn(target);
                }
                long arrivedAtMs = envelope.isSpent() || envelope.head().delayMs() == 0
                        ? parcel.sentAtMs()
                        : entry.row.arrivedAtMs();
                backlog.add(target, parcel.letter(), arrivedAtMs, entry.row.expiresAtMs(), entry.row.deliverAtMs());
                backlog.remove(entry);
            };
        }

        /** A message that its target would refuse stays, where a send might have made a second dead letter of it. */
        private Parcel admitted(Letter letter, String name, List<Parcel.Placement> target) {
            Parcel parcel = new Parcel(Address.queue(name), letter, wall.nowMs(), "");
            router.refuseIfUndeliverable(parcel, target, parcel.sentAtMs());
            return parcel;
        }
    }

    private static Refusal stays(String why) {
        return new Refusal(ErrorCode.ILLEGAL_STATE, why);
    }
}
