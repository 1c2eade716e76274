package io.waybill.store.h2;

import io.waybill.error.Refusal;
import io.waybill.store.Effect;
import io.waybill.store.Found;
import io.waybill.store.Page;
import io.waybill.store.Row;
import io.waybill.store.Scan;
import io.waybill.store.Snapshot;
import io.waybill.store.Store;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Starts a store and calls it as the engine would, but waits for the answers. */
final class Driver implements Store.Listener, AutoCloseable {
    final Store store;
    final CompletableFuture<Refusal> failure = new CompletableFuture<>();
    private long appended;
    private long stored;

    Driver(Store store) {
        this.store = store;
        store.start(this);
    }

    @Override
    public synchronized void stored(long batches) {
        stored = batches;
        notifyAll();
    }

    @Override
    public synchronized void failed(Refusal why) {
        failure.complete(why);
        notifyAll();
    }

    synchronized long storedBatches() {
        return stored;
    }

    void append(List<Effect> batch) {
        appended++;
        store.append(new ArrayList<>(batch));
    }

    void commit(Effect... effects) {
        commit(List.of(effects));
    }

    void commit(List<Effect> batch) {
        append(batch);
        awaitStored();
    }

    synchronized void awaitStored() {
        while (stored < appended) {
            if (failure.isDone()) {
                throw failure.join();
            }
            try {
                wait();
            } catch (InterruptedException timedOut) {
                throw new AssertionError(timedOut);
            }
        }
    }

    <T> T await(Consumer<Consumer<T>> read) {
        CompletableFuture<T> answer = new CompletableFuture<>();
        read.accept(answer::complete);
        return await(answer);
    }

    <T> T await(CompletableFuture<T> answer) {
        if (CompletableFuture.anyOf(answer, failure)
                        .orTimeout(100, TimeUnit.SECONDS)
                        .join()
                instanceof Refusal why) {
            throw why;
        }
        return answer.join();
    }

    Page page(Scan scan) {
        return await(done -> store.scan(scan, done));
    }

    /** Follows a scan to the end of its range. */
    List<Found> all(Scan scan) {
        List<Found> rows = new ArrayList<>();
        for (long from = scan.fromKey(); from != Page.END; ) {
            Page page = page(new Scan(
                    scan.queueId(), from, scan.toKey(), scan.filter(), scan.lookup(), scan.maxRows(), scan.maxBytes()));
            rows.addAll(page.rows());
            from = page.resumeKey();
        }
        return rows;
    }

    List<Found> all(long queueId) {
        return all(new Scan(queueId, 0, Page.END, null, null, 1_000, 1 << 20));
    }

    List<Long> sequences(long queueId) {
        return all(queueId).stream()
                .map(found -> Row.sequence(found.row().key()))
                .toList();
    }

    byte[] readAll(Snapshot snapshot) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        byte[] part;
        do {
            part = await(snapshot::read).orElseThrow();
            all.writeBytes(part);
        } while (part.length > 0);
        return all.toByteArray();
    }

    Optional<byte[]> piece(long bodyId, int index) {
        return await(done -> store.piece(bodyId, index, done));
    }

    @Override
    public void close() {
        store.close();
    }
}
