package io.waybill.message;

import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a message between queue managers comes from and goes to. Names of queue managers are in lower case.
 *
 * @param source whom it is from. An acknowledgment from a relay is from the destination that it reports on, since the
 *     sender may know nothing of the relay
 * @param queue the queue's name at the destination
 * @param path the queue managers that have handed it on; empty at the one where it began
 * @param group the same for the messages of one transaction in one outgoing queue and the notices among them, else 0
 * @param ticket the number under which the source keeps a copy until the final word, or 0
 * @param reportQueue where route reports go, or null
 * @param onBehalfOf the sender who asked for this acknowledgment, and so must have the right to write it
 * @param seal null at the source, and once the destination has opened it
 */
public record Transit(
        String source,
        String destination,
        String queue,
        List<String> path,
        Times times,
        long group,
        long ticket,
        @Nullable String reportQueue,
        @Nullable String onBehalfOf,
        @Nullable Seal seal) {

    /** Stands for the queue of a final word, which is for the queue manager itself. */
    public static final String FINAL_WORD = "WORD$;";

    /**
     * A message's timers: on the clock of the queue manager that holds it, or on a link as durations from now.
     *
     * @param deliverAtMs 0 unless it is delayed
     */
    public record Times(long expiresAtMs, long reachByMs, long deliverAtMs) {
        public static final Times NONE = new Times(Long.MAX_VALUE, Long.MAX_VALUE, 0);

        public long arriveByMs() {
            return Math.min(expiresAtMs, reachByMs);
        }

        /** Moves each timer that is set to another clock, which is {@code ms} ahead. */
        public Times shifted(long ms) {
            return new Times(
                    shift(expiresAtMs, ms), shift(reachByMs, ms), deliverAtMs == 0 ? 0 : shift(deliverAtMs, ms));
        }

        private static long shift(long timeMs, long ms) {
            return timeMs >= Long.MAX_VALUE - Math.max(0, ms) ? Long.MAX_VALUE : Math.max(1, timeMs + ms);
        }
    }

    /** Returns whether the message began at another queue manager. */
    public boolean isForeign() {
        return !path.isEmpty();
    }

    public boolean isFinalWord() {
        return queue.equals(FINAL_WORD);
    }

    /** Returns it as it goes onto a link. */
    public Transit leaving(long nowMs, @Nullable Seal sealed) {
        return new Transit(
                source,
                destination,
                queue,
                path,
                times.shifted(-nowMs),
                group,
                ticket,
                reportQueue,
                onBehalfOf,
                sealed);
    }

    /** Returns it as it comes off the link from {@code peer}. */
    public Transit arrived(String peer, long nowMs, @Nullable Seal unopened) {
        List<String> longer = new ArrayList<>(path);
        longer.add(peer);
        return new Transit(
                source,
                destination,
                queue,
                longer,
                times.shifted(nowMs),
                group,
                ticket,
                reportQueue,
                onBehalfOf,
                unopened);
    }

    /** Returns it as a relay queues it. */
    public Transit goingOn(String toQueue, Times left, long ownGroup) {
        return new Transit(source, destination, toQueue, path, left, ownGroup, ticket, reportQueue, onBehalfOf, seal);
    }

    long textBytes() {
        long names = Envelope.textBytes(source)
                + Envelope.textBytes(destination)
                + Envelope.textBytes(queue)
                + Envelope.textBytes(path)
                + Envelope.textBytes(reportQueue)
                + Envelope.textBytes(onBehalfOf);
        return seal == null
                ? names
                : names + Envelope.textBytes(seal.wrappings()) + Envelope.textBytes(seal.signatures());
    }

    void write(Encoder out) {
        out.putString(source).putString(destination).putString(queue).putList(path, (name, to) -> to.putString(name));
        // Most timers are not set, and this makes each of those a single zero.
        out.putVarLong((times.expiresAtMs + 1) & Long.MAX_VALUE).putVarLong((times.reachByMs + 1) & Long.MAX_VALUE);
        out.putVarLong(times.deliverAtMs).putVarLong(group).putVarLong(ticket);
        out.putString(reportQueue).putString(onBehalfOf).putBoolean(seal != null);
        if (seal != null) {
            seal.write(out);
        }
    }

    static Transit read(Decoder in) {
        return new Transit(
                in.getString(),
                in.getString(),
                in.getString(),
                Seal.readFew(in),
                new Times(
                        (in.getVarLong() - 1) & Long.MAX_VALUE,
                        (in.getVarLong() - 1) & Long.MAX_VALUE,
                        in.getVarLong() & Long.MAX_VALUE),
                in.getVarLong(),
                in.getVarLong(),
                in.getOptionalString(),
                in.getOptionalString(),
                in.getBoolean() ? Seal.read(in) : null);
    }
}
