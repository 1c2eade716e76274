package io.waybill.network.wire;

import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.message.Body;
import io.waybill.message.Head;
import io.waybill.protocol.Event;
import io.waybill.protocol.Limits;
import io.waybill.protocol.LinkFrame;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns frames into bytes and back. */
public final class FrameCodec {
    /** The longest first frame, which a stranger may send. */
    public static final int MAX_GREETING_BYTES = 4 << 10;

    public static final int MAX_CALL_BYTES = Head.MAX_BYTES + Body.PIECE_BYTES + (64 << 10);
    public static final int MAX_ANSWER_BYTES = 64 << 20;
    /** The largest message, with its seal and its stamp. A greeting with many objections may need more. */
    public static final int MAX_FREIGHT_BYTES = MAX_CALL_BYTES + (1 << 20);

    /** In characters, of three bytes at most. Far longer than any name that a queue manager accepts. */
    private static final int LONGEST_ADDRESS = 20_000;

    private static final byte[] NO_PAYLOAD = {};
    private static final Layouts<Frame> CONTROL = new Layouts<Frame>(1)
            .add(Frame.Open.class, FrameCodec::writeOpen, FrameCodec::readOpen)
            .add(Frame.Welcome.class, FrameCodec::writeWelcome, FrameCodec::readWelcome)
            .add(Frame.Heartbeat.class, new Frame.Heartbeat())
            .add(
                    Frame.Failure.class,
                    (f, out) -> Fields.putRefusal(f.why(), out.putVarLong(f.ticket())),
                    in -> new Frame.Failure(in.getVarLong(), Fields.refusal(in)))
            .add(
                    Frame.OpenLink.class,
                    (f, out) ->
                            out.putVarLong(f.heartbeatMs()).putString(f.name()).putString(f.password()),
                    in -> new Frame.OpenLink(in.getVarInt(), in.getString(), in.getString()))
            .add(Frame.Lane.class, (f, out) -> out.putVarLong(f.number()), in -> new Frame.Lane(in.getVarLong()))
            .add(Frame.HangUp.class, new Frame.HangUp());

    private static final int HEARTBEAT = CONTROL.type(Frame.Heartbeat.class);
    private static final int LANE = CONTROL.type(Frame.Lane.class);
    private static final int HANG_UP = CONTROL.type(Frame.HangUp.class);
    private static final int LONGEST_NUMBER_BYTES = 10;

    private FrameCodec() {}

    /** Writes a frame up to its payload, and returns that, so that a large body can follow without being copied whole. */
    public static byte[] write(Frame frame, Encoder out) {
        int start = out.size();
        out.putInt(0);
        if (frame instanceof Frame.Call call) {
            out.putByte(RequestLayouts.ALL.type(call.request().getClass()));
            out.putVarLong(call.session()).putVarLong(call.number()).putVarLong(call.ticket());
            RequestLayouts.ALL.write(call.request(), out);
        } else if (frame instanceof Frame.Notice notice) {
            out.putByte(EventLayouts.ALL.type(notice.event().getClass()));
            EventLayouts.ALL.write(notice.event(), out);
        } else if (frame instanceof Frame.Answer answer) {
            out.putByte(ReplyLayouts.ALL.type(answer.reply().getClass())).putVarLong(answer.ticket());
            ReplyLayouts.ALL.write(answer.reply(), out);
        } else if (frame instanceof Frame.Link link) {
            LinkLayouts.ALL.write(
                    link.frame(), out.putByte(LinkLayouts.ALL.type(link.frame().getClass())));
        } else {
            CONTROL.write(frame, out.putByte(CONTROL.type(frame.getClass())));
        }
        byte[] payload = payload(frame);
        out.setInt(start, out.size() - start - FrameReader.HEADER_BYTES + payload.length);
        return payload;
    }

    static Frame read(int type, Decoder in) {
        Frame frame;
        if (RequestLayouts.ALL.has(type)) {
            frame = new Frame.Call(in.getVarInt(), in.getVarLong(), in.getVarLong(), RequestLayouts.ALL.read(type, in));
        } else if (EventLayouts.ALL.has(type)) {
            frame = new Frame.Notice(EventLayouts.ALL.read(type, in));
        } else if (ReplyLayouts.ALL.has(type)) {
            frame = new Frame.Answer(in.getVarLong(), ReplyLayouts.ALL.read(type, in));
        } else if (CONTROL.has(type)) {
            frame = CONTROL.read(type, in);
        } else if (LinkLayouts.ALL.has(type)) {
            frame = new Frame.Link(LinkLayouts.ALL.read(type, in));
        } else {
            throw Decoder.malformed(type + " is not a type of frame");
        }
        in.expectEnd();
        return frame;
    }

    /** Returns whether a client may send a frame of this type. */
    public static boolean isFromClient(int type) {
        return RequestLayouts.ALL.has(type)
                || type == CONTROL.type(Frame.Open.class)
                || type == CONTROL.type(Frame.OpenLink.class)
                || type == HEARTBEAT
                || type == LANE;
    }

    /** Returns whether a frame with this header is about a shared socket, and not for one of its connections. */
    public static boolean isAboutSocket(int type, int length) {
        return (type == LANE || type == HANG_UP || type == HEARTBEAT) && length <= LONGEST_NUMBER_BYTES;
    }

    /** Returns how long a peer's frame of this type may be: 0 if it is not for a link. */
    public static int longestFromPeer(int type) {
        if (type == LinkLayouts.ALL.type(LinkFrame.Greeting.class)
                || type == LinkLayouts.ALL.type(LinkFrame.Confirm.class)) {
            return MAX_ANSWER_BYTES;
        }
        return LinkLayouts.ALL.has(type) ? MAX_FREIGHT_BYTES : 0;
    }

    /** Returns a refusal for a request that a server would end the connection over, or else null. */
    public static @Nullable Refusal refuseIfTooLong(Request request) {
        boolean fits;
        if (request instanceof Request.Send send && send.past() == null) {
            fits = send.head().bytes().length <= Head.MAX_BYTES
                    && send.address().name().length() <= LONGEST_ADDRESS
                    && (send.body() == null || send.body().length <= Body.PIECE_BYTES);
        } else {
            fits = length(new Frame.Call(Integer.MAX_VALUE, -1, -1, request)) <= MAX_CALL_BYTES;
        }
        return fits
                ? null
                : new Refusal(
                        ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES,
                        "The request does not fit in a frame of " + MAX_CALL_BYTES
                                + " bytes. Shorten its names, selector or properties.");
    }

    /** Returns how long a frame is after its header. */
    public static int length(Frame frame) {
        Encoder out = new Encoder(64);
        return write(frame, out).length + out.size() - FrameReader.HEADER_BYTES;
    }

    static byte[] payload(Frame frame) {
        byte[] payload = null;
        if (frame instanceof Frame.Call call) {
            if (call.request() instanceof Request.Send send) {
                payload = send.body();
            } else if (call.request() instanceof Request.StagePiece piece) {
                payload = piece.bytes();
            }
        } else if (frame instanceof Frame.Notice notice && notice.event() instanceof Event.Delivery delivery) {
            payload = EventLayouts.payload(delivery);
        } else if (frame instanceof Frame.Answer answer && answer.reply() instanceof Reply.Piece piece) {
            payload = piece.bytes();
        } else if (frame instanceof Frame.Link link && link.frame() instanceof LinkFrame.Piece piece) {
            payload = piece.bytes();
        }
        return Objects.requireNonNullElse(payload, NO_PAYLOAD);
    }

    private static void writeOpen(Frame.Open open, Encoder out) {
        out.putUuid(open.connectionId()).putVarLong(open.epoch()).putVarLong(open.heartbeatMs());
        out.putString(open.user()).putString(open.password());
    }

    private static Frame.Open readOpen(Decoder in) {
        return new Frame.Open(
                in.getUuid(), in.getVarInt(), in.getVarInt(), in.getOptionalString(), in.getOptionalString());
    }

    private static void writeWelcome(Frame.Welcome welcome, Encoder out) {
        Limits limits = welcome.limits();
        out.putVarLong(limits.maxMessageSize()).putVarLong(limits.maxTransactionMessages());
        out.putVarLong(limits.requestRetentionMs()).putUuid(limits.identity());
        out.putUuid(limits.incarnation()).putVarLong(welcome.heartbeatMs());
    }

    private static Frame.Welcome readWelcome(Decoder in) {
        return new Frame.Welcome(
                new Limits(in.getVarLong(), in.getVarInt(), in.getVarLong(), in.getUuid(), in.getUuid()),
                in.getVarInt());
    }
}
