package io.waybill.engine;

import io.waybill.MessageClass;
import io.waybill.Msmq;
import io.waybill.message.Requests;
import io.waybill.message.Stamp;
import io.waybill.message.Transit;
import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import io.waybill.store.Row;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Puts messages into outgoing queues, and keeps copies of those whose fate their source must still learn. */
final class Departures {
    /** No word ever comes of a message that was lost on its way, so the wait for a late one must end. */
    private static final long DOUBT_MS = 7 * 24 * 3_600_000L;

    private final Peers peers;
    private final Catalogue catalogue;
    private final Backlog backlog;
    private final Identity identity;
    private final Timers wall;
    private final @Nullable String reportQueue;
    private final long confirmationIntervalMs;
    /** The transaction being placed, or 0. The notices that it causes join it, or they would split it on the link. */
    private long group;

    Departures(Peers peers, Catalogue catalogue, Backlog backlog, Identity identity, Timers wall, Settings settings) {
        this.peers = peers;
        this.catalogue = catalogue;
        this.backlog = backlog;
        this.identity = identity;
        this.wall = wall;
        this.reportQueue = settings.get(Setting.REPORT_QUEUE).isEmpty()
                ? null
                : PathName.qualified(peers.self, settings.get(Setting.REPORT_QUEUE));
        this.confirmationIntervalMs = settings.has(Setting.CONFIRMATION_INTERVAL)
                ? settings.get(Setting.CONFIRMATION_INTERVAL).toMillis()
                : Requests.UNSET;
    }

    /** Ends a transaction: the transactional messages that follow need not arrive with those before. */
    void endGroup() {
        group = 0;
    }

    /** Sends a message off from its source, or on from a relay. */
    void send(Parcel parcel, MessageQueue outgoing, Remote to) {
        Letter letter = parcel.letter();
        if (letter.transactional() && group == 0) {
            group = identity.next();
        }
        Transit came = letter.foreignTransit();
        if (came != null && came.destination().equals(to.manager())) {
            add(outgoing, letter, came.goingOn(to.queue(), parcel.times(), group));
        } else {
            boolean relayed = !outgoing.name.equals(PathName.OUTGOING_PREFIX + to.manager());
            add(
                    outgoing,
                    letter,
                    begin(parcel, to, group, needsWord(letter, parcel.times(), relayed) ? identity.next() : 0));
        }
    }

    /** Returns a message that will not leave after all, with a note of where it was bound. */
    Letter bound(Parcel parcel, Remote to) {
        Letter letter = parcel.letter();
        return letter.foreignTransit() != null
                ? letter
                : letter.with(letter.envelope().withTransit(begin(parcel, to, 0, 0)));
    }

    private Transit begin(Parcel parcel, Remote to, long ownGroup, long ticket) {
        return new Transit(
                peers.self,
                to.manager(),
                to.queue(),
                List.of(),
                parcel.times(),
                ownGroup,
                ticket,
                parcel.letter().requests().trace() ? reportQueue : null,
                null,
                null);
    }

    /** Sends a message that the queue manager made, in the name of {@code source}. */
    void sendNotice(Letter notice, MessageQueue outgoing, String source, Remote to, @Nullable String onBehalfOf) {
        add(
                outgoing,
                notice,
                new Transit(
                        source,
                        to.manager(),
                        to.queue(),
                        List.of(),
                        Transit.Times.NONE,
                        group,
                        0,
                        null,
                        onBehalfOf,
                        null));
    }

    private void add(MessageQueue outgoing, Letter letter, Transit transit) {
        backlog.add(
                outgoing,
                letter.with(letter.envelope().withTransit(transit)),
                wall.nowMs(),
                transit.times().arriveByMs(),
                0);
    }

    /** A relay hands an objection back to the source, and a late word settles a timeout that was in doubt. */
    private static boolean needsWord(Letter letter, Transit.Times times, boolean relayed) {
        Requests requests = letter.requests();
        boolean keptUnasked = letter.envelope().head().persistent() && requests.journal() != Msmq.JOURNAL_NONE;
        return !letter.isAcknowledgment()
                && (letter.awaitsReceipt()
                        || (relayed && (requests.asksForDeadLetter() || keptUnasked))
                        || (requests.asksForDeadLetter() && times.arriveByMs() != Row.NEVER));
    }

    /** Keeps a message that has been handed on, until the final word on it or the end of the wait for that. */
    void keep(Letter letter, Transit transit) {
        // A restart further on loses a message that is not durable, and no word comes of that.
        long untilMs = letter.durable() ? Row.NEVER : Timers.after(wall.nowMs(), DOUBT_MS);
        if (letter.awaitsReceipt() && transit.times().expiresAtMs() != Row.NEVER) {
            long reachMs = letter.requests().timeToReachQueueMs();
            long smallerMs =
                    Math.min(letter.envelope().head().timeToLiveMs(), reachMs == Requests.UNSET ? Row.NEVER : reachMs);
            untilMs = Timers.after(
                    transit.times().expiresAtMs(),
                    confirmationIntervalMs == Requests.UNSET ? smallerMs : confirmationIntervalMs);
        }
        backlog.addAt(catalogue.awaiting(transit.destination()), transit.ticket(), letter, untilMs);
    }

    /** Keeps a message that has been reported in doubt, for the journal copy that a late word may bring. */
    void keepInDoubt(Fate fate) {
        Letter letter = fate.letter();
        Transit transit = Objects.requireNonNull(letter.envelope().transit());
        if (transit.ticket() != 0 && letter.transactional() && letter.requests().asksForJournalCopy()) {
            Letter doubted = letter.with(letter.envelope()
                    .withStamp(new Stamp(MessageClass.NORMAL, false, true, fate.reason(), null, null, null)));
            backlog.addAt(
                    catalogue.awaiting(transit.destination()),
                    transit.ticket(),
                    doubted,
                    Timers.after(wall.nowMs(), DOUBT_MS));
        }
    }
}
