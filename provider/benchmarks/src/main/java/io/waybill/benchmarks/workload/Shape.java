package io.waybill.benchmarks.workload;

import jakarta.jms.Session;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.IntStream;

/** The parameters of a {@link Flow}. It starts as one blocking producer and one lazily acknowledging consumer. */
final class Shape {
    /** What lies between producers and consumers. */
    enum Route {
        QUEUES,
        /** A topic whose subscribers share a connection and each get every message, half through a selector. */
        BROADCAST,
        /** A topic whose durable subscriptions each get every message. */
        DURABLE,
        /** A topic whose subscriptions each select different messages. */
        SELECTED
    }

    /** A departure from plain persistent messages that are sent and received by blocking calls. */
    enum Trait {
        NON_PERSISTENT,
        ASYNC_SEND,
        LISTENERS,
        SIMPLIFIED_API,
        GROUPS,
        DELAYED,
        EXPIRING,
        /** MSMQ's arrival and receipt acknowledgments are requested and consumed. */
        ACKNOWLEDGMENTS,
        /** Messages leave at the job's input rate, and the outcome is their latency. */
        PACED
    }

    static final long DELAY_MS = 5;

    private final Set<Trait> traits = EnumSet.noneOf(Trait.class);
    int producers = 1;
    int consumers = 1;
    Route route = Route.QUEUES;
    int slots = 1;
    int batch = 1;
    int sendMode = Session.AUTO_ACKNOWLEDGE;
    int receiveMode = Session.DUPS_OK_ACKNOWLEDGE;
    Payload.Kind kind = Payload.Kind.BYTES;
    int bodyBytes;

    Shape(Effort effort) {
        bodyBytes = effort.bodyBytes();
    }

    Shape clients(int producerCount, int consumerCount) {
        producers = producerCount;
        consumers = consumerCount;
        return this;
    }

    /** Sets the route and how many queues or subscriptions it has. */
    Shape through(int count, Route newRoute) {
        slots = count;
        route = newRoute;
        return this;
    }

    Shape commitEvery(int messages) {
        batch = messages;
        sendMode = Session.SESSION_TRANSACTED;
        return acknowledging(Session.SESSION_TRANSACTED);
    }

    Shape acknowledging(int mode) {
        receiveMode = mode;
        return this;
    }

    Shape body(Payload.Kind newKind) {
        kind = newKind;
        return this;
    }

    Shape body(int bytes) {
        bodyBytes = bytes;
        return this;
    }

    Shape with(Trait trait) {
        traits.add(trait);
        return this;
    }

    boolean has(Trait trait) {
        return traits.contains(trait);
    }

    boolean syncsEachSend() {
        return batch == 1 && !has(Trait.NON_PERSISTENT) && !has(Trait.ASYNC_SEND) && !has(Trait.PACED);
    }

    /** Returns how many times each message is delivered. */
    int copies() {
        return route == Route.BROADCAST || route == Route.DURABLE ? slots : 1;
    }

    /** Returns the slots that one of {@code clients} producers or consumers serves. */
    int[] slotsOf(int client, int clients) {
        return IntStream.iterate(client % slots, slot -> slot < slots, slot -> slot + clients)
                .toArray();
    }
}
