package io.waybill.network;

import io.waybill.error.Refusal;
import io.waybill.protocol.Event;
import io.waybill.protocol.Hello;
import io.waybill.protocol.Limits;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;

/** Takes a queue manager's place where a test must see exactly what crosses the network, or choose the answers. */
final class ScriptedEndpoint implements io.waybill.protocol.Endpoint {
    record Heard(int epoch, int session, long number, Request request, CompletableFuture<Reply> answer) {
        String summary() {
            return session + " #" + number + " " + request.getClass().getSimpleName();
        }
    }

    final Queue<Heard> heard = new ConcurrentLinkedQueue<>();
    final List<Hello> hellos = new CopyOnWriteArrayList<>();
    final AtomicInteger attached = new AtomicInteger();

    volatile Limits limits = new Limits(100 << 20, 1_000, 3_600_000, UUID.randomUUID(), UUID.randomUUID());
    volatile Consumer<Event> events;
    /** Gives the answer, throws the refusal, or returns null to keep the client waiting. */
    volatile Function<Heard, Reply> script = call -> Reply.DONE;

    List<String> heardIn(int epochAtLeast) {
        return heard.stream()
                .filter(call -> call.epoch() >= epochAtLeast)
                .map(Heard::summary)
                .toList();
    }

    @Override
    public Limits limits() {
        return limits;
    }

    @Override
    public Attachment attach(Hello hello, Consumer<Event> listener) {
        events = listener;
        hellos.add(hello);
        attached.incrementAndGet();
        return new Attachment() {
            @Override
            public void submit(int session, long number, Request request, CompletableFuture<Reply> answer) {
                Heard call = new Heard(hello.epoch(), session, number, request, answer);
                heard.add(call);
                if (answer != null) {
                    try {
                        Optional.ofNullable(script.apply(call)).ifPresent(answer::complete);
                    } catch (Refusal refusal) {
                        answer.completeExceptionally(refusal);
                    }
                }
            }

            @Override
            public void detach() {
                attached.decrementAndGet();
            }
        };
    }
}
