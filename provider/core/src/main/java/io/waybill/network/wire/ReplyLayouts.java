package io.waybill.network.wire;

import io.waybill.QueueInfo;
import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import io.waybill.message.Body;
import io.waybill.message.Envelope;
import io.waybill.protocol.BranchId;
import io.waybill.protocol.Reply;
import java.util.List;

/** The fields of each reply. */
final class ReplyLayouts {
    private static final List<Reply.Plain> PLAIN = List.of(Reply.Plain.values());

    static final Layouts<Reply> ALL = new Layouts<Reply>(16)
            .add(Reply.Plain.class, (r, out) -> out.putEnum(r), in -> in.getEnum(PLAIN))
            .add(Reply.Count.class, (r, out) -> out.putVarLong(r.value()), in -> new Reply.Count(in.getVarLong()))
            .add(Reply.Piece.class, (r, out) -> {}, in -> new Reply.Piece(Fields.payload(in)))
            .add(
                    Reply.Branches.class,
                    (r, out) -> out.putList(r.branches(), BranchId::write),
                    in -> new Reply.Branches(in.getList(BranchId::read)))
            .add(
                    Reply.Queues.class,
                    (r, out) -> out.putList(r.queues(), ReplyLayouts::writeQueue),
                    in -> new Reply.Queues(in.getList(ReplyLayouts::readQueue)))
            .add(
                    Reply.Browsed.class,
                    (r, out) -> out.putList(r.messages(), ReplyLayouts::writeGlimpse)
                            .putVarLong(r.position()),
                    in -> new Reply.Browsed(in.getList(ReplyLayouts::readGlimpse), in.getVarLong()))
            .add(Reply.Result.class, (r, out) -> out.putBytes(r.bytes()), in -> new Reply.Result(in.getBytes()));

    private ReplyLayouts() {}

    private static void writeQueue(QueueInfo queue, Encoder out) {
        out.putString(queue.name()).putStrings(queue.settings().toMap());
        out.putVarLong(queue.messages()).putVarLong(queue.bytes()).putVarLong(queue.consumers());
    }

    private static QueueInfo readQueue(Decoder in) {
        return new QueueInfo(
                in.getString(), Fields.queueSettings(in), in.getVarLong(), in.getVarLong(), in.getVarInt());
    }

    private static void writeGlimpse(Reply.Glimpse glimpse, Encoder out) {
        glimpse.envelope().write(out, glimpse.envelope().body().length() <= Body.PIECE_BYTES);
        out.putVarLong(glimpse.deliveryCount());
    }

    private static Reply.Glimpse readGlimpse(Decoder in) {
        return new Reply.Glimpse(Envelope.read(in), in.getVarInt());
    }
}
