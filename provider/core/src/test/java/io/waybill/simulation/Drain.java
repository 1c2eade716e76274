package io.waybill.simulation;

import io.waybill.QueueInfo;
import io.waybill.history.Unit;
import io.waybill.protocol.Event;
import io.waybill.protocol.Receipt;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import java.util.ArrayList;
import java.util.List;

/** Consumes everything that one machine holds, once the faults have ended. */
final class Drain {
    private final World world;
    private final Post post;
    private final Machine machine;
    private final Caller caller;
    private final List<Tap> taps = new ArrayList<>();
    private List<QueueInfo> left;
    private boolean busy;
    private boolean gone;

    Drain(World world, Post post, Machine machine) {
        this.world = world;
        this.post = post;
        this.machine = machine;
        caller = new Caller(world, machine, "the drain of " + machine, this::hear, this::lose);
    }

    private void hear(Event event) {
        taps.forEach(tap -> tap.hear(event));
        consume();
    }

    /** Only a full disk or damage can still end a life. */
    private void lose() {
        taps.clear();
        if (!gone) {
            world.time.after(0, this::start);
        }
    }

    void start() {
        busy = true;
        caller.connected(this::openTaps);
    }

    private void openTaps() {
        if (taps.size() == Place.ALL.size()) {
            proceed(true);
            return;
        }
        Tap tap = new Tap(world, post, caller, taps.size() + 1, new Place(machine, Place.ALL.get(taps.size())), null);
        taps.add(tap);
        tap.open(answer -> {
            if (answer.isDone()) {
                openTaps();
            }
        });
    }

    private void proceed(boolean connected) {
        busy = !connected;
        consume();
    }

    private void consume() {
        for (Tap tap : taps) {
            if (!busy && tap.hasNext()) {
                busy = true;
                consume(tap, tap.take());
            }
        }
    }

    private void consume(Tap tap, Event.Delivery delivery) {
        tap.read(delivery, sighting -> {
            if (sighting != null) {
                Unit unit = world.history.begin(false).consume(sighting);
                Request acknowledge = new Request.Acknowledge(List.of(new Receipt(tap.id, delivery.tag())), 1);
                caller.call(acknowledge, Caller.Repeat.NEVER, answer -> {
                    Round.note(world, unit, answer);
                    proceed(!answer.isCutOff());
                });
            }
        });
    }

    /** Asks which queues still hold messages, unless it is busy with one. */
    void count() {
        left = null;
        if (!busy && caller.connection() != null) {
            busy = true;
            caller.call(new Request.ListQueues(null), Caller.Repeat.NEVER, answer -> {
                if (answer.reply() instanceof Reply.Queues all) {
                    left = all.queues().stream()
                            .filter(queue -> queue.messages() != 0 || queue.bytes() != 0)
                            .toList();
                }
                proceed(!answer.isCutOff());
            });
        }
    }

    boolean foundNothing() {
        return left != null && left.isEmpty();
    }

    void leave() {
        gone = true;
        caller.leave();
    }

    @Override
    public String toString() {
        return machine + " holds " + left;
    }
}
