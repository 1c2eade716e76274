package io.waybill.network.wire;

import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import io.waybill.message.Body;
import io.waybill.message.Envelope;
import io.waybill.protocol.LinkFrame;
import java.util.ArrayList;
import java.util.List;

/** The fields of each frame between queue managers. */
final class LinkLayouts {
    /** A decoded message outweighs the few bytes that it can have. */
    private static final int MOST_MESSAGES = 4_096;

    static final Layouts<LinkFrame> ALL = new Layouts<LinkFrame>(200)
            .add(LinkFrame.Greeting.class, LinkLayouts::writeGreeting, LinkLayouts::readGreeting)
            .add(LinkFrame.Batch.class, LinkLayouts::writeBatch, LinkLayouts::readBatch)
            .add(LinkFrame.Piece.class, LinkLayouts::writePiece, LinkLayouts::readPiece)
            .add(
                    LinkFrame.Confirm.class,
                    (f, out) -> out.putVarLong(f.received())
                            .putList(f.objections(), LinkFrame.Objection::write)
                            .putVarLong(f.windowBytes()),
                    in -> new LinkFrame.Confirm(
                            in.getVarLong(), in.getList(LinkFrame.Objection::read), in.getVarLong()))
            .add(LinkFrame.Busy.class, (f, out) -> out.putString(f.reason()), in -> new LinkFrame.Busy(in.getString()));

    private LinkLayouts() {}

    private static void writeGreeting(LinkFrame.Greeting greeting, Encoder out) {
        out.putString(greeting.name()).putUuid(greeting.guid()).putUuid(greeting.incarnation());
        greeting.standing()
                .write(out)
                .putVarLong(greeting.windowBytes())
                .putList(greeting.objections(), LinkFrame.Objection::write);
    }

    private static LinkFrame.Greeting readGreeting(Decoder in) {
        return new LinkFrame.Greeting(
                in.getString(),
                in.getUuid(),
                in.getUuid(),
                LinkFrame.Standing.read(in),
                in.getVarLong(),
                in.getList(LinkFrame.Objection::read));
    }

    private static void writeBatch(LinkFrame.Batch batch, Encoder out) {
        out.putVarLong(batch.round()).putVarLong(batch.previous()).putVarLong(batch.settled());
        out.putList(batch.messages(), (message, to) -> {
            message.envelope().write(to.putVarLong(message.sequence()), false);
            to.putBoolean(message.transactional()).putBoolean(message.durable());
        });
        out.putBoolean(batch.open());
    }

    private static LinkFrame.Batch readBatch(Decoder in) {
        long round = in.getVarLong();
        long previous = in.getVarLong();
        long settled = in.getVarLong();
        List<LinkFrame.Consignment> messages = new ArrayList<>();
        for (int count = Fields.count(in, MOST_MESSAGES, "messages"); count > 0; count--) {
            messages.add(new LinkFrame.Consignment(
                    in.getVarLong(), checked(Envelope.read(in)), in.getBoolean(), in.getBoolean()));
        }
        return new LinkFrame.Batch(round, previous, settled, messages, in.getBoolean());
    }

    private static Envelope checked(Envelope envelope) {
        envelope.head().validate();
        Body body = envelope.body();
        if (envelope.transit() == null
                || envelope.isSpent()
                || body.residentBytes() > (body.isStored() ? 0 : Body.PIECE_BYTES)) {
            throw Decoder.malformed("a message is not one that a queue manager forwards");
        }
        return envelope;
    }

    private static void writePiece(LinkFrame.Piece piece, Encoder out) {
        out.putVarLong(piece.round())
                .putVarLong(piece.index())
                .putBoolean(piece.durable())
                .putString(piece.sealedFor())
                .putString(piece.wrapping());
    }

    private static LinkFrame.Piece readPiece(Decoder in) {
        long round = in.getVarLong();
        int index = in.getVarInt();
        boolean durable = in.getBoolean();
        String sealedFor = in.getOptionalString();
        String wrapping = in.getOptionalString();
        return new LinkFrame.Piece(round, index, Fields.payload(in), durable, sealedFor, wrapping);
    }
}
