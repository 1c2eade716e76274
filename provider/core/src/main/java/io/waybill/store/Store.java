package io.waybill.store;

import io.waybill.admin.StoreUsage;
import io.waybill.error.Refusal;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The durable state of one queue manager.
 *
 * <p>Appends and reads form one ordered stream, fed by one thread at a time: a read sees exactly the batches appended
 * before it. Neither blocks, and neither touches a file on the caller's thread. Callbacks run on the store's threads, or on one that it has borrowed.
 * A read is answered once the batches before it are durable, which may be just before {@link Listener#stored} says so,
 * and on another thread at the same time. After {@link Listener#failed} no other callback comes. A callback that throws
 * fails the store. Whatever is appended or asked after closing is ignored.
 */
public interface Store {
    /** Hears from the store. */
    interface Listener {
        /**
         * The first {@code batches} batches appended since {@link #start} are durable. A store that cannot keep up
         * delays this call, even for batches with no durable effect, and that is what slows senders down.
         */
        void stored(long batches);

        /** The store has stopped for good and released its files. Batches not yet reported may or may not be durable. */
        void failed(Refusal why);
    }

    /** Returns the state found on opening. It is valid until {@link #start}. */
    Recovered recovered();

    void start(Listener listener);

    /** Appends effects that survive a crash together or not at all. The store takes the list over. */
    void append(List<Effect> batch);

    /**
     * Offers the calling thread, which is about to wait for a commit, to do that commit itself and so save two
     * hand-offs. If the store accepts, the thread must call {@link #commitOnLoan} promptly.
     */
    boolean borrowThread();

    /** Commits what has been appended, perhaps calls {@link Listener#stored}, and ends the loan. */
    void commitOnLoan();

    void scan(Scan scan, Consumer<Page> done);

    /** Reads at most {@code maxRows} rows and about a megabyte, from ({@code fromMs}, {@code fromKey}) up to {@code nowMs}. */
    void due(long fromMs, long fromKey, long nowMs, int maxRows, Consumer<Due> done);

    /** Reads one piece of a body, or nothing if the body is gone. */
    void piece(long bodyId, int index, Consumer<Optional<byte[]>> done);

    /** Takes a snapshot of exactly the batches appended before this call. */
    void snapshot(Consumer<Snapshot> done);

    /** Measures the store's room and speed, as a read. */
    void usage(Consumer<StoreUsage> done);

    /** Returns why new messages must be refused for now, naming the path and the limit, or null. It is cheap. */
    @Nullable
    String full();

    /**
     * Stores what was appended, moves it all into H2, and releases the files. Callbacks go on until it returns, so the
     * caller must hold no lock that they need. Called from a callback, it does not wait.
     */
    void close();

    /** Releases the files and writes nothing more, as if the process had been killed. It waits like {@link #close}. */
    void abandon();
}
