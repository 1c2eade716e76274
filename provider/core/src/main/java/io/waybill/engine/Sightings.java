package io.waybill.engine;

import io.waybill.MessageClass;
import io.waybill.Msmq;
import io.waybill.admin.QueueStatus;
import io.waybill.admin.Sighting;
import io.waybill.message.Envelope;
import io.waybill.message.Headers;
import io.waybill.message.ReceivedProperties;
import io.waybill.message.Stamp;
import io.waybill.store.Deliveries;
import io.waybill.store.Row;
import java.time.Instant;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Describes messages to an operator, during one task. */
final class Sightings {
    private final Branches branches;
    private final long nowMs;
    private final boolean withHolders;

    /** Made when the first held entry is met. */
    private @Nullable IdentityHashMap<Entry, Branch> inBranch;

    Sightings(Branches branches, long nowMs, boolean withHolders) {
        this.branches = branches;
        this.nowMs = nowMs;
        this.withHolders = withHolders;
    }

    /** Returns the prepared branch that has received an entry, or null. */
    @Nullable
    Branch branchOf(Entry entry) {
        if (entry.state != Entry.State.HELD) {
            return null;
        }
        if (inBranch == null) {
            inBranch = new IdentityHashMap<>();
            for (Branch branch : branches.prepared()) {
                for (Entry received : branch.work.received) {
                    inBranch.put(received, branch);
                }
            }
        }
        return inBranch.get(entry);
    }

    Sighting of(Entry entry) {
        Branch branch = branchOf(entry);
        return of(entry, branch != null ? Sighting.State.PREPARED_RECEIVE : stateOf(entry), branch);
    }

    /** Describes a send of a prepared branch, once for each queue that it will enter. */
    List<Sighting> of(Branch branch, Parcel.Routed send) {
        Parcel parcel = send.parcel();
        Row row = new Row(0, 0, parcel.letter().envelope(), true, true, branch.preparedAtMs, parcel.expiresAtMs(), 0);
        return send.placements().stream()
                .map(placement -> of(
                        new Entry(placement.queue(), row, Deliveries.NONE, false),
                        Sighting.State.PREPARED_SEND,
                        branch))
                .toList();
    }

    private Sighting of(Entry entry, Sighting.State state, @Nullable Branch branch) {
        Envelope envelope = entry.envelope();
        Headers headers = envelope.head().headers();
        Stamp stamp = envelope.stamp();
        long availableAtMs = Math.max(entry.row.deliverAtMs(), entry.deliveries.notBeforeMs());
        return new Sighting(
                entry.queue.name,
                kindOf(entry),
                state,
                Headers.messageId(headers.id()),
                Headers.correlationText(headers.correlationId()),
                envelope.messageClass(),
                stamp == null ? null : stamp.reason(),
                stamp != null && stamp.inDoubt(),
                destinationOf(envelope),
                envelope.size(),
                Instant.ofEpochMilli(headers.timestampMs()),
                Instant.ofEpochMilli(entry.row.arrivedAtMs()),
                availableAtMs > nowMs ? Instant.ofEpochMilli(availableAtMs) : null,
                entry.row.expiresAtMs() == Row.NEVER ? null : Instant.ofEpochMilli(entry.row.expiresAtMs()),
                entry.deliveries.count(),
                withHolders && entry.holder != null ? entry.holder.info() : null,
                withHolders && branch != null ? branch.id.toString() : null);
    }

    static String destinationOf(Envelope envelope) {
        return String.valueOf(ReceivedProperties.get(envelope, 1, Msmq.DESTINATION_QUEUE));
    }

    private Sighting.State stateOf(Entry entry) {
        if (entry.queue.isForLink()) {
            return entry.queue.role == MessageQueue.Role.OUTGOING ? Sighting.State.OUTGOING : Sighting.State.HANDED_ON;
        } else if (entry.state == Entry.State.HELD) {
            return Sighting.State.HELD;
        } else if (entry.lane() == Row.DELAYED_LANE) {
            return Sighting.State.DELAYED;
        }
        return entry.deliveries.notBeforeMs() > nowMs ? Sighting.State.BACKING_OFF : Sighting.State.WAITING;
    }

    private static Sighting.Kind kindOf(Entry entry) {
        MessageClass messageClass = entry.envelope().messageClass();
        if (entry.envelope().isSpent()) {
            return messageClass == MessageClass.NORMAL || entry.queue.purpose() == QueueStatus.Purpose.JOURNAL
                    ? Sighting.Kind.JOURNAL_COPY
                    : Sighting.Kind.DEAD_LETTER;
        }
        return switch (messageClass) {
            case NORMAL -> Sighting.Kind.MESSAGE;
            case REPORT -> Sighting.Kind.REPORT;
            default -> Sighting.Kind.ACKNOWLEDGMENT;
        };
    }
}
