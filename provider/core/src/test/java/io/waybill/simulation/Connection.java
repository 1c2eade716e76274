package io.waybill.simulation;

import io.waybill.engine.Engine;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.protocol.Event;
import io.waybill.protocol.Hello;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** One attachment of a client to one life of a queue manager, over a wire. */
final class Connection {
    private final Life life;
    private final Engine.Door door;
    private final Wire wire;
    private boolean attached;
    private final CompletableFuture<Void> detached = new CompletableFuture<>();

    Connection(World world, Life life, Hello hello, Consumer<Event> events, Runnable lost) {
        this.life = life;
        wire = new Wire(world, () -> detach(), lost);
        door = life.engine().door(hello, event -> tell(event, events));
        life.whenEnded(() -> {
            wire.fail();
            detached.complete(null);
        });
        wire.up.carry(() -> {
            attached = true;
            life.execute(door::attach);
        });
    }

    private void tell(Event event, Consumer<Event> events) {
        if (event instanceof Event.Lost) {
            detached.complete(null);
            wire.fail();
        } else if (!life.hasEnded()) {
            wire.down.carry(() -> events.accept(event));
        }
    }

    private void detach() {
        life.execute(() -> {
            detached.complete(null);
            if (attached) {
                door.detach();
            }
        });
    }

    Life life() {
        return life;
    }

    /** Runs {@code action} once the queue manager has let go of this connection. */
    void whenDetached(Runnable action) {
        var unused = detached.thenRun(action);
    }

    /** Sends a request. {@code answered} gets the reply or the refusal, and is null if no answer is wanted. */
    void send(int session, long number, Request request, BiConsumer<Reply, Refusal> answered) {
        CompletableFuture<Reply> answer = answered == null ? null : new CompletableFuture<>();
        if (answer != null) {
            var unused = answer.whenComplete((reply, thrown) -> {
                Refusal refusal = (Refusal) (thrown == null || thrown instanceof Refusal ? thrown : thrown.getCause());

                answer(() -> answered.accept(reply, refusal), refusal);
            });
        }
        wire.up.carry(() -> life.execute(() -> door.submit(session, number, request, answer)));
    }

    /** What the engine says while it ends a connection is not sent, since a server closes the socket first. */
    private void answer(Runnable arrival, Refusal refusal) {
        boolean ending = refusal != null
                && (refusal.code() == ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE
                        || refusal.getMessage().startsWith("The call may or may not"));
        if (!ending && !life.hasEnded()) {
            wire.down.carry(arrival);
        }
    }

    void fail() {
        wire.fail();
    }
}
