package io.waybill.engine;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.protocol.Event;
import io.waybill.protocol.Reply;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Holds back what a session is to hear until it is durable, and keeps it in order. */
final class Outbox {
    private record Output(
            long gate,
            @Nullable Event event,
            @Nullable CompletableFuture<Reply> answer,
            @Nullable Reply reply,
            @Nullable Throwable refusal) {}

    private final Effects effects;
    private final Consumer<Event> events;
    private final ArrayDeque<Output> waiting = new ArrayDeque<>(4);
    private final Set<CompletableFuture<Reply>> deferred = Collections.newSetFromMap(new IdentityHashMap<>(2));
    private final Runnable release = this::release;

    Outbox(Effects effects, Consumer<Event> events) {
        this.effects = effects;
        this.events = events;
    }

    void tell(Event event, long gate) {
        post(new Output(gate, event, null, null, null));
    }

    void answer(@Nullable CompletableFuture<Reply> answer, Reply reply, long gate) {
        if (answer != null) {
            post(new Output(gate, null, answer, reply, null));
        }
    }

    void refuse(@Nullable CompletableFuture<Reply> answer, Refusal refusal, long gate) {
        if (answer != null) {
            post(new Output(gate, null, answer, null, refusal));
        }
    }

    /** Passes on an outcome that the engine completes later, and only once it may be seen. */
    @SuppressWarnings("CollectionUndefinedEquality") // The set compares by identity.
    void answerLater(@Nullable CompletableFuture<Reply> answer, CompletableFuture<Reply> outcome) {
        if (answer != null) {
            deferred.add(answer);
            var unused = outcome.whenComplete((reply, refusal) -> {
                if (deferred.remove(answer)) {
                    post(new Output(Effects.OPEN, null, answer, reply, refusal));
                }
            });
        }
    }

    /** Drops what is waiting. Its requests were carried out, but nobody can say that they lasted. */
    void abandon(Refusal why) {
        for (Output output : waiting) {
            if (output.answer != null) {
                deferred.add(output.answer);
            }
        }
        waiting.clear();
        for (CompletableFuture<Reply> answer : deferred) {
            answer.completeExceptionally(new Refusal(
                    ErrorCode.OUTCOME_UNKNOWN, "The call may or may not have taken effect. " + why.getMessage()));
        }
        deferred.clear();
    }

    private void post(Output output) {
        boolean passed = effects.await(output.gate);
        if (!waiting.isEmpty()) {
            waiting.add(output);
        } else if (passed) {
            emit(output);
        } else {
            waiting.add(output);
            effects.onProgress(release);
        }
    }

    private void release() {
        while (!waiting.isEmpty() && effects.await(waiting.getFirst().gate)) {
            emit(waiting.removeFirst());
        }
        if (!waiting.isEmpty()) {
            effects.onProgress(release);
        }
    }

    private void emit(Output output) {
        if (output.event != null) {
            events.accept(output.event);
        } else if (output.answer != null && output.refusal != null) {
            output.answer.completeExceptionally(output.refusal);
        } else if (output.answer != null) {
            output.answer.complete(output.reply);
        }
    }
}
