package io.waybill.manager;

import io.waybill.engine.Cluster;
import io.waybill.engine.Engine;
import io.waybill.engine.Surroundings;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.network.client.NetworkCarrier;
import io.waybill.protocol.Endpoint;
import io.waybill.protocol.Event;
import io.waybill.protocol.Hello;
import io.waybill.protocol.Limits;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import io.waybill.protocol.Switchboard;
import io.waybill.security.Rights;
import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import io.waybill.store.Store;
import java.time.InstantSource;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One run of an engine over a store, from its recovery to its stop. */
final class RunningEngine implements Endpoint, Store.Listener {
    private final String name;
    private final Store store;
    private final Mailbox mailbox = new Mailbox(this::fault);
    private final Engine engine;
    private final Limits limits;
    private volatile boolean replicated;
    private final NetworkCarrier carrier;
    private final CompletableFuture<Refusal> halted = new CompletableFuture<>();

    RunningEngine(String name, Store store, Settings settings, Rights rights, InstantSource clock) {
        this.name = name;
        this.store = store;
        this.carrier = new NetworkCarrier(settings);
        Surroundings outside = new Surroundings(store, rights, clock, mailbox::uptimeMs, UUID::randomUUID, mailbox);
        engine = new Engine(outside, settings, DeclaredQueues.of(settings));
        limits = new Limits(
                settings.get(Setting.MAX_MESSAGE_SIZE),
                settings.get(Setting.MAX_TRANSACTION_MESSAGES),
                settings.get(Setting.REQUEST_RETENTION).toMillis(),
                engine.guid(),
                UUID.randomUUID());
    }

    /** A group's commit waits for other machines, which no borrowed thread should. */
    @Override
    public boolean lendThread() {
        return !replicated && store.borrowThread();
    }

    @Override
    public void workOnLoan() {
        store.commitOnLoan();
    }

    void lead(Cluster cluster) {
        replicated = true;
        engine.lead(cluster);
    }

    void start() {
        store.start(this);
        mailbox.start(engine);
        engine.switchboard().dialWith(carrier);
    }

    /** Completes, with the reason, once the engine has stopped and has told its clients. */
    CompletableFuture<Refusal> halted() {
        return halted;
    }

    @Override
    public Switchboard switchboard() {
        return engine.switchboard();
    }

    @Override
    public Limits limits() {
        return limits;
    }

    @Override
    public Attachment attach(Hello hello, Consumer<Event> events) {
        Engine.Door door = engine.door(hello, events);
        mailbox.execute(door::attach);
        return new Attachment() {
            @Override
            public void submit(int session, long number, Request request, @Nullable CompletableFuture<Reply> answer) {
                mailbox.execute(() -> submitTo(door, session, number, request, answer));
            }

            @Override
            public void detach() {
                mailbox.execute(door::detach);
            }
        };
    }

    private static void submitTo(
            Engine.Door door, int session, long number, Request request, @Nullable CompletableFuture<Reply> answer) {
        try {
            door.submit(session, number, request, answer);
        } catch (RuntimeException | Error fault) {
            if (answer != null) {
                answer.completeExceptionally(
                        new Refusal(ErrorCode.OUTCOME_UNKNOWN, "The queue manager failed during the call.", fault));
            }
            throw fault;
        }
    }

    @Override
    public void stored(long batches) {
        mailbox.execute(() -> engine.stored(batches));
    }

    @Override
    public void failed(Refusal why) {
        mailbox.execute(() -> fail(why));
    }

    /** The engine's state is unknown after an exception. All that it confirmed is in the store, so it stops. */
    private void fault(Throwable cause) {
        fail(new Refusal(
                ErrorCode.STORE_FAILED, "The queue manager " + name + " met an internal fault: " + cause, cause));
    }

    private void fail(Refusal why) {
        if (!halted.isDone()) {
            halt(why);
            // A leader that loses its place has not failed.
            if (why.code() != ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE) {
                System.getLogger(QueueManager.class.getName())
                        .log(System.Logger.Level.ERROR, "The queue manager " + name + " has stopped.", why);
            }
        }
    }

    private void halt(Refusal why) {
        if (halted.isDone()) {
            // The first reason is the one that callers need.
            return;
        }
        try {
            String message =
                    why.code().isStoreFault() ? "The queue manager has stopped. " + why.getMessage() : why.getMessage();
            engine.halt(new Refusal(ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE, message, why.getCause()));
        } finally {
            mailbox.end();
            halted.complete(why);
        }
    }

    void runTimers() {
        CompletableFuture<Void> done = new CompletableFuture<>();
        mailbox.execute(() -> {
            engine.runTimers();
            engine.whenTimersHaveRun(done);
        });
        CompletableFuture.anyOf(done, halted).join();
    }

    /** Stops the engine and releases the store: cleanly, or as if the process had been killed. */
    void stop(boolean cleanly) {
        Refusal why = new Refusal(
                ErrorCode.MQ_ERROR_SERVICE_NOT_AVAILABLE, "The queue manager " + name + " has been stopped.");
        mailbox.execute(cleanly ? () -> engine.finish(why, () -> halt(why)) : () -> halt(why));
        if (cleanly && !halted.join().code().isStoreFault()) {
            store.close();
        } else {
            halted.join();
            store.abandon();
        }
        carrier.close();
    }
}
