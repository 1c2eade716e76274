package io.waybill.engine;

import io.waybill.MessageClass;
import io.waybill.Msmq;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.message.Address;
import io.waybill.message.Body;
import io.waybill.message.BodyType;
import io.waybill.message.Envelope;
import io.waybill.message.Head;
import io.waybill.message.Headers;
import io.waybill.message.MessageIds;
import io.waybill.message.Requests;
import io.waybill.message.Stamp;
import io.waybill.message.Transit;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Delivers the messages that the queue manager writes about other messages: acknowledgments, reports and final words. */
final class Notices {
    private final Peers peers;
    private final Catalogue catalogue;
    private final Directory directory;
    private final Backlog backlog;
    private final Departures departures;
    private final Identity identity;
    private final Timers wall;
    private final MessageIds ids;

    Notices(
            Peers peers,
            Catalogue catalogue,
            Directory directory,
            Backlog backlog,
            Departures departures,
            Identity identity,
            Timers wall,
            MessageIds ids) {
        this.peers = peers;
        this.catalogue = catalogue;
        this.directory = directory;
        this.backlog = backlog;
        this.departures = departures;
        this.identity = identity;
        this.wall = wall;
        this.ids = ids;
    }

    /** Writes a message about a fate, for the queue {@code to}. */
    Letter write(Fate fate, String to, boolean withBody, Requests requests, Map<String, @Nullable Object> properties) {
        Headers original = fate.headers();
        Headers headers = new Headers(
                ids.next(),
                withBody ? original.bodyType() : BodyType.NONE,
                original.persistent(),
                original.priority(),
                wall.nowMs(),
                0,
                0,
                Address.queue(to),
                fate.destination(),
                Headers.messageId(original.id()),
                null,
                requests,
                properties);
        Body body = withBody ? fate.letter().envelope().body() : Body.EMPTY;
        Envelope envelope =
                new Envelope(Head.encode(headers), body, fate.stamp(fate.outcome(), false), null, identity.guid());
        return new Letter(envelope, false, fate.letter().durable());
    }

    /** Returns where a sender's acknowledgments go first, or refuses the queue that it named. */
    Parcel.Placement adminQueue(@Nullable String sender, String name) {
        Parcel.Placement placement = directory.placement(sender, name);
        if (!placement.queue().settings.kind().accepts(false)) {
            throw new Refusal(
                    ErrorCode.MQ_ERROR_TRANSACTION_USAGE,
                    Text.quote(placement.queue().name) + " is transactional, so it cannot be the " + Msmq.ADMIN_QUEUE
                            + ".");
        }
        return placement;
    }

    /** Delivers an acknowledgment or a report on {@code original} to the queue {@code name}. */
    void post(Letter notice, String name, Letter original) {
        try {
            Parcel.Placement placement = find(notice, name, original);
            Remote remote = placement.remote();
            MessageClass obstacle = placement.queue().obstacle(notice);
            if (obstacle != null) {
                undeliverable(
                        notice,
                        obstacle == MessageClass.NACK_Q_EXCEED_QUOTA
                                ? "It is full."
                                : Router.explain(obstacle, placement.queue()));
            } else if (remote == null) {
                backlog.add(placement.queue(), notice);
            } else {
                departures.sendNotice(
                        notice,
                        placement.queue(),
                        speaker(original, remote),
                        remote,
                        isReport(notice) ? null : askedBy(original));
            }
        } catch (Refusal refusal) {
            undeliverable(notice, refusal.getMessage());
        }
    }

    /** Rights on a queue of the sender's own queue manager are checked there, and an operator chose the report queue. */
    private Parcel.Placement find(Letter notice, String name, Letter original) {
        Transit transit = original.foreignTransit();
        Remote remote = directory.remote(name);
        if (remote != null
                && (transit == null ? isReport(notice) : remote.manager().equals(transit.source()))) {
            return directory.way(remote);
        }
        return transit == null && isReport(notice)
                ? new Parcel.Placement(directory.operatorsTarget(name), null, null)
                : adminQueue(original.envelope().sender(), name);
    }

    private static boolean isReport(Letter notice) {
        return notice.envelope().messageClass() == MessageClass.REPORT;
    }

    private String speaker(Letter original, Remote to) {
        Transit transit = original.foreignTransit();
        return transit != null && transit.source().equals(to.manager()) ? transit.destination() : peers.self;
    }

    private @Nullable String askedBy(Letter original) {
        String sender = original.envelope().sender();
        return original.foreignTransit() != null ? sender : Peers.qualified(peers.self, sender);
    }

    /** Keeps a notice that cannot reach its queue. It keeps its own class: that is the news which was asked for. */
    void undeliverable(Letter notice, String obstacle) {
        Envelope envelope = notice.envelope();
        Stamp stamp = Objects.requireNonNull(envelope.stamp());
        String reason = Objects.requireNonNullElse(stamp.reason(), "") + " This "
                + (isReport(notice) ? "report" : "acknowledgment") + " could not go to "
                + Text.quote(envelope.head().headers().destination().name()) + ". " + obstacle;
        Stamp spent = new Stamp(
                stamp.messageClass(),
                true,
                stamp.inDoubt(),
                reason.strip(),
                stamp.destinationQueue(),
                stamp.responseFormatName(),
                stamp.subscription());
        backlog.add(catalogue.system(Msmq.SYSTEM_DEADLETTER), notice.with(envelope.withStamp(spent)));
    }

    /** Tells a message's source of its fate. Returns false if the source has been revoked meanwhile. */
    boolean tellSource(Fate fate, Transit transit, boolean leavesDeadLetter) {
        String hop = peers.nextHop(transit.source());
        if (hop != null) {
            Letter word = write(
                    fate,
                    Transit.FINAL_WORD,
                    false,
                    Requests.NONE,
                    FinalWord.properties(fate, transit.ticket(), leavesDeadLetter));
            departures.sendNotice(
                    word,
                    catalogue.outgoing(hop),
                    transit.destination(),
                    new Remote(transit.source(), Transit.FINAL_WORD),
                    null);
        }
        return hop != null;
    }

    /** Reports that a traced message has entered this queue manager, or with {@code left} that it has left. */
    void report(Letter letter, Transit transit, @Nullable String nextHop, boolean left) {
        String to = transit.reportQueue();
        if (to == null) {
            return;
        }
        int hops = transit.path().size() + (left ? 1 : 0);
        Map<String, @Nullable Object> properties = new LinkedHashMap<>();
        properties.put(Msmq.REPORT_EVENT, left ? "left" : "entered");
        properties.put(Msmq.REPORT_QUEUE_MANAGER, peers.self);
        if (nextHop != null) {
            properties.put(Msmq.REPORT_NEXT_HOP, nextHop);
        }
        properties.put(Msmq.REPORT_HOP_COUNT, hops);
        String reason = "The message " + (left ? "left " : "entered ") + Text.quote(peers.self)
                + (left ? " for " + Text.quote(String.valueOf(nextHop)) : "") + " on hop " + hops + ".";
        post(
                write(new Fate(letter, null, MessageClass.REPORT, reason), to, false, Requests.NONE, properties),
                to,
                letter);
    }
}
