package io.waybill.network.wire;

import static io.waybill.network.wire.Fields.putReceipts;
import static io.waybill.network.wire.Fields.receipts;

import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import io.waybill.message.Address;
import io.waybill.message.Head;
import io.waybill.message.Past;
import io.waybill.protocol.BranchId;
import io.waybill.protocol.Request;
import io.waybill.protocol.Shapes;
import io.waybill.protocol.Subscription;
import java.util.List;

/** The fields of each request. */
final class RequestLayouts {
    private static final int STREAMED = 1;
    private static final int IMPORTED = 2;
    private static final List<Request.Unit> UNITS = List.of(Request.Unit.values());

    static final Layouts<Request> ALL = new Layouts<>(64);

    static {
        connecting();
        sending();
        consuming();
        settling();
        branching();
        administering();
    }

    private RequestLayouts() {}

    private static void connecting() {
        ALL.add(
                Request.ClaimClientId.class,
                (r, out) -> out.putString(r.clientId()),
                in -> new Request.ClaimClientId(in.getString()));
        ALL.add(
                Request.CreateTemporary.class,
                (r, out) -> r.address().write(out),
                in -> new Request.CreateTemporary(Address.read(in)));
        ALL.add(
                Request.DeleteTemporary.class,
                (r, out) -> r.address().write(out),
                in -> new Request.DeleteTemporary(Address.read(in)));
        ALL.add(Request.Goodbye.class, new Request.Goodbye());
        ALL.add(Request.OpenSession.class, new Request.OpenSession());
        ALL.add(
                Request.CloseSession.class,
                (r, out) -> putReceipts(r.unrun(), putReceipts(r.receipts(), out)),
                in -> new Request.CloseSession(receipts(in), receipts(in)));
        ALL.add(Request.Sync.class, new Request.Sync());
    }

    private static void sending() {
        ALL.add(
                Request.CheckDestination.class,
                (r, out) -> r.address().write(out),
                in -> new Request.CheckDestination(Address.read(in)));
        ALL.add(
                Request.StagePiece.class,
                (r, out) -> out.putVarLong(r.index()).putBoolean(r.durable()),
                RequestLayouts::readPiece);
        ALL.add(Request.Send.class, RequestLayouts::writeSend, RequestLayouts::readSend);
    }

    private static void consuming() {
        ALL.add(Request.OpenConsumer.class, RequestLayouts::writeOpenConsumer, RequestLayouts::readOpenConsumer);
        ALL.add(
                Request.CloseConsumer.class,
                (r, out) -> out.putVarLong(r.consumer()).putVarLong(r.tag()),
                in -> new Request.CloseConsumer(in.getVarInt(), in.getVarLong()));
        ALL.add(
                Request.Flow.class,
                (r, out) -> out.putVarLong(r.consumer())
                        .putVarLong(r.generation())
                        .putVarLong(r.tag())
                        .putBoolean(r.poll()),
                in -> new Request.Flow(in.getVarInt(), in.getVarInt(), in.getVarLong(), in.getBoolean()));
        ALL.add(
                Request.GiveBack.class,
                (r, out) ->
                        out.putVarLong(r.consumer()).putVarLong(r.generation()).putVarLong(r.tag()),
                in -> new Request.GiveBack(in.getVarInt(), in.getVarInt(), in.getVarLong()));
        ALL.add(
                Request.Unsubscribe.class,
                (r, out) -> out.putString(r.name()),
                in -> new Request.Unsubscribe(in.getString()));
        ALL.add(
                Request.Browse.class,
                RequestLayouts::writeBrowse,
                in -> new Request.Browse(Address.read(in), in.getOptionalString(), in.getVarLong()));
        ALL.add(
                Request.FetchPiece.class,
                (r, out) -> out.putVarLong(r.bodyId()).putVarLong(r.index()),
                in -> new Request.FetchPiece(in.getVarLong(), in.getVarInt()));
    }

    private static void settling() {
        ALL.add(
                Request.Reject.class,
                (r, out) -> out.putVarLong(r.consumer()).putVarLong(r.tag()).putString(r.reason()),
                in -> new Request.Reject(in.getVarInt(), in.getVarLong(), in.getOptionalString()));
        ALL.add(
                Request.Acknowledge.class,
                (r, out) -> putReceipts(r.receipts(), out).putVarLong(r.messages()),
                in -> new Request.Acknowledge(receipts(in), in.getVarInt()));
        ALL.add(
                Request.Commit.class,
                (r, out) -> putReceipts(r.receipts(), out).putVarLong(r.messages()),
                in -> new Request.Commit(receipts(in), in.getVarInt()));
        ALL.add(
                Request.Rollback.class,
                (r, out) -> putReceipts(r.receipts(), out),
                in -> new Request.Rollback(receipts(in)));
    }

    private static void branching() {
        ALL.add(
                Request.XaStart.class,
                (r, out) -> putBranch(r.branch(), out).putBoolean(r.existing()).putVarLong(r.timeoutMs()),
                in -> new Request.XaStart(BranchId.read(in), in.getBoolean(), in.getVarLong()));
        ALL.add(
                Request.XaEnd.class,
                (r, out) -> putReceipts(r.receipts(), putBranch(r.branch(), out))
                        .putVarLong(r.messages())
                        .putBoolean(r.failed()),
                in -> new Request.XaEnd(BranchId.read(in), receipts(in), in.getVarInt(), in.getBoolean()));
        ALL.add(
                Request.XaPrepare.class,
                (r, out) -> r.branch().write(out),
                in -> new Request.XaPrepare(BranchId.read(in)));
        ALL.add(
                Request.XaCommit.class,
                (r, out) -> putBranch(r.branch(), out).putBoolean(r.onePhase()),
                in -> new Request.XaCommit(BranchId.read(in), in.getBoolean()));
        ALL.add(
                Request.XaRollback.class,
                (r, out) -> r.branch().write(out),
                in -> new Request.XaRollback(BranchId.read(in)));
        ALL.add(Request.XaRecover.class, new Request.XaRecover());
    }

    private static void administering() {
        ALL.add(
                Request.CreateQueue.class,
                (r, out) -> out.putString(r.name()).putStrings(r.settings().toMap()),
                in -> new Request.CreateQueue(in.getString(), Fields.queueSettings(in)));
        ALL.add(
                Request.ConfigureQueue.class,
                (r, out) -> out.putString(r.name()).putStrings(r.settings().toMap()),
                in -> new Request.ConfigureQueue(in.getString(), Fields.queueSettings(in)));
        ALL.add(
                Request.ListQueues.class,
                (r, out) -> out.putString(r.name()),
                in -> new Request.ListQueues(in.getOptionalString()));
        ALL.add(
                Request.PurgeQueue.class,
                (r, out) -> out.putString(r.name()),
                in -> new Request.PurgeQueue(in.getString()));
        ALL.add(
                Request.DeleteQueue.class,
                (r, out) -> out.putString(r.name()),
                in -> new Request.DeleteQueue(in.getString()));
        ALL.add(
                Request.Administer.class,
                (r, out) -> Shapes.writeOperation(r.operation(), out),
                in -> new Request.Administer(Shapes.readOperation(in)));
    }

    private static Encoder putBranch(BranchId branch, Encoder out) {
        branch.write(out);
        return out;
    }

    private static Request.StagePiece readPiece(Decoder in) {
        int index = in.getVarInt();
        boolean durable = in.getBoolean();
        return new Request.StagePiece(index, Fields.payload(in), durable);
    }

    private static void writeSend(Request.Send send, Encoder out) {
        send.address().write(out);
        out.putBytes(send.head().bytes()).putEnum(send.unit());
        Past past = send.past();
        out.putByte((send.streamed() ? STREAMED : 0) | (past != null ? IMPORTED : 0));
        if (past != null) {
            past.write(out);
        }
        out.putBoolean(send.body() == null);
        if (send.body() == null) {
            out.putVarLong(send.bodyLength());
        }
    }

    private static Request.Send readSend(Decoder in) {
        Address address = Address.read(in);
        Head head = Head.wrap(in.getBytes());
        if (head.bytes().length > Head.MAX_BYTES) {
            throw Decoder.malformed("a message's headers take more than " + Head.MAX_BYTES + " bytes");
        }
        head.validate();
        Request.Unit unit = in.getEnum(UNITS);
        int flags = in.getByte();
        if ((flags & ~(STREAMED | IMPORTED)) != 0) {
            throw Decoder.malformed("a send has unknown flags");
        }
        Past past = (flags & IMPORTED) == 0 ? null : Past.read(in);
        byte[] body = in.getBoolean() ? null : Fields.payload(in);
        return new Request.Send(
                address, head, body, body == null ? in.getVarInt() : body.length, unit, (flags & STREAMED) != 0, past);
    }

    private static void writeOpenConsumer(Request.OpenConsumer open, Encoder out) {
        open.address().write(out.putVarLong(open.consumer()));
        Subscription subscription = open.subscription();
        out.putString(open.selector()).putBoolean(subscription != null);
        if (subscription != null) {
            out.putString(subscription.name()).putBoolean(subscription.durable());
            out.putBoolean(subscription.shared()).putBoolean(subscription.noLocal());
        }
        out.putVarLong(open.prefetch());
    }

    private static Request.OpenConsumer readOpenConsumer(Decoder in) {
        return new Request.OpenConsumer(
                in.getVarInt(),
                Address.read(in),
                in.getOptionalString(),
                in.getBoolean()
                        ? new Subscription(in.getOptionalString(), in.getBoolean(), in.getBoolean(), in.getBoolean())
                        : null,
                in.getVarInt());
    }

    private static void writeBrowse(Request.Browse browse, Encoder out) {
        browse.address().write(out);
        out.putString(browse.selector()).putVarLong(browse.position());
    }
}
