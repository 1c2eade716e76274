package io.waybill.network.client;

import io.waybill.error.Refusal;
import io.waybill.network.socket.Outbox;
import io.waybill.network.wire.Frame;
import io.waybill.protocol.Event;
import io.waybill.protocol.Limits;
import io.waybill.protocol.Request;
import java.util.ArrayList;
import java.util.List;

/** Opens again, on a new socket, what a connection held. It belongs to the event loop. */
final class Restoration {
    final Outbox outbox;
    final Limits limits;

    private final List<Call> openers;
    private final List<Event.ConsumerEnded> endedConsumers = new ArrayList<>();
    private int unanswered;

    /** Sends the calls unnumbered, with their places in the list as tickets: no other call is on this socket yet. */
    Restoration(Outbox outbox, Limits limits, List<Call> openers) {
        this.outbox = outbox;
        this.limits = limits;
        this.openers = openers;
        for (Call opener : openers) {
            outbox.add(new Frame.Call(opener.session, 0, ++unanswered, opener.request));
        }
        outbox.flushSoon();
    }

    /** Takes an answer. A consumer may be refused and end alone; any other refusal fails the socket. */
    void receive(Frame frame) {
        unanswered--;
        if (frame instanceof Frame.Failure failure) {
            Refusal why = failure.why();
            if (openers.get((int) failure.ticket() - 1).request instanceof Request.OpenConsumer open) {
                endedConsumers.add(new Event.ConsumerEnded(open.consumer(), why));
            } else {
                throw why;
            }
        }
    }

    boolean isComplete() {
        return unanswered == 0;
    }

    /** Forgets the consumers that were refused, and closes what the application closed while it was being restored. */
    void closeWhatWasLetGo(Holdings holdings) {
        for (Call opener : openers) {
            if (holdings.holds(opener)) {
                continue;
            }
            if (opener.request instanceof Request.OpenConsumer open) {
                outbox.add(new Frame.Call(opener.session, 0, 0, new Request.CloseConsumer(open.consumer(), 0)));
            } else if (opener.request instanceof Request.OpenSession) {
                outbox.add(new Frame.Call(opener.session, 0, 0, new Request.CloseSession(List.of())));
            }
        }
        endedConsumers.forEach(ended -> holdings.dropConsumer(ended.consumer()));
    }

    List<Event.ConsumerEnded> endedConsumers() {
        return endedConsumers;
    }
}
