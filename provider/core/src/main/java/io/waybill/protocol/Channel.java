package io.waybill.protocol;

import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A client's end of one connection. Requests are carried out in the order sent, and may be pipelined.
 *
 * <p>Answers and events arrive one at a time on whichever thread has them, perhaps the sender's own before {@link #send}
 * returns. A caller may send under a lock that its handlers take, and may send from a handler, so a channel never
 * calls a handler while holding a lock that {@code send} needs. Handlers never wait for an answer.
 */
public interface Channel {
    /** The session for requests that concern the whole connection. It is always open. */
    int CONNECTION = 0;

    /**
     * Sends a request without blocking.
     *
     * @param answer completed with the reply or a {@link io.waybill.error.Refusal}, after the events that the session
     *     was sent before it; null if the caller does not want to know
     */
    void send(int session, Request request, @Nullable CompletableFuture<Reply> answer);

    /**
     * Says that this thread will send a request and then wait for the disk. If the result is true the channel can use
     * the thread, and it must call {@link #workOnLoan} after sending, holding no lock.
     */
    default boolean lendThread() {
        return false;
    }

    default void workOnLoan() {}

    /** One wait, during which the waiting thread brings in the answers and events itself. */
    interface Turn {
        /** Runs handlers until the wait is {@code over}, for at most {@code nanos}. It may give up sooner. Hold no lock. */
        void readUntil(BooleanSupplier over, long nanos);

        /** Says that another thread has made the wait be over. */
        void wake();
    }

    /** Returns a turn, which this thread must use at once, or null if it has to sleep until it is woken. */
    default @Nullable Turn takeTurn() {
        return null;
    }

    /** Counts those who wait for an answer or an event without a turn. While there are any, the channel does its own reading. */
    default void countSleepers(int change) {}

    Limits limits();

    /** Ends the connection. Unless {@link Request.Goodbye} came first, the queue manager treats it as cut. */
    void close();

    /** Returns whether it refuses all requests for good, which may be so a moment before {@link Event.Lost} says it. */
    default boolean hasEnded() {
        return false;
    }
}
