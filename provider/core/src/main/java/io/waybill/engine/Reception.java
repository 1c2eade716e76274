package io.waybill.engine;

import io.waybill.codec.Decoder;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.message.Transit;
import io.waybill.protocol.LinkFrame;
import io.waybill.security.Opening;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Takes what one line brings: each message once and in order, and a transaction's messages together. */
final class Reception {
    /** A peer that keeps to its window stays well below these. */
    private static final long MOST_UNANSWERED_BYTES = 3 * Links.LARGEST_WINDOW;

    private static final int MOST_OBJECTIONS_BESIDE_A_TRANSACTION = 50_000;

    private final Links links;
    private final Forwarding parts;
    private final LinkState state;
    private final Conversation conversation;
    private final Transmitter transmitter;
    private final Unpacking unpacking;
    private final ArrayDeque<LinkFrame.Freight> waiting = new ArrayDeque<>();
    /** The numbers of the messages in {@link #work}. */
    private final List<Long> numbers = new ArrayList<>();

    private final List<LinkFrame.Objection> pendingObjections = new ArrayList<>();
    private final List<LinkFrame.Objection> untoldObjections = new ArrayList<>();
    private Work work = new Work();
    private long unansweredBytes;
    private long droppedRound = -1;
    private long last;
    private long lastDurable;
    private long group;
    private boolean unsaved;
    private boolean hearing;

    Reception(Links links, Link link, Conversation conversation, Transmitter transmitter) {
        this.links = links;
        this.parts = links.parts;
        this.state = link.state;
        this.conversation = conversation;
        this.transmitter = transmitter;
        this.unpacking = new Unpacking(parts, state.peer);
        last = state.received;
    }

    void take(LinkFrame.Freight frame) {
        unansweredBytes += frame.weight();
        if (unansweredBytes > MOST_UNANSWERED_BYTES) {
            throw Decoder.malformed("the peer sent more than its window");
        }
        waiting.add(frame);
        takeWaiting();
    }

    /** Final words are acted on before their batch is taken, so that a crash in between only repeats them. */
    private void takeWaiting() {
        while (!hearing && !waiting.isEmpty()) {
            LinkFrame.Freight frame = waiting.remove();
            List<FinalWord> words =
                    frame instanceof LinkFrame.Batch batch && frame.round() > droppedRound ? wordsIn(batch) : List.of();
            if (words.isEmpty()) {
                accept(frame);
            } else {
                hearing = true;
                transmitter.whenCaughtUp(() ->
                        parts.words().hear(words, () -> parts.reads().inTurn(() -> heard(frame))));
            }
        }
    }

    private List<FinalWord> wordsIn(LinkFrame.Batch batch) {
        List<FinalWord> words = new ArrayList<>(0);
        for (LinkFrame.Consignment message : batch.messages()) {
            Transit transit = message.transit();
            if (transit.isFinalWord()
                    && transit.destination().equals(parts.peers().self)
                    && parts.arrivals().screen(state.peer, message) == null) {
                words.add(Objects.requireNonNull(FinalWord.in(message)));
            }
        }
        return words;
    }

    private void heard(LinkFrame.Freight frame) {
        hearing = false;
        try {
            if (!conversation.isClosed()) {
                accept(frame);
                takeWaiting();
            }
        } catch (Refusal refusal) {
            conversation.close(refusal);
        }
    }

    private void accept(LinkFrame.Freight frame) {
        String full = parts.store().full();
        if (frame.round() > droppedRound && full != null) {
            droppedRound = frame.round();
            discard();
            conversation.say(new LinkFrame.Busy("It is out of room for messages."));
        }
        if (frame.round() <= droppedRound) {
            unansweredBytes -= frame.weight();
            return;
        }
        try {
            if (frame instanceof LinkFrame.Batch batch) {
                accept(batch);
            } else {
                unpacking.stage((LinkFrame.Piece) frame);
            }
        } finally {
            if (unsaved) {
                unsaved = false;
                state.save();
            }
        }
        parts.effects().whenStored(() -> unansweredBytes -= frame.weight());
        conversation.say(new LinkFrame.Confirm(state.received, List.copyOf(untoldObjections), links.windowBytes()));
        untoldObjections.clear();
    }

    private void accept(LinkFrame.Batch batch) {
        if (batch.previous() != last) {
            throw new Refusal(
                    ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE,
                    "The peer went on from message " + batch.previous() + " in place of " + last + ".");
        }
        while (!state.objections.isEmpty() && state.objections.getFirst().sequence() <= batch.settled()) {
            state.objections.remove();
            unsaved = true;
        }
        int mostMessages = parts.transactions().maxMessages;
        if (state.objections.size() > mostMessages + MOST_OBJECTIONS_BESIDE_A_TRANSACTION) {
            throw Decoder.malformed("the peer does not act on objections");
        }
        for (LinkFrame.Consignment message : batch.messages()) {
            if (message.sequence() <= last) {
                throw Decoder.malformed("the numbers of a link's messages must rise");
            }
            long itsGroup = message.transit().group();
            if (itsGroup == 0
                    || itsGroup != group
                    || numbers.size() + pendingObjections.size() >= mostMessages
                    || parts.transactions().overflow(work) != null) {
                complete();
            }
            group = itsGroup;
            hold(message);
        }
        if (!batch.open() || group == 0) {
            complete();
        }
    }

    private void hold(LinkFrame.Consignment message) {
        Unpacking.Result result = unpacking.finish(message);
        Parcel parcel = result.parcel();
        if (parcel != null) {
            parts.transactions().add(work, parcel);
            numbers.add(message.sequence());
        } else {
            object(message.sequence(), result.flaw());
        }
        last = message.sequence();
        lastDurable = message.durable() ? last : lastDurable;
    }

    private void object(long sequence, Opening.@Nullable Flaw flaw) {
        if (flaw != null) {
            pendingObjections.add(new LinkFrame.Objection(sequence, flaw.outcome(), flaw.reason()));
        }
    }

    /** Lets the messages that are held arrive, in one step with the note that they have. */
    private void complete() {
        if (last == state.received) {
            return;
        }
        List<Parcel> parcels = parts.transactions().hand(work);
        for (int i = 0; i < parcels.size(); i++) {
            object(numbers.get(i), parts.arrivals().place(parcels.get(i)));
        }
        parts.arrivals().endGroup();
        work = new Work();
        numbers.clear();
        if (!pendingObjections.isEmpty()) {
            pendingObjections.sort(Comparator.comparingLong(LinkFrame.Objection::sequence));
            state.objections.addAll(pendingObjections);
            untoldObjections.addAll(pendingObjections);
            pendingObjections.clear();
        }
        state.received = last;
        if (lastDurable > state.receivedDurable) {
            state.receivedDurable = lastDurable;
            unsaved = true;
        }
    }

    void close() {
        waiting.clear();
        discard();
    }

    private void discard() {
        unpacking.drop();
        parts.transactions().rollback(work);
        work = new Work();
        numbers.clear();
        pendingObjections.clear();
        last = state.received;
        lastDurable = 0;
        group = 0;
    }
}
