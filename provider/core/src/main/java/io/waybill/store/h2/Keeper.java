package io.waybill.store.h2;

import io.waybill.error.Refusal;
import io.waybill.store.Effect;
import io.waybill.store.Recovered;
import io.waybill.store.Store;
import io.waybill.store.disk.StoreThreads;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** The thread that opens the store, applies entries, answers reads, takes checkpoints, and at last releases the files. */
final class Keeper implements Runnable {
    private static final long ROOM_CHECK_MS = 500;

    private final Medium medium;
    private final Budget budget;
    private final Backlog backlog;
    private final Thread thread = StoreThreads.create("waybill-store", this);
    private final CompletableFuture<Committer> opening = new CompletableFuture<>();
    private final CompletableFuture<Refusal> failed = new CompletableFuture<>();
    private volatile @Nullable Recovered recovered;
    private volatile @Nullable String full;
    private Store.@Nullable Listener listener;

    Keeper(Medium medium, Budget budget) {
        this.medium = medium;
        this.budget = budget;
        this.backlog = new Backlog(budget.backlogBytes());
    }

    /** Starts the thread, and waits until it has opened the store or refused to. */
    Committer open() {
        thread.start();
        try {
            return opening.join();
        } catch (CompletionException failure) {
            Refusal refusal = (Refusal) Objects.requireNonNull(failure.getCause());
            throw new Refusal(refusal.code(), refusal.getMessage(), refusal.getCause());
        }
    }

    Thread thread() {
        return thread;
    }

    Recovered recovered() {
        return Objects.requireNonNull(recovered, "the store was started");
    }

    /** Names who hears of a failure, which may already have happened. */
    void reportTo(Store.Listener newListener) {
        recovered = null;
        Refusal why;
        synchronized (this) {
            listener = newListener;
            why = failed.getNow(null);
        }
        if (why != null) {
            StoreThreads.create(thread.getName(), () -> newListener.failed(why)).start();
        }
    }

    @Nullable
    String full() {
        return full;
    }

    void stop() {
        backlog.stop();
    }

    @Override
    public void run() {
        Committer committer = null;
        Throwable failure = null;
        try {
            Medium.Opened opened = medium.open(budget);
            Checkpoints checkpoints = new Checkpoints(opened, budget);
            committer = new Committer(opened.log(), backlog);
            recovered = new StartingState(opened.contents().tables, committer, failed);
            full = medium.full(opened.contents());
            committer.thread().start();
            opening.complete(committer);
            serve(opened.contents(), checkpoints);
        } catch (IOException | RuntimeException | Error thrown) {
            failure = thrown;
        }
        backlog.stop();
        if (committer != null) {
            committer.close();
            StoreThreads.join(committer.thread());
            failure = failure != null ? failure : committer.failure();
        }
        release(failure);
    }

    private void release(@Nullable Throwable earlier) {
        Throwable failure = earlier;
        try {
            medium.close();
        } catch (IOException | RuntimeException thrown) {
            failure = earlier != null ? earlier : thrown;
        }
        if (failure != null) {
            Refusal why = medium.explain(failure);
            opening.completeExceptionally(why);
            Store.Listener told;
            synchronized (this) {
                failed.complete(why);
                told = listener;
            }
            if (told != null) {
                told.failed(why);
            }
        }
    }

    private void serve(Contents contents, Checkpoints checkpoints) throws IOException {
        long uncheckedBytes = 0;
        while (!backlog.isStopped()) {
            Entry entry = backlog.poll();
            if (entry != null) {
                checkpoints.applied(entry, apply(entry, contents));
                uncheckedBytes += entry.weight;
            } else if (backlog.isExhausted() && !backlog.isStopped()) {
                checkpoints.finish();
                return;
            }
            if (entry == null || uncheckedBytes >= budget.checkpointBytes()) {
                uncheckedBytes = 0;
                full = medium.full(contents);
                tendOrRest(checkpoints);
            }
        }
    }

    private void tendOrRest(Checkpoints checkpoints) throws IOException {
        long untilWorkMs = checkpoints.untilWorkMs();
        if (untilWorkMs == 0) {
            checkpoints.tend();
        } else if (full != null) {
            backlog.awaitWork(untilWorkMs < 0 ? ROOM_CHECK_MS : Math.min(untilWorkMs, ROOM_CHECK_MS));
        } else {
            backlog.awaitWork(Math.max(0, untilWorkMs));
        }
    }

    /** Returns the number of effects. */
    private int apply(Entry entry, Contents contents) {
        int effects = 0;
        contents.beginEntry(entry.sequence);
        for (Object step : entry.steps) {
            if (step instanceof Effect effect) {
                contents.apply(effect);
                effects++;
            } else if (!backlog.isStopped()) {
                contents.endBatch();
                ((Read) step).answer(contents.reads);
                // The callback is not ours, and an interrupt would cut this thread's waits short.
                Thread.interrupted();
            }
        }
        if (entry.endsBatch) {
            contents.endBatch();
        }
        return effects;
    }
}
