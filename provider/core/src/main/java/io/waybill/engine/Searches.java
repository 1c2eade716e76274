package io.waybill.engine;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.waybill.admin.DeadLetterGroup;
import io.waybill.admin.Sighting;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.message.Envelope;
import io.waybill.message.Lookup;
import io.waybill.message.Stamp;
import io.waybill.protocol.Operation;
import io.waybill.security.Right;
import io.waybill.selector.Selector;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Looks for messages for an operator, one bounded read for each request. It changes nothing. */
record Searches(Directory directory, Receivers receivers, Branches branches, Pages pages, Timers wall) {

    CompletableFuture<Operation.Shown> show(Client client, Operation.Show request) {
        Selector selector = Selector.parse(request.selector());
        directory.existing(client.user, Right.RECEIVE, request.queue());
        MessageQueue queue = receivers.readable(client, request.queue());
        if (request.limit() < 1 || request.limit() > Pages.MOST_ROWS) {
            throw new Refusal(
                    ErrorCode.MQ_ERROR_INVALID_PARAMETER,
                    "A page has 1 to " + Pages.MOST_ROWS + " messages, not " + request.limit() + ".");
        }
        boolean withHolders = directory.allows(client.user, Right.ADMINISTER, queue.name);
        return look(new Pages.Wanted(queue, selector, row -> true, request.position(), Pages.END_KEY, request.limit()))
                .thenApply(slice -> new Operation.Shown(
                        sighted(slice, withHolders),
                        slice.entries().stream().map(Entry::envelope).toList()));
    }

    CompletableFuture<Operation.Sighted> track(@Nullable String user, Operation.Track request) {
        MessageQueue queue = directory.existing(user, Right.ADMINISTER, request.queue());
        Set<String> ids = new HashSet<>(request.ids());
        return look(Pages.Wanted.from(queue, request.position(), row -> isAmong(ids, row.envelope())))
                .thenApply(slice -> sighted(slice, true));
    }

    List<Sighting> trackPrepared(@Nullable String user, Operation.TrackPrepared request) {
        Set<String> ids = new HashSet<>(request.ids());
        Sightings sightings = new Sightings(branches, wall.nowMs(), true);
        return branches.prepared().stream()
                .flatMap(branch -> branch.work.routed.stream()
                        .filter(send -> isAmong(ids, send.parcel().letter().envelope()))
                        .flatMap(send -> sightings.of(branch, send).stream()))
                .filter(sighting -> directory.allows(user, Right.ADMINISTER, sighting.queue()))
                .limit(Pages.MOST_ROWS)
                .toList();
    }

    private static boolean isAmong(Set<String> ids, Envelope envelope) {
        return ids.contains(Lookup.Field.MESSAGE_ID.of(envelope.head()))
                || ids.contains(Lookup.Field.CORRELATION_ID.of(envelope.head()));
    }

    /** Returns each dead letter as a group of one, for the client to add up. */
    CompletableFuture<Operation.Summed> sumUp(@Nullable String user, Operation.SumUp request) {
        MessageQueue queue = directory.existing(user, Right.ADMINISTER, request.queue());

        return look(Pages.Wanted.from(
                        queue, request.position(), row -> row.envelope().isDeadLetter()))
                .thenApply(slice -> new Operation.Summed(
                        slice.entries().stream().map(Searches::groupOf).toList(), slice.next(), slice.examined()));
    }

    private static DeadLetterGroup groupOf(Entry entry) {
        Envelope envelope = entry.envelope();
        Stamp stamp = Objects.requireNonNull(envelope.stamp());
        Instant at = Instant.ofEpochMilli(entry.row.arrivedAtMs());
        return new DeadLetterGroup(
                entry.queue.name,
                Sightings.destinationOf(envelope),
                stamp.messageClass(),
                stamp.reason(),
                stamp.inDoubt(),
                1,
                envelope.size(),
                at,
                at);
    }

    private CompletableFuture<Pages.Slice> look(Pages.Wanted wanted) {
        if (wanted.fromKey() < 0) {
            return completedFuture(new Pages.Slice(List.of(), -1, 0));
        }
        CompletableFuture<Pages.Slice> found = new CompletableFuture<>();
        pages.look(wanted, entry -> true, found::complete);
        return found;
    }

    private Operation.Sighted sighted(Pages.Slice slice, boolean withHolders) {
        Sightings sightings = new Sightings(branches, wall.nowMs(), withHolders);
        return new Operation.Sighted(
                slice.entries().stream().map(sightings::of).toList(), slice.next(), slice.examined());
    }
}
