package io.waybill.engine;

import io.waybill.MessageClass;
import io.waybill.message.Address;
import io.waybill.message.Body;
import io.waybill.message.Head;
import io.waybill.message.Requests;
import io.waybill.message.Transit;
import io.waybill.store.Row;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A message that has been sent and has yet to arrive. While it exists it has a hold on its stored body.
 *
 * @param origin what {@code noLocal} compares
 * @param imported whether it has been in a queue before: it then arrives, or its transaction fails
 */
record Parcel(Address address, Letter letter, long sentAtMs, String origin, boolean imported) {
    Parcel(Address address, Letter letter, long sentAtMs, String origin) {
        this(address, letter, sentAtMs, origin, false);
    }

    /** The origin of what came over a link. A client id cannot hold a semicolon. */
    private static final String LINK = "LINK$;";

    /** Wraps a message from a peer, whose timers are in its transit. */
    static Parcel forwarded(Letter letter, long nowMs) {
        return new Parcel(letter.envelope().head().headers().destination(), letter, nowMs, LINK);
    }

    /**
     * One queue that a parcel goes to. Room is reserved there, unless {@code failure} says why it cannot arrive.
     *
     * @param remote where it is bound, if {@code queue} is an outgoing one
     */
    record Placement(
            MessageQueue queue,
            @Nullable MessageClass failure,
            @Nullable Remote remote) {}

    /** A parcel whose arrival can no longer be refused. */
    record Routed(Parcel parcel, List<Placement> placements) {}

    Head head() {
        return letter.envelope().head();
    }

    Body body() {
        return letter.envelope().body();
    }

    boolean isForwarded() {
        return letter.envelope().transit() != null && origin.equals(LINK);
    }

    Transit transit() {
        return Objects.requireNonNull(letter.envelope().transit());
    }

    Parcel withBody(Body body) {
        return new Parcel(address, letter.withBody(body), sentAtMs, origin, imported);
    }

    /** Returns whether the sender asked to hear of a failure to arrive, in place of an exception. */
    boolean isReported() {
        Requests requests = letter.requests();
        return !imported
                && (isForwarded()
                        || requests.asksFor(MessageClass.NACK_REACH_QUEUE_TIMEOUT)
                        || requests.asksForDeadLetter());
    }

    long expiresAtMs() {
        if (isForwarded()) {
            return transit().times().expiresAtMs();
        }
        long timeToLiveMs = head().timeToLiveMs();
        return timeToLiveMs == 0 || letter.envelope().isSpent() ? Row.NEVER : Timers.after(sentAtMs, timeToLiveMs);
    }

    boolean hasMissedTimeToReachQueue(long nowMs) {
        return nowMs > reachByMs();
    }

    private long reachByMs() {
        if (isForwarded()) {
            return transit().times().reachByMs();
        }
        long limitMs = letter.requests().timeToReachQueueMs();
        return imported || limitMs == Requests.UNSET ? Row.NEVER : Timers.after(sentAtMs, limitMs);
    }

    /** Returns when it becomes deliverable, or 0 if it is not delayed. */
    long deliverAtMs() {
        if (isForwarded()) {
            return transit().times().deliverAtMs();
        }
        long delayMs = head().delayMs();
        return delayMs == 0 || letter.envelope().isSpent() ? 0 : Timers.after(sentAtMs, delayMs);
    }

    Transit.Times times() {
        return new Transit.Times(expiresAtMs(), reachByMs(), deliverAtMs());
    }
}
