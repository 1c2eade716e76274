package io.waybill.network.wire;

import io.waybill.error.Refusal;
import io.waybill.protocol.Event;
import io.waybill.protocol.Limits;
import io.waybill.protocol.LinkFrame;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One unit of what the two ends say to each other. */
public sealed interface Frame {
    /** The client's first frame. */
    record Open(
            UUID connectionId,
            int epoch,
            int heartbeatMs,
            @Nullable String user,
            @Nullable String password) implements Frame {
        @Override
        public String toString() {
            return "Open[epoch=" + epoch + "]";
        }
    }

    /** The server's first frame, unless it refuses the client with {@link Event.Lost}. */
    record Welcome(Limits limits, int heartbeatMs) implements Frame {}

    record Heartbeat() implements Frame {}

    /** The first frame of a queue manager that dials a peer. After the {@link Welcome} each end sends {@link Link} frames. */
    record OpenLink(int heartbeatMs, String name, String password) implements Frame {
        @Override
        public String toString() {
            return "OpenLink";
        }
    }

    record Link(LinkFrame frame) implements Frame {}

    /** Says which of the connections that share the socket the next frames belong to. A new number begins one. */
    record Lane(long number) implements Frame {}

    /** Ends the present lane, as closing the socket would end a connection that had its own. */
    record HangUp() implements Frame {}

    /**
     * Carries a request.
     *
     * @param number see {@link io.waybill.protocol.Endpoint.Attachment#submit}
     * @param ticket what the answer will quote, or 0 if none is wanted
     */
    record Call(int session, long number, long ticket, Request request) implements Frame {}

    record Answer(long ticket, Reply reply) implements Frame {}

    record Failure(long ticket, Refusal why) implements Frame {}

    record Notice(Event event) implements Frame {}
}
