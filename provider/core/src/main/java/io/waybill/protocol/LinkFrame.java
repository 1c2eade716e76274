package io.waybill.protocol;

import io.waybill.MessageClass;
import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import io.waybill.message.Envelope;
import io.waybill.message.Stamp;
import io.waybill.message.Transit;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What two linked queue managers say to each other. Each numbers what it sends with a rising sequence. */
public sealed interface LinkFrame {

    /**
     * The first frame: the dialler's, and then the other's if it accepts.
     *
     * @param incarnation differs after each restart
     * @param windowBytes how much the other may send before it has answers
     * @param objections those that the other may not have heard
     */
    record Greeting(
            String name, UUID guid, UUID incarnation, Standing standing, long windowBytes, List<Objection> objections)
            implements LinkFrame {}

    /**
     * How far a queue manager has come with one peer.
     *
     * @param peer the GUID that it knows the peer by, or {@link #NOBODY}
     * @param received the last number that it took from that GUID
     * @param receivedDurable the last of those that no restart can have lost
     * @param formerPeer the peer's GUID before that, or {@link #NOBODY}
     * @param formerReceived the last number that it took from the former GUID
     * @param sent the last number that it has transmitted
     * @param confirmedDurable the last durable message that the peer has confirmed
     */
    record Standing(
            UUID peer,
            long received,
            long receivedDurable,
            UUID formerPeer,
            long formerReceived,
            long sent,
            long confirmedDurable) {
        public static final UUID NOBODY = new UUID(0, 0);
        public static final Standing NONE = new Standing(NOBODY, 0, 0, NOBODY, 0, 0, 0);

        public Encoder write(Encoder out) {
            out.putUuid(peer).putVarLong(received).putVarLong(receivedDurable).putUuid(formerPeer);
            return out.putVarLong(formerReceived).putVarLong(sent).putVarLong(confirmedDurable);
        }

        public static Standing read(Decoder in) {
            return new Standing(
                    in.getUuid(),
                    in.getVarLong(),
                    in.getVarLong(),
                    in.getUuid(),
                    in.getVarLong(),
                    in.getVarLong(),
                    in.getVarLong());
        }
    }

    /** A frame that takes room in the window until a {@link Confirm} answers it. */
    sealed interface Freight extends LinkFrame {
        /** Rises each time the sender starts again after {@link Busy}. */
        long round();

        /** Returns about how much memory it takes. */
        long weight();
    }

    /**
     * Carries messages.
     *
     * @param previous the number of the message before these
     * @param settled the sender has acted durably on the objections up to this number
     * @param open whether more of the last message's transaction may follow
     */
    record Batch(long round, long previous, long settled, List<Consignment> messages, boolean open) implements Freight {
        @Override
        public long weight() {
            long weight = Consignment.OVERHEAD_BYTES;
            for (Consignment message : messages) {
                weight += message.weight();
            }
            return weight;
        }
    }

    /**
     * Carries part of the body of the next message.
     *
     * @param sealedFor the destination, if the message is signed or private
     * @param wrapping see {@link io.waybill.message.Seal}
     */
    @SuppressWarnings("ArrayRecordComponent")
    record Piece(
            long round,
            int index,
            byte[] bytes,
            boolean durable,
            @Nullable String sealedFor,
            @Nullable String wrapping) implements Freight {
        @Override
        public long weight() {
            return (long) Consignment.OVERHEAD_BYTES + bytes.length;
        }
    }

    /** Answers one {@link Freight}. Each message up to {@code received} is stored, unless it has met an objection. */
    record Confirm(long received, List<Objection> objections, long windowBytes) implements LinkFrame {}

    /** Says that nothing more of this round will be taken or answered. The sender tries again later. */
    record Busy(String reason) implements LinkFrame {}

    /** One message. Its envelope has a transit, and a stored body if pieces went before it. */
    record Consignment(long sequence, Envelope envelope, boolean transactional, boolean durable) {
        static final int OVERHEAD_BYTES = 400;

        public Transit transit() {
            return Objects.requireNonNull(envelope.transit());
        }

        public long weight() {
            return (long) OVERHEAD_BYTES
                    + envelope.head().bytes().length
                    + envelope.body().residentBytes()
                    + envelope.noteBytes();
        }
    }

    /** Refuses a message without storing it, which leaves its fate to the queue manager that sent it on. */
    record Objection(long sequence, MessageClass outcome, String reason) {
        public void write(Encoder out) {
            out.putVarLong(sequence).putVarLong(outcome.value()).putString(reason);
        }

        public static Objection read(Decoder in) {
            Objection read = new Objection(in.getVarLong(), Stamp.readClass(in), in.getString());
            if (!read.outcome.isNegative() || read.outcome.isAfterArrival()) {
                throw Decoder.malformed(read.outcome + " is no reason to refuse a message");
            }
            return read;
        }
    }
}
