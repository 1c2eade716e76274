package io.waybill.simulation;

import io.waybill.history.Unit;
import io.waybill.protocol.Request;
import java.util.List;

/** A client that comes after the faults, and sends to one machine both outside and inside a transaction. */
final class Latecomer {
    private final World world;
    private final Post post;
    private final Machine from;
    private final Machine to;
    private final String name;
    private final Caller caller;
    private boolean finished;
    private String complaint;

    Latecomer(World world, Post post, Machine from, Machine to) {
        this.world = world;
        this.post = post;
        this.from = from;
        this.to = to;
        name = "the latecomer from " + from + " to " + to;
        caller = new Caller(world, from, name, event -> {}, () -> {});
    }

    void start() {
        Unit alone = world.history.begin(false);
        call(send(alone, Request.Unit.NONE), () -> {
            alone.confirm();
            Unit transaction = world.history.begin(true);
            call(
                    send(transaction, Request.Unit.LOCAL),
                    () -> call(new Request.Commit(List.of(), 1), () -> {
                        transaction.confirm();
                        world.tally.count("commits after the faults");
                        finished = true;
                        caller.leave();
                    }));
        });
    }

    private Request send(Unit unit, Request.Unit kind) {
        Post.Draft draft = post.plain(from, to, name, kind != Request.Unit.NONE);
        unit.send(draft.mail());
        return new Request.Send(draft.address(), draft.head(), draft.body(), draft.body().length, kind, false);
    }

    private void call(Request request, Runnable then) {
        caller.call(request, Caller.Repeat.NEVER, answer -> {
            if (answer.isDone()) {
                then.run();
            } else {
                complaint = name + " got " + answer;
                finished = true;
            }
        });
    }

    boolean isFinished() {
        return finished;
    }

    /** Returns the call that was refused or cut off, or null. */
    String complaint() {
        return complaint;
    }
}
