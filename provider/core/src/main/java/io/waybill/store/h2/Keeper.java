package io.waybill.store.h2;

import io.waybill.admin.StoreUsage;
import io.waybill.error.Refusal;
import io.waybill.store.Effect;
import io.waybill.store.Recovered;
import io.waybill.store.Store;
import io.waybill.store.disk.Scheduler;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** The thread that opens the store, applies entries, answers reads, takes checkpoints, and at last releases the files. */
final class Keeper implements Scheduler.Job {
    private static final long ROOM_CHECK_MS = 500;

    private final Medium medium;
    private final Budget budget;
    private final Backlog backlog;
    private final Scheduler scheduler;
    private final Scheduler.Worker worker;
    private final CompletableFuture<Committer> opening = new CompletableFuture<>();
    private final CompletableFuture<Refusal> failed = new CompletableFuture<>();
    private volatile @Nullable Recovered recovered;
    private volatile @Nullable String full;
    private Store.@Nullable Listener listener;
    private @Nullable Parts parts;
    private long uncheckedBytes;

    /** What opening made. */
    private record Parts(Contents contents, Checkpoints checkpoints, Committer committer) {}

    Keeper(Medium medium, Budget budget, Scheduler scheduler) {
        this.medium = medium;
        this.budget = budget;
        this.scheduler = scheduler;
        this.worker = scheduler.worker("waybill-store", this);
        this.backlog = new Backlog(budget.backlogBytes(), worker);
    }

    /** Starts the thread, and waits until it has opened the store or refused to. */
    Committer open() {
        worker.start();
        try {
            return scheduler.await(opening);
        } catch (CompletionException failure) {
            Refusal refusal = (Refusal) Objects.requireNonNull(failure.getCause());
            throw new Refusal(refusal.code(), refusal.getMessage(), refusal.getCause());
        }
    }

    Scheduler.Worker worker() {
        return worker;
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
            scheduler.once("waybill-store", () -> newListener.failed(why));
        }
    }

    @Nullable
    String full() {
        return full;
    }

    /** Only a read may call this. */
    StoreUsage usage() {
        Parts open = Objects.requireNonNull(parts);
        return open.committer.syncTimes.with(medium.room(open.contents), full);
    }

    void stop() {
        backlog.stop();
    }

    @Override
    public long step() {
        Throwable failure = null;
        try {
            long restMs = parts == null ? begin() : serve(parts.contents, parts.checkpoints);
            if (restMs != DONE) {
                return restMs;
            }
        } catch (IOException | RuntimeException | Error thrown) {
            failure = thrown;
        }
        backlog.stop();
        if (parts != null) {
            Committer committer = parts.committer;
            committer.close();
            committer.worker().join();
            failure = failure != null ? failure : committer.failure();
        }
        parts = null;
        release(failure);
        return DONE;
    }

    private long begin() throws IOException {
        Medium.Opened opened = medium.open(budget);
        Committer committer = new Committer(opened.log(), backlog, scheduler);
        parts = new Parts(opened.contents(), new Checkpoints(opened, budget, scheduler), committer);
        recovered = new StartingState(opened.contents().tables, committer, failed, scheduler);
        full = medium.full(opened.contents());
        committer.worker().start();
        opening.complete(committer);
        return AGAIN;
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

    private long serve(Contents contents, Checkpoints checkpoints) throws IOException {
        if (backlog.isStopped()) {
            return DONE;
        }
        Entry entry = backlog.poll();
        if (entry != null) {
            checkpoints.applied(entry, apply(entry, contents));
            uncheckedBytes += entry.weight;
            if (uncheckedBytes < budget.chunkBytes()) {
                return AGAIN;
            }
        } else if (backlog.isExhausted() && !backlog.isStopped()) {
            checkpoints.finish();
            medium.holdRoom(contents, true);
            return DONE;
        }
        uncheckedBytes = 0;
        medium.holdRoom(contents, checkpoints.untilWorkMs() < 0);
        full = medium.full(contents);
        checkpoints.keepLogShort(full != null);
        contents.snapshots.dropIfHarmful(full != null);
        return tendOrRest(checkpoints);
    }

    private long tendOrRest(Checkpoints checkpoints) throws IOException {
        long untilWorkMs = checkpoints.untilWorkMs();
        if (untilWorkMs == 0) {
            checkpoints.tend();
            return AGAIN;
        }
        long restMs = untilWorkMs < 0 ? WHEN_WOKEN : untilWorkMs;
        return backlog.restFor(full == null ? restMs : Math.min(restMs, ROOM_CHECK_MS));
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
                ((Read) step).answer(contents);
                // The callback is not ours, and an interrupt would close the channel that syncs the directory.
                Thread.interrupted();
            }
        }
        if (entry.endsBatch) {
            contents.endBatch();
        }
        return effects;
    }
}
