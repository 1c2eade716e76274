package io.waybill.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.protocol.Request;
import io.waybill.settings.Settings;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Power cuts at moments that chance seldom finds. */
class ScriptedCutsTest {
    private static final long MINUTE_US = 60 * Timeline.SECOND;

    @Test
    void aSubscriptionIsDurableWhenAnyOfItsConsumersHasOpened() {
        for (int seed = 1; seed <= 30; seed++) {
            World world = new World(seed, Sabotage.NONE, new Tally());
            world.calm = true;
            Machine machine = new Machine(world, "a", Settings.DEFAULTS);
            Request open = new Place(machine, Place.STEADY_SUBSCRIPTION).open(1, null, 1);
            world.machines.add(machine);
            machine.startSoon();
            CompletableFuture<Caller.Answer> opened = new CompletableFuture<>();
            for (int i = 0; i < 3; i++) {
                caller(world, machine).call(open, Caller.Repeat.NEVER, opened::complete);
            }
            await(world, opened);
            machine.cutPower();

            CompletableFuture<Caller.Answer> listed = new CompletableFuture<>();
            caller(world, machine)
                    .call(new Request.ListQueues(Place.STEADY_SUBSCRIPTION), Caller.Repeat.NEVER, listed::complete);
            await(world, listed);
            assertThat(listed.join().refusal()).as("seed " + seed).isNull();
        }
    }

    private static void await(World world, CompletableFuture<?> answer) {
        if (!world.time.runUntil(answer::isDone, MINUTE_US)) {
            throw new AssertionError("No answer came.", world.time.failure());
        }
    }

    private static Caller caller(World world, Machine machine) {
        return new Caller(world, machine, "client", event -> {}, () -> {});
    }
}
