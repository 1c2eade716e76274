package io.waybill.protocol;

import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A queue manager, as the in-process channel and the network listener reach it. */
public interface Endpoint {
    /** The queue manager's end of one connection. */
    interface Attachment {
        /**
         * Submits a request, as {@link Channel#send} does.
         *
         * @param number rises with each request of the session, and stays the same when one is repeated after a
         *     reconnection, so that it takes effect once; 0 from a client that never repeats a request
         */
        void submit(int session, long number, Request request, @Nullable CompletableFuture<Reply> answer);

        /** Ends the connection, as {@link Channel#close} does. */
        void detach();
    }

    /** Finds the queue manager for each new connection. */
    interface Source {
        /** Completes soon, on any thread, or fails with the refusal that the client is to hear. */
        CompletableFuture<Endpoint> find();
    }

    Limits limits();

    /** See {@link Channel#lendThread}. */
    default boolean lendThread() {
        return false;
    }

    default void workOnLoan() {}

    /** Returns the way in for other queue managers, or null if it has no links. */
    default @Nullable Switchboard switchboard() {
        return null;
    }

    /**
     * Attaches an authenticated client, without blocking. A stale epoch or a stopped queue manager is answered by
     * {@link Event.Lost}.
     */
    Attachment attach(Hello hello, Consumer<Event> events);
}
