package io.waybill.benchmarks.workload;

import io.waybill.benchmarks.workload.Shape.Route;
import io.waybill.benchmarks.workload.Shape.Trait;
import jakarta.jms.Session;
import org.jspecify.annotations.Nullable;

/** The catalogue of rows. docs/performance.md describes each. */
public enum Row {
    DURABLE_1(Group.MAIN),
    DURABLE_32(Group.MAIN),
    TX_1X16(Group.MAIN),
    TX_100(Group.MAIN),
    ASYNC(Group.MAIN),
    EXPRESS(Group.MAIN),
    FANOUT(Group.MAIN),
    RPC(Group.MAIN),
    XA(Group.MAIN),
    BACKLOG(Group.MAIN),
    LOOKUP(Group.MAIN),
    FIRST(Group.MAIN, "s"),
    BODY_100(Group.BREADTH),
    BODY_64K(Group.BREADTH),
    BODY_16M(Group.BREADTH),
    TEXT(Group.BREADTH),
    MAP(Group.BREADTH),
    CONTEXT(Group.BREADTH),
    LISTENER(Group.BREADTH),
    AUTO_ACK(Group.BREADTH),
    AUTO_ACK_LAX(Group.BREADTH),
    CLIENT_ACK(Group.BREADTH),
    CLIENT_ACK_LAX(Group.BREADTH),
    DURABLE_SUBS(Group.BREADTH),
    SELECTORS(Group.BREADTH),
    GROUPS(Group.BREADTH),
    DELAYED(Group.BREADTH),
    EXPIRING(Group.BREADTH),
    BROWSE(Group.BREADTH),
    ACKS(Group.BREADTH),
    NARAYANA(Group.BREADTH),
    SPRING(Group.BREADTH),
    SPRING_JTA(Group.BREADTH),
    TLS(Group.BREADTH),
    CONNECT(Group.BREADTH),
    QUEUES_1000(Group.BREADTH),
    LATENCY(Group.LATENCY, "µs, p99"),
    QUEUES_10(Group.SCALE),
    DEEP_500K(Group.SCALE, "µs each"),
    DEEP_5M(Group.SCALE, "µs each"),
    CROWD(Group.SCALE, "MiB"),
    IDLE(Group.SCALE, "% of a core");

    /** Rows that are chosen together. */
    public enum Group {
        MAIN,
        BREADTH,
        LATENCY,
        SCALE
    }

    private static final String RATE = "a second";

    private final Group group;
    private final String unit;

    Row(Group group) {
        this(group, RATE);
    }

    Row(Group group, String unit) {
        this.group = group;
        this.unit = unit;
    }

    public Group group() {
        return group;
    }

    public String unit() {
        return unit;
    }

    /** Returns whether the figure is a rate; any other is a cost. */
    public boolean isRate() {
        return unit.equals(RATE);
    }

    /** Returns the work of a JVM that is killed before the row's own starts on the same data, if there is any. */
    public @Nullable Workload prelude(Effort effort) {
        return this == DEEP_500K || this == DEEP_5M ? trial -> Restart.fill(trial, count(effort)) : null;
    }

    public Workload workload(Effort effort) {
        int count = count(effort);
        return switch (this) {
            case RPC -> Exchanges::requestAndReply;
            case XA -> new XaWorkers(new BareCoordinator());
            case BACKLOG -> trial -> Backlogs.fillAndDrain(trial, count);
            case LOOKUP -> trial -> Backlogs.lookUp(trial, count);
            case FIRST -> new FirstMessage();
            case BROWSE -> trial -> Backlogs.browse(trial, count);
            case NARAYANA -> NarayanaCoordinator::run;
            case SPRING -> SpringFlow::withDefaults;
            case SPRING_JTA -> SpringFlow::underJta;
            case CONNECT -> Exchanges::connectionForEachMessage;
            case DEEP_500K, DEEP_5M -> trial -> Restart.drain(trial, count);
            case CROWD -> trial -> Footprint.crowd(trial, count);
            case IDLE -> trial -> Footprint.idle(trial, count);
            default -> Flow.of(shape(new Shape(effort), count));
        };
    }

    /** Returns how many messages, queues, subscriptions or connections the row sets up. */
    public int count(Effort effort) {
        return switch (this) {
            case BACKLOG -> effort.scaled(300_000);
            case LOOKUP -> effort.scaled(100_000);
            case BROWSE, IDLE -> effort.scaled(10_000);
            case SELECTORS, QUEUES_1000 -> effort.scaled(1_000);
            case QUEUES_10 -> 10;
            case DEEP_500K -> effort.scaled(500_000);
            case DEEP_5M -> effort.scaled(5_000_000);
            case CROWD -> effort.scaled(5_000);
            default -> 0;
        };
    }

    private Shape shape(Shape plain, int count) {
        return switch (this) {
            case DURABLE_1 -> plain;
            case DURABLE_32 -> plain.clients(32, 4).through(4, Route.QUEUES);
            case TX_1X16 -> plain.clients(16, 16).through(4, Route.QUEUES).commitEvery(1);
            case TX_100, TLS -> batched(plain);
            case ASYNC -> plain.with(Trait.ASYNC_SEND);
            case EXPRESS -> express(plain);
            case FANOUT ->
                express(plain).clients(1, 8).through(8, Route.BROADCAST).with(Trait.LISTENERS);
            case BODY_100 -> batched(plain).body(100);
            case BODY_64K -> batched(plain).body(64 << 10).commitEvery(10);
            case BODY_16M -> plain.body(16 << 20).commitEvery(1);
            case TEXT -> batched(plain).body(Payload.Kind.TEXT);
            case MAP -> batched(plain).body(Payload.Kind.MAP);
            case CONTEXT -> batched(plain).with(Trait.SIMPLIFIED_API);
            case LISTENER -> batched(plain).with(Trait.LISTENERS);
            case AUTO_ACK, AUTO_ACK_LAX -> plain.acknowledging(Session.AUTO_ACKNOWLEDGE);
            case CLIENT_ACK, CLIENT_ACK_LAX -> plain.acknowledging(Session.CLIENT_ACKNOWLEDGE);
            case DURABLE_SUBS -> batched(plain).clients(1, 8).through(8, Route.DURABLE);
            case SELECTORS ->
                express(plain).clients(1, 2).through(count, Route.SELECTED).with(Trait.LISTENERS);
            case GROUPS -> plain.commitEvery(100).clients(1, 4).with(Trait.GROUPS);
            case DELAYED -> batched(plain).with(Trait.DELAYED);
            case EXPIRING -> batched(plain).with(Trait.EXPIRING);
            case ACKS -> batched(plain).with(Trait.ACKNOWLEDGMENTS);
            case QUEUES_10, QUEUES_1000 ->
                batched(plain).through(count, Route.QUEUES).with(Trait.LISTENERS);
            case LATENCY -> plain.with(Trait.PACED);
            default -> throw new IllegalStateException(this + " is not a flow");
        };
    }

    private static Shape batched(Shape plain) {
        return plain.clients(2, 2).through(2, Route.QUEUES).commitEvery(100);
    }

    private static Shape express(Shape plain) {
        return plain.with(Trait.NON_PERSISTENT).acknowledging(Session.AUTO_ACKNOWLEDGE);
    }
}
