package io.waybill.network.wire;

import io.waybill.message.Body;
import io.waybill.protocol.Event;
import io.waybill.protocol.LinkFrame;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;

/** Estimates how many bytes of memory a frame ties up. */
public final class Weights {
    private static final int OBJECTS = 128;
    private static final int LIST_ITEM = 256;
    private static final int DECODED_GROWTH = 4;

    private static final int SEND = RequestLayouts.ALL.type(Request.Send.class);
    private static final int STAGE_PIECE = RequestLayouts.ALL.type(Request.StagePiece.class);
    private static final int FETCH_PIECE = RequestLayouts.ALL.type(Request.FetchPiece.class);
    private static final int BROWSE = RequestLayouts.ALL.type(Request.Browse.class);
    private static final int LIST_QUEUES = RequestLayouts.ALL.type(Request.ListQueues.class);
    private static final int ADMINISTER = RequestLayouts.ALL.type(Request.Administer.class);
    private static final int XA_RECOVER = RequestLayouts.ALL.type(Request.XaRecover.class);

    private Weights() {}

    /** Weighs a client's frame by its header alone, with the reply that it may bring. */
    public static int announced(int type, int length) {
        if (type == SEND || type == STAGE_PIECE) {
            return OBJECTS + length;
        }
        boolean largeReply = type == FETCH_PIECE
                || type == BROWSE
                || type == LIST_QUEUES
                || type == XA_RECOVER
                || type == ADMINISTER;
        return OBJECTS + length * DECODED_GROWTH + (largeReply ? Body.PIECE_BYTES : 0);
    }

    /** Weighs a frame that waits to be written. */
    public static long waiting(Frame frame) {
        long weight = OBJECTS + (long) FrameCodec.payload(frame).length;
        if (frame instanceof Frame.Call call && call.request() instanceof Request.Send send) {
            weight += send.head().bytes().length;
        } else if (frame instanceof Frame.Notice notice && notice.event() instanceof Event.Delivery delivery) {
            weight += delivery.envelope().head().bytes().length;
        } else if (frame instanceof Frame.Answer answer) {
            weight += listed(answer.reply());
        } else if (frame instanceof Frame.Link link && link.frame() instanceof LinkFrame.Batch batch) {
            weight += batch.weight();
        } else if (frame instanceof Frame.Link link && link.frame() instanceof LinkFrame.Confirm confirm) {
            weight += (long) OBJECTS * confirm.objections().size();
        } else if (frame instanceof Frame.Failure failure) {
            // Mostly its stack trace.
            weight += 8L * LIST_ITEM + failure.why().getMessage().length();
        }
        return weight;
    }

    private static long listed(Reply reply) {
        long weight = 0;
        if (reply instanceof Reply.Queues queues) {
            weight = (long) LIST_ITEM * queues.queues().size();
        } else if (reply instanceof Reply.Branches branches) {
            weight = (long) LIST_ITEM * branches.branches().size();
        } else if (reply instanceof Reply.Result result) {
            weight = result.bytes().length;
        } else if (reply instanceof Reply.Browsed page) {
            for (Reply.Glimpse glimpse : page.messages()) {
                weight += LIST_ITEM + glimpse.envelope().head().bytes().length;
                weight += glimpse.envelope().body().residentBytes();
            }
        }
        return weight;
    }
}
