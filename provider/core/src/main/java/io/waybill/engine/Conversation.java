package io.waybill.engine;

import io.waybill.codec.Decoder;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.protocol.LinkFrame;
import io.waybill.protocol.Switchboard;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** All that is said on one line: the greetings, and then messages both ways. */
final class Conversation implements Switchboard.Ear {
    private static final long GREETING_MS = 30_000;

    private final Links links;
    private final boolean dialled;
    private final Supplier<@Nullable Link> finder;
    private Switchboard.@Nullable Line line;
    private Timers.@Nullable Timer impatience;
    private @Nullable Link link;
    private @Nullable Transmitter transmitter;
    private @Nullable Reception reception;
    private @Nullable Refusal closed;
    private long receivedAtGreeting;

    /** {@code finder} gives the link when the line opens, or null if the peer has been revoked by then. */
    Conversation(Links links, boolean dialled, Supplier<@Nullable Link> finder) {
        this.links = links;
        this.dialled = dialled;
        this.finder = finder;
        this.link = dialled ? finder.get() : null;
    }

    @Override
    public void opened(Switchboard.Line opened) {
        links.submit(
                () -> begin(opened),
                () -> opened.close(
                        new Refusal(ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE, "The queue manager has stopped.")));
    }

    @Override
    public void heard(LinkFrame frame) {
        links.submit(() -> take(frame), () -> {});
    }

    @Override
    public void closed(Refusal why) {
        links.submit(() -> close(why), () -> {});
    }

    private void begin(Switchboard.Line opened) {
        if (closed != null) {
            opened.close(closed);
            return;
        }
        line = opened;
        link = finder.get();
        impatience = links.parts
                .uptime()
                .timer(() -> close(new Refusal(ErrorCode.MQ_ERROR_IO_TIMEOUT, "The peer did not greet in time.")));
        impatience.armIn(GREETING_MS);
        if (link == null) {
            close(revoked());
        } else if (dialled) {
            receivedAtGreeting = link.state.received;
            say(link.greeting());
        }
    }

    private static Refusal revoked() {
        return new Refusal(ErrorCode.MQ_ERROR_ACCESS_DENIED, "An operator has just revoked or changed the link.");
    }

    private void take(LinkFrame frame) {
        if (closed != null || link == null) {
            return;
        }
        try {
            if (transmitter == null && frame instanceof LinkFrame.Greeting greeting) {
                greeted(link, greeting);
            } else if (reception != null && frame instanceof LinkFrame.Freight freight) {
                reception.take(freight);
            } else if (transmitter != null && frame instanceof LinkFrame.Confirm confirm) {
                transmitter.confirmed(confirm);
            } else if (transmitter != null && frame instanceof LinkFrame.Busy busy) {
                transmitter.heldUp(busy.reason());
            } else {
                throw Decoder.malformed("a link has one greeting each way, which comes first");
            }
        } catch (Refusal refusal) {
            close(refusal);
        }
    }

    private void greeted(Link greeted, LinkFrame.Greeting theirs) {
        if (greeted.hasEnded()) {
            throw revoked();
        }
        if (dialled && greeted.state.received != receivedAtGreeting) {
            // The peer would hear a final word on a message that it does not know to have arrived.
            throw new Refusal(
                    ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE, "Another line to the peer was in use meanwhile.");
        }
        long expressLostUpTo = greeted.adopt(this, theirs);
        Objects.requireNonNull(impatience).cancel();
        if (!dialled) {
            say(greeted.greeting());
        }
        transmitter = new Transmitter(links, greeted, this, theirs, expressLostUpTo);
        reception = new Reception(links, greeted, this, transmitter);
    }

    /** Sends a frame, in turn, once all that has been decided so far is durable. */
    void say(LinkFrame frame) {
        links.parts.effects().whenStored(() -> {
            if (closed == null && line != null) {
                line.send(frame);
            }
        });
    }

    boolean isClosed() {
        return closed != null;
    }

    void close(Refusal why) {
        if (closed != null) {
            return;
        }
        abandon(why);
        if (impatience != null) {
            impatience.cancel();
        }
        if (transmitter != null && reception != null) {
            transmitter.close();
            reception.close();
        }
        if (link != null) {
            link.closed(this, why);
        }
    }

    void abandon(Refusal why) {
        if (closed == null) {
            closed = why;
            if (line != null) {
                line.close(why);
            }
        }
    }
}
