package io.waybill.simulation;

import io.waybill.history.Mail;
import io.waybill.history.Unit;
import io.waybill.message.Body;
import io.waybill.protocol.Event;
import io.waybill.protocol.Request;
import java.util.Arrays;
import java.util.List;

/** A client that sends, receives and settles at random, one step at a time, until the world is calm. */
final class Application {
    private final World world;
    private final Dice dice;
    private final Post post;
    private final Machine machine;
    private final Operator operator;
    private final String name;
    private final Caller caller;

    /** Out of ten steps. Some applications build a backlog, and others keep the queues empty. */
    private final int sendingSteps;

    private Connection connection;
    private Tap tap;
    private Round round;
    private int lastConsumer;
    private boolean finished;

    Application(World world, Post post, Machine machine, Operator operator, String name) {
        this.world = world;
        this.dice = world.dice;
        this.post = post;
        this.machine = machine;
        this.operator = operator;
        this.name = name;
        caller = new Caller(world, machine, name, this::hear, this::loseWork);
        sendingSteps = 1 + dice.nextInt(6);
    }

    boolean isFinished() {
        return finished;
    }

    /** Plans the next step. */
    void proceed() {
        long lullUs = Math.max(0, world.lullUntilUs - world.time.nowUs());
        world.time.after(lullUs + dice.nextInt(world.thinkingUs), () -> caller.connected(this::step));
    }

    private void hear(Event event) {
        if (tap != null) {
            tap.hear(event);
        }
    }

    private void loseWork() {
        if (tap != null) {
            tap.lose(connection);
            tap = null;
        }
        if (round != null) {
            round.unit.refuse();
            round = null;
        }
    }

    private void step() {
        connection = caller.connection();
        if (world.calm) {
            finish();
        } else if (round == null) {
            round = new Round(world, caller, dice.pick(List.of(Request.Unit.values())));
            round.begin(begun -> step(begun));
        } else if (round.size() > 0 && dice.oneIn(3)) {
            settle();
        } else if (dice.nextInt(10) < sendingSteps) {
            send();
        } else {
            receive();
        }
    }

    private void step(boolean begun) {
        if (begun) {
            step();
        } else {
            round = null;
            proceed();
        }
    }

    private void finish() {
        if (round != null) {
            settle();
        } else if (tap != null) {
            closeTap();
        } else {
            finished = true;
            caller.leave();
        }
    }

    private void settle() {
        Round settling = round;
        round = null;
        if (dice.oneIn(15)) {
            operator.interfere(tap == null ? null : tap.place);
        }
        settling.settle(this::proceed);
    }

    private void send() {
        Request.Unit kind = round.kind;
        Post.Draft draft = post.draft(machine, name, kind != Request.Unit.NONE);
        byte[] body = draft.body();
        boolean staged = body.length > Body.PIECE_BYTES;
        for (int at = 0; staged && at < body.length; at += Body.PIECE_BYTES) {
            byte[] piece = Arrays.copyOfRange(body, at, Math.min(body.length, at + Body.PIECE_BYTES));
            caller.tell(new Request.StagePiece(
                    at / Body.PIECE_BYTES, piece, draft.head().isDurable(kind != Request.Unit.NONE)));
        }
        boolean streamed = kind != Request.Unit.NONE && !staged && dice.nextBoolean();
        Request send =
                new Request.Send(draft.address(), draft.head(), staged ? null : body, body.length, kind, streamed);
        world.trace(name, "sends", draft.mail());
        world.tally.count("messages");
        if (kind == Request.Unit.NONE) {
            sendAlone(draft.mail(), send);
        } else if (streamed) {
            round.add(draft.mail());
            caller.tell(send);
            proceed();
        } else {
            sendInTransaction(draft.mail(), send);
        }
    }

    private void sendAlone(Mail mail, Request send) {
        Unit unit = world.history.begin(false).send(mail);
        caller.call(send, mail.persistent() ? Caller.Repeat.SOMETIMES : Caller.Repeat.UNLESS_RESTARTED, answer -> {
            Round.note(world, unit, answer);
            proceed();
        });
    }

    private void sendInTransaction(Mail mail, Request send) {
        caller.call(send, Caller.Repeat.NEVER, answer -> {
            if (answer.isDone()) {
                round.add(mail);
            } else {
                world.history.begin(true).send(mail).refuse();
            }
            proceed();
        });
    }

    private void receive() {
        if (tap == null) {
            openTap();
        } else if (tap.hasNext()) {
            take(tap.take());
        } else if (dice.oneIn(4)) {
            closeTap();
        } else {
            proceed();
        }
    }

    private void openTap() {
        Place place = new Place(machine, dice.pick(dice.oneIn(3) ? Place.FOR_NEWS : Place.FOR_MAIL));
        String selector = Place.QUEUES.contains(place.queue()) && dice.oneIn(4) ? dice.pick(Post.SELECTORS) : null;
        tap = new Tap(world, post, caller, ++lastConsumer, place, selector);
        tap.open(answer -> {
            if (answer.isDone()) {
                tap.hasNext();
            } else if (!answer.isCutOff()) {
                world.fail("A consumer was refused.", answer.refusal());
            }
            proceed();
        });
    }

    private void closeTap() {
        tap.close(() -> {
            tap = null;
            proceed();
        });
    }

    private void take(Event.Delivery delivery) {
        if (delivery.remainingMs() != 0 && !world.calm && dice.oneIn(5)) {
            // The message expires in the application's hands, and its neighbours as they are delivered.
            machine.jumpClock(delivery.remainingMs());
        }
        round.add(delivery);
        tap.read(delivery, sighting -> {
            if (sighting != null && !tap.place.holdsNews() && dice.oneIn(8)) {
                round.unit.reject(sighting);
                caller.tell(new Request.Reject(delivery.consumer(), delivery.tag(), null));
            } else if (sighting != null) {
                round.unit.consume(sighting);
            }
            if (tap != null) {
                tap.hasNext();
            }
            proceed();
        });
    }
}
