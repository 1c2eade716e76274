package io.waybill.benchmarks.workload;

import io.waybill.benchmarks.workload.Shape.Route;
import io.waybill.benchmarks.workload.Shape.Trait;
import jakarta.jms.Connection;
import jakarta.jms.Destination;
import java.util.ArrayList;
import java.util.List;
import javax.naming.NamingException;
import org.jspecify.annotations.Nullable;

/** Producers and consumers that run side by side for a set time, in a given {@link Shape}. */
final class Flow {
    private static final long WINDOW_BYTES = 64 << 20;

    final Trial trial;
    final Shape shape;
    final Ledger ledger;
    final Acknowledgments acknowledgments;
    final @Nullable Pace pace;
    private volatile boolean drained;

    private Flow(Trial trial, Shape shape) {
        this.trial = trial;
        this.shape = shape;
        ledger = new Ledger(shape.producers);
        acknowledgments = new Acknowledgments(shape.producers);
        pace = shape.has(Trait.PACED) ? new Pace(trial) : null;
    }

    static Workload of(Shape shape) {
        return trial -> new Flow(trial, shape).run();
    }

    private Outcome run() throws Exception {
        List<Thread> consumers = startConsumers();
        List<FlowProducer> ready = new ArrayList<>();
        for (int index = 0; index < shape.producers; index++) {
            ready.add(new FlowProducer(this, index));
        }
        List<Thread> producers = ready.stream()
                .map(producer -> trial.spawn("producer", producer::run))
                .toList();
        double rate = trial.rate(ledger::arrivals, producers);
        ledger.awaitArrivals(trial);
        acknowledgments.ledger.awaitArrivals(trial);
        drained = true;
        trial.join(consumers);
        ledger.audit();
        acknowledgments.ledger.audit();
        return pace == null ? Outcome.of(rate) : pace.outcome();
    }

    private List<Thread> startConsumers() throws Exception {
        List<Thread> threads = new ArrayList<>();
        Groups groups = new Groups();
        Connection shared = shape.route == Route.BROADCAST ? trial.connect(null) : null;
        for (int index = 0; index < shape.consumers; index++) {
            new FlowConsumer(this, index, groups).start(shared, threads);
        }
        if (shared != null) {
            shared.start();
        }
        for (int index = 0; shape.has(Trait.ACKNOWLEDGMENTS) && index < shape.producers; index++) {
            threads.add(acknowledgments.startConsumer(this, index));
        }
        return threads;
    }

    boolean isDrained() {
        return drained;
    }

    Destination destination(int slot) throws NamingException {
        return shape.route == Route.QUEUES ? trial.queue("flow-" + slot) : trial.topic("flow");
    }

    /** Returns how many messages one producer may be ahead. */
    long window() {
        long total = Math.min(trial.effort().window(), WINDOW_BYTES / shape.bodyBytes);
        if (shape.syncsEachSend()) {
            // Such a flow is slow, and what is outstanding at the end has to drain.
            total = Math.min(total, 1_000L * shape.producers);
        }
        return Math.max(total / shape.producers, 2L * shape.batch);
    }
}
