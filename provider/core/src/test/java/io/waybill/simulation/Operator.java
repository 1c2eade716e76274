package io.waybill.simulation;

import io.waybill.history.Span;
import io.waybill.protocol.Request;
import java.util.List;
import java.util.function.Consumer;

/** Makes one machine's subscriptions, and purges and deletes just when applications prepare and commit. */
final class Operator {
    private static final List<String> PURGED = List.of(Place.POISON, Place.SMALL);
    private static final List<String> DELETED = List.of(Place.DOOMED, Place.DOOMED_SUBSCRIPTION);

    private final World world;
    private final Machine machine;
    private final Caller caller;
    private int lastConsumer;
    private boolean busy = true;

    Operator(World world, Machine machine) {
        this.world = world;
        this.machine = machine;
        caller = new Caller(world, machine, "the operator of " + machine, event -> {}, () -> {});
    }

    boolean isIdle() {
        return !busy;
    }

    void leave() {
        caller.leave();
    }

    void setUp() {
        subscribe(Place.STEADY_SUBSCRIPTION, () -> subscribe(Place.DOOMED_SUBSCRIPTION, () -> busy = false));
    }

    private void subscribe(String queue, Runnable then) {
        int consumer = ++lastConsumer;
        caller.insist(new Place(machine, queue).open(consumer, null, 1), answer -> {
            caller.tell(new Request.CloseConsumer(consumer, 0));
            then.run();
        });
    }

    /** Purges or deletes a queue: if it can, the one that an application is {@code reading}, which may be null. */
    void interfere(Place reading) {
        if (busy || world.calm) {
            return;
        }
        busy = true;
        String queue = reading != null && (PURGED.contains(reading.queue()) || DELETED.contains(reading.queue()))
                ? reading.queue()
                : world.dice.pick(world.dice.nextBoolean() ? PURGED : DELETED);
        String name = new Place(machine, queue).toString();
        if (PURGED.contains(queue)) {
            sweep("purges", new Request.PurgeQueue(queue), world.history.purge(name), Runnable::run);
        } else {
            sweep(
                    "deletions",
                    new Request.DeleteQueue(queue),
                    world.history.delete(name),
                    queue.equals(Place.DOOMED) ? Runnable::run : then -> subscribe(queue, then));
        }
    }

    private void sweep(String kind, Request request, Span span, Consumer<Runnable> makeAnew) {
        caller.call(request, Caller.Repeat.ALWAYS, answer -> {
            if (answer.isCutOff()) {
                world.fail("The " + request + " was not answered in the time for which requests are kept.", null);
            }
            world.tally.count(kind);
            makeAnew.accept(() -> {
                span.end();
                busy = false;
            });
        });
    }
}
