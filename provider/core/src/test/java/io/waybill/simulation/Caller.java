package io.waybill.simulation;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.protocol.Event;
import io.waybill.protocol.Hello;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * A client's one session, with one call open at a time. When the connection is lost it may repeat that call under its
 * number, as the product's reconnecting channel does.
 */
final class Caller {
    private static final int SESSION = 1;

    /** What a call came to. Both parts are null if it was cut off. */
    record Answer(Reply reply, Refusal refusal) {
        static final Answer CUT_OFF = new Answer(null, null);

        boolean isDone() {
            return reply != null;
        }

        boolean isCutOff() {
            return reply == null && refusal == null;
        }

        boolean is(ErrorCode code) {
            return refusal != null && refusal.code() == code;
        }
    }

    /** When a call that was cut off is repeated. */
    enum Repeat {
        NEVER,
        /** Only to the same life, since a restart forgets what was not durable. */
        UNLESS_RESTARTED,
        SOMETIMES,
        ALWAYS
    }

    private record Call(Request request, long number, Repeat repeat, long sentUs, Life life, Consumer<Answer> then) {}

    private final World world;
    private final Machine machine;
    private final String name;
    private final Consumer<Event> events;
    private final Runnable onLoss;
    private Connection connection;
    private Call open;
    private UUID id;
    private int epoch;
    private long lastNumber;

    Caller(World world, Machine machine, String name, Consumer<Event> events, Runnable onLoss) {
        this.world = world;
        this.machine = machine;
        this.name = name;
        this.events = events;
        this.onLoss = onLoss;
    }

    /** Returns the connection, or null while there is none. */
    Connection connection() {
        return connection;
    }

    /** Runs {@code then} with a connection, which is a new one if there is none. */
    void connected(Runnable then) {
        if (connection != null) {
            then.run();
            return;
        }
        id = world.dice.uuid();
        epoch = -1;
        reconnect(then);
    }

    private void reconnect(Runnable then) {
        machine.whenServing(() -> {
            connection = new Connection(world, machine.life(), new Hello(id, ++epoch, null), this::hear, this::lost);
            tell(new Request.OpenSession());
            then.run();
        });
    }

    private void hear(Event event) {
        world.trace(name, "hears", event);
        events.accept(event);
    }

    /** Goes without a goodbye, so that the queue manager must forget it unasked. */
    void leave() {
        if (connection != null) {
            connection.fail();
        }
    }

    void tell(Request request) {
        world.trace(name, "tells", request);
        connection.send(SESSION, ++lastNumber, request, null);
    }

    void call(Request request, Repeat repeat, Consumer<Answer> then) {
        connected(() -> send(new Call(request, ++lastNumber, repeat, world.time.nowUs(), connection.life(), then)));
    }

    /** Makes new calls until one is answered, for a request that does no harm twice. */
    void insist(Request request, Consumer<Answer> then) {
        call(request, Repeat.SOMETIMES, answer -> {
            if (answer.isCutOff()) {
                insist(request, then);
            } else {
                then.accept(answer);
            }
        });
    }

    private void send(Call call) {
        world.trace(name, "calls", call.request);
        open = call;
        connection.send(SESSION, call.number, call.request, (reply, refusal) -> finish(new Answer(reply, refusal)));
        if (!world.calm && world.dice.oneIn(60)) {
            world.tally.count("lost connections");
            connection.fail();
        }
    }

    private void finish(Answer answer) {
        world.trace(name, "is answered", answer);
        Call call = open;
        open = null;
        call.then.accept(answer);
    }

    private void lost() {
        world.trace(name, "loses its connection", "");
        connection = null;
        onLoss.run();
        if (open == null) {
            return;
        }
        if (open.repeat == Repeat.NEVER || (open.repeat != Repeat.ALWAYS && world.dice.nextBoolean())) {
            finish(Answer.CUT_OFF);
        } else {
            reconnect(this::repeat);
        }
    }

    private void repeat() {
        boolean restarted = !open.life.equals(connection.life());
        if ((restarted && open.repeat == Repeat.UNLESS_RESTARTED)
                || world.time.nowUs() - open.sentUs > Machine.REQUEST_RETENTION_US / 2) {
            finish(Answer.CUT_OFF);
        } else {
            world.tally.count("repeated calls");
            send(open);
        }
    }
}
