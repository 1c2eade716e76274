package io.waybill.engine;

import io.waybill.MessageClass;
import io.waybill.codec.Decoder;
import io.waybill.message.Body;
import io.waybill.message.Transit;
import io.waybill.protocol.LinkFrame;
import io.waybill.store.Row;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Sends one outgoing queue down one line, in order, and settles each message once the peer has answered for it. */
final class Transmitter {
    private static final long BATCH_BYTES = 256 << 10;
    private static final long READ_AHEAD_BYTES = 1 << 20;
    /** Signing and encrypting hold up the engine, so only a few such messages go at a time. */
    private static final int SEALED_PER_WINDOW = 8;

    private static final long BUSY_PAUSE_MS = 1_000;
    private static final long MEMORY_PAUSE_MS = 100;

    private final Links links;
    private final Forwarding parts;
    private final Link link;
    private final Conversation conversation;
    private final MessageQueue queue;
    private final long expressLostUpTo;
    private final Timers.Timer pause;
    private final Map<Long, LinkFrame.Objection> objections = new HashMap<>();
    private final ArrayDeque<Entry> unconfirmed = new ArrayDeque<>();
    /** The weight of each frame that awaits its answer. */
    private final ArrayDeque<Long> unanswered = new ArrayDeque<>();

    private List<LinkFrame.Consignment> batch = new ArrayList<>();
    private long batchBytes;
    private long unansweredBytes;
    private long windowBytes;
    private long round;
    private long previous;
    private long received;
    private long confirmed;
    private long group;
    private long groupBytes;
    private boolean open;
    private boolean waiting;
    private boolean starved;
    /** Whether the peer keeps objections that no batch has told it to forget. */
    private boolean owesSettlement;

    private @Nullable Packing inPieces;
    private boolean reading;
    /** Whether every message that the greeting confirmed has been settled. */
    private boolean caughtUp;

    private @Nullable Runnable onCaughtUp;

    Transmitter(Links links, Link link, Conversation conversation, LinkFrame.Greeting theirs, long expressLostUpTo) {
        this.links = links;
        this.parts = links.parts;
        this.link = link;
        this.conversation = conversation;
        this.queue = link.outgoing;
        this.expressLostUpTo = expressLostUpTo;
        this.pause = parts.uptime().timer(this::endPause);
        LinkFrame.Standing standing = theirs.standing();
        received = standing.peer().equals(parts.identity().guid()) ? standing.received() : 0;
        previous = received;
        confirmed = Math.max(
                received,
                Math.max(
                        parts.identity().inherited(standing.peer(), standing.received()),
                        parts.identity().inherited(standing.formerPeer(), standing.formerReceived())));
        note(theirs.objections(), theirs.windowBytes());
        queue.window.whole.forwarder = () -> links.wake(this);
        links.wake(this);
    }

    private void note(List<LinkFrame.Objection> heard, long window) {
        heard.stream()
                .filter(objection -> objection.sequence() <= confirmed)
                .forEach(objection -> objections.put(objection.sequence(), objection));
        owesSettlement |= !heard.isEmpty();
        windowBytes = Math.max(1, Math.min(window, links.windowBytes()));
    }

    /** Runs {@code action} once each message that the peer had taken before this line opened has left the queue. */
    void whenCaughtUp(Runnable action) {
        if (caughtUp) {
            action.run();
        } else {
            onCaughtUp = action;
        }
    }

    void transmit() {
        if (conversation.isClosed()) {
            return;
        }
        View view = queue.window.whole;
        boolean progressed = settleConfirmed(view);
        sendPieces();
        for (Entry entry; inPieces == null && mayTransmit() && (entry = view.first()) != null; ) {
            send(entry);
        }
        if (inPieces == null) {
            Entry next = view.first();
            flush(next == null ? view.hasCold() : groupOf(next) == group);
        }
        if (progressed) {
            link.state.save();
        }
        if (view.hasCold()
                && !view.loading
                && (view.first() == null ? mayTransmit() || !caughtUp : wantsReadAhead(view))) {
            parts.dispatch().load(queue, view);
        }
    }

    private boolean wantsReadAhead(View view) {
        return !queue.paused
                && !waiting
                && !parts.budget().isTight()
                && view.bytes() < Math.min(READ_AHEAD_BYTES, windowBytes / 2);
    }

    /** Settles what an earlier line delivered, and returns whether any of it was durable. */
    private boolean settleConfirmed(View view) {
        boolean durable = false;
        Entry entry;
        while ((entry = view.first()) != null && Row.sequence(entry.key) <= confirmed) {
            durable |= settle(entry);
        }
        if (!caughtUp && (entry != null || !view.hasCold())) {
            caughtUp = true;
            objections.clear();
            if (onCaughtUp != null) {
                onCaughtUp.run();
            }
        }
        return durable;
    }

    private boolean settle(Entry entry) {
        LinkFrame.Objection objection = objections.remove(Row.sequence(entry.key));
        if (Row.sequence(entry.key) > link.state.sent) {
            // The peer has this number from the queue manager that this one is a copy of, perhaps for another message.
            parts.fates()
                    .discard(
                            entry,
                            MessageClass.NACK_SOURCE_COMPUTER_GUID_CHANGED,
                            "The queue manager is a copy, and its original may or may not have sent the message.");
            return entry.row.durable();
        } else if (objection == null) {
            parts.fates().handedOn(entry, link.peer.name);
        } else {
            parts.fates().refused(entry, objection);
        }
        if (entry.row.durable()) {
            link.state.confirmedDurable =
                    Math.max(link.state.confirmedDurable, Math.min(received, Row.sequence(entry.key)));
        }
        return entry.row.durable();
    }

    private boolean mayTransmit() {
        return caughtUp && !queue.paused && !waiting && unansweredBytes + batchBytes < windowBytes;
    }

    private void send(Entry entry) {
        if (parts.offers().discardIfOver(entry)) {
            return;
        }
        Transit transit = Objects.requireNonNull(entry.envelope().transit());
        if (!entry.row.durable() && Row.sequence(entry.key) <= expressLostUpTo) {
            parts.backlog().remove(entry);
        } else if (!transit.isForeign()
                && Packing.lacksKey(Letter.of(entry.row), transit.destination(), parts.peers())) {
            parts.fates()
                    .discard(
                            entry,
                            MessageClass.NACK_COULD_NOT_ENCRYPT,
                            Router.explain(MessageClass.NACK_COULD_NOT_ENCRYPT, queue));
        } else if (entry.envelope().size() <= windowBytes || hasRoomForLarge()) {
            parts.backlog().hold(entry, null);
            Packing packing = new Packing(entry, parts);
            if (packing.hasPiecesLeft()) {
                flush(transit.group() == group);
                inPieces = packing;
                sendPieces();
            } else {
                add(packing);
            }
        }
    }

    /** Messages that fit a link's own window never wait for other links, however those stall. */
    private boolean hasRoomForLarge() {
        if (!links.hasRoomToSpare()) {
            starved = true;
            waiting = true;
            pause.armIn(MEMORY_PAUSE_MS);
        }
        return !waiting;
    }

    private void endPause() {
        waiting = false;
        if (!starved || hasRoomForLarge()) {
            starved = false;
            links.wake(this);
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private void sendPieces() {
        Packing packing = inPieces;
        if (packing == null || reading) {
            return;
        }
        if (packing.entry.state != Entry.State.HELD) {
            inPieces = null;
        } else if (!packing.hasPiecesLeft()) {
            inPieces = null;
            add(packing);
        } else if (mayTransmit()
                && (Math.min(packing.entry.envelope().size(), Body.PIECE_BYTES) <= windowBytes || hasRoomForLarge())) {
            // The piece is counted before it is read, or every link at once could find room for one.
            reading = true;
            links.unansweredBytes += Body.PIECE_BYTES;
            parts.reads().piece(packing.entry.envelope().body().id(), packing.nextPiece(), piece -> {
                reading = false;
                links.unansweredBytes -= Body.PIECE_BYTES;
                if (inPieces == packing && packing.entry.state == Entry.State.HELD) {
                    LinkFrame.Piece frame = packing.piece(round, piece.orElseThrow());
                    say(frame, frame.weight());
                }
                links.wake(this);
            });
        }
    }

    private void add(Packing packing) {
        Entry entry = packing.entry;
        LinkFrame.Consignment message = packing.finish();
        if (!batch.isEmpty() && batchBytes + message.weight() > BATCH_BYTES) {
            flush(groupOf(entry) == group);
        }
        batch.add(message);
        batchBytes += message.weight() + (message.transit().seal() == null ? 0 : windowBytes / SEALED_PER_WINDOW);
        unconfirmed.add(entry);
        queue.transmitted = Math.max(queue.transmitted, message.sequence());
        groupBytes = group != 0 && groupOf(entry) == group ? groupBytes + message.weight() : 0;
        group = groupOf(entry);
        if (groupBytes > 2 * links.windowBytes()) {
            // Nothing of a transaction is confirmed before all of it has gone.
            parts.backlog().unloadBody(entry);
        }
    }

    private static long groupOf(Entry entry) {
        return Objects.requireNonNull(entry.envelope().transit()).group();
    }

    /** Sends the batch, or word that a transaction is complete or objections are settled. What may have left is durable before it leaves. */
    private void flush(boolean groupMayGoOn) {
        boolean stillOpen = group != 0 && groupMayGoOn;
        if (batch.isEmpty() && (stillOpen || !open) && !(owesSettlement && caughtUp)) {
            return;
        }
        owesSettlement = false;
        open = stillOpen;
        LinkFrame.Batch frame = new LinkFrame.Batch(round, previous, confirmed, batch, open);
        if (!batch.isEmpty()) {
            previous = batch.get(batch.size() - 1).sequence();
            link.state.sent = Math.max(link.state.sent, previous);
            if (batch.stream().anyMatch(LinkFrame.Consignment::durable)) {
                link.state.save();
            }
        }
        say(frame, batchBytes);
        batch = new ArrayList<>();
        batchBytes = 0;
    }

    private void say(LinkFrame.Freight frame, long weight) {
        unanswered.add(weight);
        count(weight);
        conversation.say(frame);
    }

    private void count(long bytes) {
        unansweredBytes += bytes;
        links.unansweredBytes += bytes;
    }

    void confirmed(LinkFrame.Confirm confirm) {
        if (unanswered.isEmpty() || confirm.received() > previous || confirm.received() < received) {
            throw Decoder.malformed("the peer confirmed what was not sent");
        }
        count(-unanswered.remove());
        received = confirm.received();
        confirmed = Math.max(confirmed, received);
        note(confirm.objections(), confirm.windowBytes());
        boolean durable = false;
        while (!unconfirmed.isEmpty() && Row.sequence(unconfirmed.getFirst().key) <= received) {
            Entry entry = unconfirmed.remove();
            durable |= entry.state == Entry.State.HELD && settle(entry);
        }
        objections.clear();
        if (durable) {
            link.state.save();
        }
        link.progressed();
        links.wake(this);
    }

    /** The peer has dropped all that it has not confirmed, and may have room for it later. */
    void heldUp(String reason) {
        takeBack();
        round++;
        previous = received;
        open = false;
        group = 0;
        waiting = true;
        pause.armIn(BUSY_PAUSE_MS);
        link.heldUp(reason);
    }

    void close() {
        queue.window.whole.forwarder = null;
        pause.cancel();
        takeBack();
        parts.backlog().trim(queue);
    }

    private void takeBack() {
        if (inPieces != null) {
            unconfirmed.add(inPieces.entry);
            inPieces = null;
        }
        unconfirmed.stream().filter(entry -> entry.state == Entry.State.HELD).forEach(parts.offers()::offer);
        unconfirmed.clear();
        unanswered.clear();
        count(-unansweredBytes);
    }
}
