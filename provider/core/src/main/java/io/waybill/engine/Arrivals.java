package io.waybill.engine;

import io.waybill.MessageClass;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.message.Envelope;
import io.waybill.message.Transit;
import io.waybill.protocol.LinkFrame;
import io.waybill.security.Opening;
import io.waybill.security.Right;
import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides whether a message from a peer is let in, and then brings it into its queue or sends it on. */
final class Arrivals {
    private static final int MOST_HOPS = 15;

    private final Peers peers;
    private final Directory directory;
    private final Router router;
    private final Fates fates;
    private final Notices notices;
    private final Bodies bodies;
    private final Timers wall;
    private final long maxMessageSize;

    Arrivals(
            Peers peers,
            Directory directory,
            Router router,
            Fates fates,
            Notices notices,
            Bodies bodies,
            Timers wall,
            Settings settings) {
        this.peers = peers;
        this.directory = directory;
        this.router = router;
        this.fates = fates;
        this.notices = notices;
        this.bodies = bodies;
        this.wall = wall;
        this.maxMessageSize = settings.get(Setting.MAX_MESSAGE_SIZE);
    }

    boolean takesSize(long size) {
        return size <= maxMessageSize;
    }

    /** Returns what is wrong with where a message has been and whom it claims to be from, or null. */
    Opening.@Nullable Flaw screen(String peer, LinkFrame.Consignment message) {
        Transit transit = message.transit();
        Envelope envelope = message.envelope();
        // Word of a loop has to go back through it.
        boolean loops = transit.path().contains(peers.self) && envelope.messageClass() == MessageClass.NORMAL;
        if (loops || transit.path().size() >= MOST_HOPS) {
            return new Opening.Flaw(
                    MessageClass.NACK_HOP_COUNT_EXCEEDED,
                    loops
                            ? "The routes to " + Text.quote(transit.destination()) + " lead in a circle through "
                                    + Text.quote(peers.self) + "."
                            : "The message would have made more than " + MOST_HOPS + " hops.");
        }
        String sender = envelope.sender();
        if (!peer.equals(peers.nextHop(transit.source()))
                || sender == null
                || !sender.startsWith(Peers.qualified(transit.source(), null))) {
            return denied(Text.quote(peers.self) + " takes no message of " + Text.quote(transit.source()) + " from "
                    + Text.quote(peer) + ", since its route back does not lead that way.");
        }
        if (transit.isFinalWord()) {
            // No right, quota or limit on size holds a word back, so nothing else may pass for one.
            return FinalWord.in(message) != null ? null : denied("The message is not a final word.");
        }
        if (!takesSize(envelope.size())) {
            return new Opening.Flaw(
                    MessageClass.NACK_Q_EXCEED_QUOTA,
                    "The message is larger than the " + maxMessageSize + " bytes that " + Text.quote(peers.self)
                            + " allows.");
        }
        return null;
    }

    private static Opening.Flaw denied(String reason) {
        return new Opening.Flaw(MessageClass.NACK_ACCESS_DENIED, reason);
    }

    /** Ends a parcel. Returns why it was refused and nothing of it stored, or null. */
    Opening.@Nullable Flaw place(Parcel parcel) {
        Transit transit = parcel.transit();
        boolean isHome = transit.destination().equals(peers.self);
        Opening.Flaw flaw = null;
        try {
            if (!isHome || !transit.isFinalWord()) {
                Parcel.Placement placement =
                        isHome ? find(parcel.letter(), transit) : findWayOn(parcel.letter(), transit);
                MessageClass obstacle = placement.queue().obstacle(parcel.letter());
                if (obstacle == null || !Fate.isRefusal(obstacle)) {
                    notices.report(parcel.letter(), transit, peers.nextHop(transit.destination()), false);
                    router.place(router.reserve(parcel, List.of(placement)), wall.nowMs());
                    return null;
                }
                flaw = new Opening.Flaw(obstacle, Router.explain(obstacle, placement.queue()));
            }
        } catch (Refusal refusal) {
            if (refusal.code() == ErrorCode.MQ_ERROR_ACCESS_DENIED) {
                flaw = denied(refusal.getMessage());
            } else {
                notices.report(parcel.letter(), transit, null, false);
                fates.failed(new Fate(
                        parcel.letter(),
                        null,
                        MessageClass.NACK_BAD_DST_Q,
                        "At " + Text.quote(peers.self) + ": " + refusal.getMessage()));
            }
        }
        bodies.release(parcel.body(), false);
        return flaw;
    }

    void endGroup() {
        router.endGroup();
    }

    private Parcel.Placement find(Letter letter, Transit transit) {
        String sender = letter.envelope().sender();
        MessageQueue queue = Directory.writable(directory.forForwarded(sender, transit.queue()));
        String asker = transit.onBehalfOf();
        if (asker != null) {
            directory.require(peers.unqualified(asker), Right.SEND, queue.name, transit.queue());
        }
        if (letter.requests().connectorType() != null) {
            directory.require(sender, Right.CONNECTOR, queue.name, transit.queue());
        }
        return new Parcel.Placement(queue, null, null);
    }

    private Parcel.Placement findWayOn(Letter letter, Transit transit) {
        Remote remote = Remote.of(transit);
        if (!transit.isFinalWord()) {
            directory.require(letter.envelope().sender(), Right.SEND, remote);
        }
        return directory.way(remote);
    }
}
