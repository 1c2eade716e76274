package io.waybill.network.socket;

import io.waybill.codec.Decoder;
import io.waybill.error.Refusal;
import io.waybill.network.wire.Frame;
import io.waybill.protocol.LinkFrame;
import io.waybill.protocol.Switchboard;
import java.util.function.Consumer;

/**
 * A socket as a link's line.
 *
 * @param hangUp closes the socket, from any thread
 */
public record SocketLine(Outbox outbox, Consumer<Refusal> hangUp) implements Switchboard.Line {
    /** Far more than a window, with the answer to a whole transaction that was refused. */
    private static final long MOST_UNWRITTEN_BYTES = 64 << 20;

    @Override
    public void send(LinkFrame frame) {
        if (outbox.bytes() > MOST_UNWRITTEN_BYTES) {
            outbox.seal();
            close(Decoder.malformed("the peer goes on sending, and does not read"));
            return;
        }
        outbox.add(new Frame.Link(frame));
        outbox.flushSoon();
    }

    @Override
    public void close(Refusal why) {
        hangUp.accept(why);
    }

    /** Passes on a frame that came over the socket. */
    public static void pass(Frame frame, Switchboard.Ear ear) {
        if (frame instanceof Frame.Link link) {
            ear.heard(link.frame());
        } else if (!(frame instanceof Frame.Heartbeat)) {
            throw Decoder.malformed("a link carries only the frames of a link");
        }
    }
}
