package io.waybill.simulation;

import io.waybill.error.ErrorCode;
import io.waybill.history.Mail;
import io.waybill.history.Unit;
import io.waybill.protocol.BranchId;
import io.waybill.protocol.Event;
import io.waybill.protocol.Receipt;
import io.waybill.protocol.Request;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** What an application has sent and received since it last settled, and the ways of settling it. */
final class Round {
    final Request.Unit kind;
    final Unit unit;

    private final World world;
    private final Caller caller;
    private final BranchId branch;
    private final Map<Integer, Receipt> receipts = new TreeMap<>();
    private int messages;
    private boolean durable;

    Round(World world, Caller caller, Request.Unit kind) {
        this.world = world;
        this.caller = caller;
        this.kind = kind;
        unit = world.history.begin(kind != Request.Unit.NONE);
        branch = new BranchId(1, Long.toHexString(world.dice.nextLong() | Long.MIN_VALUE), "01");
    }

    void begin(Consumer<Boolean> begun) {
        if (kind == Request.Unit.BRANCH) {
            caller.call(
                    new Request.XaStart(branch, false, 0),
                    Caller.Repeat.NEVER,
                    answer -> begun.accept(answer.isDone()));
        } else {
            begun.accept(true);
        }
    }

    int size() {
        return messages;
    }

    void add(Mail mail) {
        unit.send(mail);
        messages++;
    }

    void add(Event.Delivery delivery) {
        receipts.put(delivery.consumer(), new Receipt(delivery.consumer(), delivery.tag()));
        durable |= delivery.durable();
        messages++;
    }

    void settle(Runnable then) {
        List<Receipt> all = List.copyOf(receipts.values());
        boolean keep = world.calm || !world.dice.oneIn(5);
        if (kind == Request.Unit.BRANCH) {
            caller.call(
                    new Request.XaEnd(branch, all, messages, false),
                    Caller.Repeat.NEVER,
                    ended -> complete(keep && ended.isDone(), then));
        } else if (!keep) {
            unit.refuse();
            caller.call(new Request.Rollback(all), Caller.Repeat.SOMETIMES, answer -> then.run());
        } else if (kind == Request.Unit.LOCAL) {
            conclude(new Request.Commit(all, messages), Caller.Repeat.SOMETIMES, then);
        } else {
            conclude(
                    new Request.Acknowledge(all, messages),
                    durable ? Caller.Repeat.SOMETIMES : Caller.Repeat.UNLESS_RESTARTED,
                    then);
        }
    }

    private void conclude(Request request, Caller.Repeat repeat, Runnable then) {
        caller.call(request, repeat, answer -> {
            note(world, unit, answer);
            then.run();
        });
    }

    static void note(World world, Unit unit, Caller.Answer answer) {
        if (answer.isDone()) {
            unit.confirm();
        } else if (!answer.isCutOff()) {
            unit.refuse();
        }
        world.tally.count(
                answer.isDone() ? "outcomes confirmed" : answer.isCutOff() ? "outcomes unknown" : "outcomes refused");
    }

    /** Does what a transaction manager does with a branch that has ended. */
    private void complete(boolean keep, Runnable then) {
        if (!keep) {
            decide(false, then);
        } else if (world.dice.oneIn(4)) {
            conclude(new Request.XaCommit(branch, true), Caller.Repeat.SOMETIMES, () -> rollBackIfLeft(then));
        } else {
            caller.call(
                    new Request.XaPrepare(branch),
                    Caller.Repeat.SOMETIMES,
                    vote -> world.time.after(
                            world.dice.skewed(10 * world.thinkingUs),
                            () -> decide(vote.isDone() && !world.dice.oneIn(5), then)));
        }
    }

    private void decide(boolean commit, Runnable then) {
        if (!commit) {
            unit.refuse();
            rollBackIfLeft(then);
            return;
        }
        caller.insist(new Request.XaCommit(branch, false), answer -> {
            // If the branch is unknown, an earlier attempt must have committed it. The checker holds it to that.
            expectResolved(answer);
            world.tally.count("two-phase commits");
            unit.confirm();
            then.run();
        });
    }

    private void rollBackIfLeft(Runnable then) {
        caller.insist(new Request.XaRollback(branch), answer -> {
            expectResolved(answer);
            then.run();
        });
    }

    private void expectResolved(Caller.Answer answer) {
        if (!answer.isDone() && !answer.is(ErrorCode.XAER_NOTA)) {
            world.fail("A branch cannot be resolved.", answer.refusal());
        }
    }
}
