package io.waybill.engine;

import io.waybill.MessageClass;
import io.waybill.Msmq;
import io.waybill.QueuePrivacy;
import io.waybill.QueueSettings;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.message.Address;
import io.waybill.message.Envelope;
import io.waybill.security.Right;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Brings a parcel into its queues, in two steps: one that may refuse and changes nothing, and one that cannot fail. */
final class Router {
    private final Directory directory;
    private final Topics topics;
    private final Temporaries temporaries;
    private final Backlog backlog;
    private final Bodies bodies;
    private final Fates fates;
    private final Departures departures;
    private final Peers peers;

    Router(
            Directory directory,
            Topics topics,
            Temporaries temporaries,
            Backlog backlog,
            Bodies bodies,
            Fates fates,
            Departures departures,
            Peers peers) {
        this.directory = directory;
        this.topics = topics;
        this.temporaries = temporaries;
        this.backlog = backlog;
        this.bodies = bodies;
        this.fates = fates;
        this.departures = departures;
        this.peers = peers;
    }

    /** Checks that the user may send to a destination, and returns its queues: none for a topic. */
    List<Parcel.Placement> check(@Nullable String user, Address address) {
        String name = address.name();
        if (!address.isTopic()) {
            return directory.targets(user, name);
        }
        if (name.startsWith(PathName.TEMPORARY_PREFIX)) {
            temporaries.requireTopic(name);
        } else if (TopicPattern.isWildcard(name)) {
            throw PathName.illegal(name, "A wildcard can be subscribed to, but not sent to.");
        } else if (!topics.isSubscribed(name)) {
            Subscriptions.checkTopicName(name);
        }
        directory.require(user, Right.SEND, name);
        return List.of();
    }

    /** Returns the queues that a parcel is for. */
    List<Parcel.Placement> queuesOf(Parcel parcel) {
        Envelope envelope = parcel.letter().envelope();
        List<Parcel.Placement> queues = check(envelope.sender(), parcel.address());
        if (!parcel.address().isTopic()) {
            return queues;
        }
        List<Parcel.Placement> subscriptions = new ArrayList<>();
        for (MessageQueue queue : topics.matching(parcel.address().name(), envelope, parcel.origin())) {
            subscriptions.add(new Parcel.Placement(queue, null, null));
        }
        return subscriptions;
    }

    /** Decides where a parcel goes, and reserves room. Refuses if it cannot arrive and nobody would hear of it. */
    Parcel.Routed route(Parcel parcel, List<Parcel.Placement> queues, long nowMs) {
        if (!parcel.isReported()) {
            refuseIfUndeliverable(parcel, queues, nowMs);
        }
        return reserve(parcel, queues);
    }

    void refuseIfUndeliverable(Parcel parcel, List<Parcel.Placement> queues, long nowMs) {
        for (Parcel.Placement placement : queues) {
            MessageClass failure = obstacle(parcel.letter(), placement);
            if (failure != null) {
                ErrorCode code = switch (failure) {
                    case NACK_Q_EXCEED_QUOTA -> ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES;
                    case NACK_NOT_TRANSACTIONAL_Q, NACK_NOT_TRANSACTIONAL_MSG -> ErrorCode.MQ_ERROR_TRANSACTION_USAGE;
                    default -> ErrorCode.MQ_ERROR_ACCESS_DENIED;
                };
                throw new Refusal(code, explain(failure, placement.queue()));
            }
        }
        if (parcel.hasMissedTimeToReachQueue(nowMs)) {
            throw new Refusal(
                    ErrorCode.MQ_ERROR_IO_TIMEOUT,
                    "The " + Msmq.TIME_TO_REACH_QUEUE + " of a message for "
                            + Text.quote(parcel.address().name()) + " ended before the commit.");
        }
    }

    /** Decides where a parcel goes, and reserves room, without refusing. */
    Parcel.Routed reserve(Parcel parcel, List<Parcel.Placement> queues) {
        List<Parcel.Placement> placements = new ArrayList<>(queues.size());
        for (Parcel.Placement placement : queues) {
            MessageClass failure = obstacle(parcel.letter(), placement);
            placements.add(
                    failure == null ? placement : new Parcel.Placement(placement.queue(), failure, placement.remote()));
        }
        Parcel.Routed routed = new Parcel.Routed(parcel, placements);
        reserve(routed, 1);
        return routed;
    }

    /** Reserves, or with a negative sign releases. A failed placement keeps its queue in being, but takes no bytes. */
    void reserve(Parcel.Routed routed, int sign) {
        long size = routed.parcel().letter().envelope().size();
        for (Parcel.Placement placement : routed.placements()) {
            MessageQueue queue = placement.queue();
            queue.pins += sign;
            if (placement.failure() == null) {
                queue.reserve(sign, size);
            }
            if (queue.deleted) {
                backlog.touch(queue);
            }
        }
    }

    private @Nullable MessageClass obstacle(Letter letter, Parcel.Placement placement) {
        Remote remote = placement.remote();
        return remote != null && letter.foreignTransit() == null && Packing.lacksKey(letter, remote.manager(), peers)
                ? MessageClass.NACK_COULD_NOT_ENCRYPT
                : placement.queue().obstacle(letter);
    }

    /** Ends a transaction, whose messages for one queue manager are to arrive together. */
    void endGroup() {
        departures.endGroup();
    }

    /** Carries out what {@link #route} decided, and ends the parcel. */
    void place(Parcel.Routed routed, long nowMs) {
        reserve(routed, -1);
        Parcel parcel = shareBody(routed);
        Letter letter = parcel.letter();
        long expiresAtMs = parcel.expiresAtMs();
        long deliverAtMs = parcel.deliverAtMs();
        boolean late = parcel.isReported() && (nowMs >= expiresAtMs || parcel.hasMissedTimeToReachQueue(nowMs));
        boolean delayed = deliverAtMs > nowMs;
        for (Parcel.Placement placement : routed.placements()) {
            MessageQueue queue = placement.queue();
            MessageClass failure = placement.failure() != null
                    ? placement.failure()
                    : queue.deleted ? MessageClass.NACK_Q_DELETED : late ? MessageClass.NACK_REACH_QUEUE_TIMEOUT : null;
            Remote remote = placement.remote();
            if (failure != null) {
                Fate fate = new Fate(
                        remote == null ? letter : departures.bound(parcel, remote),
                        queue,
                        failure,
                        explain(failure, queue));
                if (placement.failure() != null && !parcel.isReported()) {
                    fates.failedUnheard(fate);
                } else {
                    fates.failed(fate);
                }
            } else if (remote != null) {
                departures.send(parcel, queue, remote);
            } else {
                backlog.add(queue, letter, nowMs, expiresAtMs, delayed ? deliverAtMs : 0);
                fates.arrived(queue, letter);
            }
        }
        bodies.release(parcel.body(), false);
    }

    /** Stores a body apart if several rows would otherwise each write it. */
    private Parcel shareBody(Parcel.Routed routed) {
        Parcel parcel = routed.parcel();
        if (routed.placements().size() < 2 || !Bodies.isWorthStoring(parcel.body())) {
            return parcel;
        }
        Letter letter = parcel.letter();
        int written = 0;
        for (Parcel.Placement placement : routed.placements()) {
            MessageQueue queue = placement.queue();
            boolean stored = (queue.durable && letter.durable())
                    || parcel.head().delayMs() != 0
                    || !backlog.isWanted(queue, letter.envelope());
            if (stored && ++written == 2) {
                return parcel.withBody(bodies.store(parcel.body(), letter.durable()));
            }
        }
        return parcel;
    }

    static String explain(MessageClass failure, MessageQueue queue) {
        String name = Text.quote(queue.name);
        return switch (failure) {
            case NACK_NOT_TRANSACTIONAL_Q ->
                "The queue " + name + " is non-transactional, and the send was in a transaction.";
            case NACK_NOT_TRANSACTIONAL_MSG ->
                "The queue " + name + " is transactional, and the send was outside a transaction.";
            case NACK_Q_EXCEED_QUOTA -> "The queue " + name + " is full: its quota is " + quota(queue.settings) + ".";
            case NACK_Q_DELETED -> "The queue " + name + " was deleted while the transaction was prepared.";
            case NACK_BAD_SIGNATURE ->
                "The queue " + name + " takes only signed messages. Set " + Msmq.AUTH_LEVEL + ".";
            case NACK_BAD_ENCRYPTION ->
                "The queue " + name + " takes " + (queue.settings.privacy() == QueuePrivacy.BODY ? "only" : "no")
                        + " private messages. See " + Msmq.PRIV_LEVEL + ".";
            case NACK_COULD_NOT_ENCRYPT ->
                "The message is private, and its source has no key of its destination. Add one with 'key trust'.";
            default -> "A timer ended before the message reached " + name + ".";
        };
    }

    private static String quota(QueueSettings settings) {
        String messages = settings.maxMessages() == 0 ? "" : settings.maxMessages() + " messages";
        String bytes = settings.maxBytes() == 0 ? "" : settings.maxBytes() + " bytes";
        return messages + (messages.isEmpty() || bytes.isEmpty() ? "" : " and ") + bytes;
    }
}
