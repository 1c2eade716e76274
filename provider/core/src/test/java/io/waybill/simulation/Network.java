package io.waybill.simulation;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.protocol.LinkFrame;
import io.waybill.protocol.Switchboard;
import io.waybill.settings.Settings;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Carries the links that one life of a queue manager dials. */
final class Network implements Switchboard.Carrier {
    /** A port stands for a machine. No socket is opened. */
    private static final String URL = "waybill://localhost:";

    private static final int MOST_LOSSES_IN_A_CALM = 100;

    private static final List<String> NAMES = List.of("a", "b", "c");

    private final World world;
    private final Life dialler;
    private int lossesInTheCalm;

    Network(World world, Life dialler) {
        this.world = world;
        this.dialler = dialler;
    }

    /** Returns the peers of one, two or three machines in a row, by name. Either end of a link may dial, or both. */
    static Map<String, Settings> plan(World world) {
        List<String> names =
                NAMES.subList(0, world.sabotage == Sabotage.NONE ? world.dice.pick(List.of(1, 1, 2, 2, 3)) : 1);
        Map<String, Settings> plan = new TreeMap<>();
        names.forEach(name -> plan.put(name, Settings.DEFAULTS));
        for (int near = 0; near + 1 < names.size(); near++) {
            int diallers = 1 + world.dice.nextInt(3);
            link(plan, near, near + 1, (diallers & 1) != 0);
            link(plan, near + 1, near, (diallers & 2) != 0);
        }
        if (names.size() == 3) {
            plan.put("a", plan.get("a").with("peer.c.via", "b"));
            plan.put("c", plan.get("c").with("peer.a.via", "b"));
        }
        world.tally.count("runs of " + names.size() + " queue managers");
        return plan;
    }

    private static void link(Map<String, Settings> plan, int from, int to, boolean dials) {
        String peer = "peer." + NAMES.get(to);
        Settings settings = plan.get(NAMES.get(from)).with(peer + ".password", "known to both ends");
        plan.put(NAMES.get(from), dials ? settings.with(peer + ".url", URL + (to + 1)) : settings);
    }

    @Override
    public void dial(Switchboard.Call call, Switchboard.Ear ear) {
        Machine called = world.machines.get(Integer.parseInt(call.url().substring(URL.length())) - 1);
        world.time.after(world.latency(), () -> {
            if (called.isServing() && !dialler.hasEnded()) {
                Switchboard board = called.life().engine().switchboard();
                connect(
                        call.caller() + " to " + called,
                        ear,
                        called.life(),
                        board.answer(call.caller(), board.passwordOf(call.caller())));
            } else {
                ear.closed(lost());
            }
        });
    }

    private void connect(String name, Switchboard.Ear near, Life called, Switchboard.Ear far) {
        world.tally.count("connections between queue managers");
        Wire wire = new Wire(world, () -> far.closed(lost()), () -> near.closed(lost()));
        dialler.whenEnded(wire::fail);
        called.whenEnded(wire::fail);
        far.opened(line(name + " back", wire, wire.down, near));
        wire.down.carry(() -> near.opened(line(name, wire, wire.up, far)));
    }

    private Switchboard.Line line(String name, Wire wire, Wire.Direction direction, Switchboard.Ear listener) {
        return new Switchboard.Line() {
            @Override
            public void send(LinkFrame frame) {
                world.trace(name, "carries", frame);
                direction.carry(() -> listener.heard(frame));
                if (!world.calm && world.dice.oneIn(30)) {
                    world.tally.count("lost links");
                    wire.fail();
                }
            }

            @Override
            public void close(Refusal why) {
                world.trace(name, "is closed:", why);
                if (world.calm && ++lossesInTheCalm > MOST_LOSSES_IN_A_CALM) {
                    world.fail("The link " + name + " stays down. " + why.getMessage(), why);
                }
                wire.fail();
            }
        };
    }

    private static Refusal lost() {
        return new Refusal(ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE, "The connection was lost.");
    }
}
