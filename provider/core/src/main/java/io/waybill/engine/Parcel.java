package io.waybill.engine;

import io.waybill.MessageClass;
import io.waybill.message.Address;
import io.waybill.message.Body;
import io.waybill.message.Head;
import io.waybill.message.Requests;
import io.waybill.store.Row;
import java.util.List;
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

    /** One queue that a parcel goes to. Room is reserved there, unless {@code failure} says why it cannot arrive. */
    record Placement(MessageQueue queue, @Nullable MessageClass failure) {}

    /** A parcel whose arrival can no longer be refused. */
    record Routed(Parcel parcel, List<Placement> placements) {}

    Head head() {
        return letter.envelope().head();
    }

    Body body() {
        return letter.envelope().body();
    }

    Parcel withBody(Body body) {
        return new Parcel(address, letter.withBody(body), sentAtMs, origin, imported);
    }

    /** Returns whether the sender asked to hear of a failure to arrive, in place of an exception. */
    boolean isReported() {
        Requests requests = letter.requests();
        return !imported && (requests.asksFor(MessageClass.NACK_REACH_QUEUE_TIMEOUT) || requests.asksForDeadLetter());
    }

    long expiresAtMs() {
        long timeToLiveMs = head().timeToLiveMs();
        return timeToLiveMs == 0 || letter.envelope().isSpent() ? Row.NEVER : Timers.after(sentAtMs, timeToLiveMs);
    }

    boolean hasMissedTimeToReachQueue(long nowMs) {
        long limitMs = letter.requests().timeToReachQueueMs();
        return !imported && limitMs != Requests.UNSET && nowMs > Timers.after(sentAtMs, limitMs);
    }
}
