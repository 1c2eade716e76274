package io.waybill.engine;

import io.waybill.store.Effect;
import io.waybill.store.Store;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Collects decided effects into batches for the store, and knows which are durable. A <i>gate</i> is the number of the
 * batch that must be durable before a result may be seen.
 */
final class Effects {
    /** The gate of a result that depends on nothing. */
    static final long OPEN = 0;

    private static final int SHORT_BATCH = 16;
    private static final int FULL_BATCH = 4_096;
    private static final long FULL_BATCH_BYTES = 1 << 20;
    private static final long UNAWAITED_MS = 10;

    private final Store store;
    private final Timers.Timer unawaited;
    private List<Effect> batch = new ArrayList<>();
    private List<Runnable> waiters = new ArrayList<>();
    private long batchBytes;
    private boolean wanted;
    private long appended;
    private long stored;
    private long count;
    private long durableCount;

    Effects(Store store, Timers uptime) {
        this.store = store;
        this.unawaited = uptime.timer(() -> wanted = true);
    }

    void add(Effect effect) {
        batch.add(effect);
        count++;
        if (effect.durable()) {
            durableCount++;
        }
        if (effect instanceof Effect.PutRow put) {
            batchBytes += put.row().envelope().size();
        } else if (effect instanceof Effect.PutPiece piece) {
            batchBytes += piece.bytes().length;
        }
    }

    long count() {
        return count;
    }

    long durableCount() {
        return durableCount;
    }

    /** Returns the gate of everything decided so far. */
    long gate() {
        return batch.isEmpty() ? appended : appended + 1;
    }

    /** Returns whether the gate has been passed, and if not, sees that it will be without delay. */
    boolean await(long gate) {
        wanted |= gate > appended;
        return gate <= stored;
    }

    /** Runs {@code waiter} when the store next reports progress. */
    void onProgress(Runnable waiter) {
        waiters.add(waiter);
    }

    /** Runs {@code action} once everything decided so far is durable. */
    void whenStored(Runnable action) {
        whenStored(gate(), action);
    }

    private void whenStored(long gate, Runnable action) {
        if (await(gate)) {
            action.run();
        } else {
            onProgress(() -> whenStored(gate, action));
        }
    }

    void stored(long batches) {
        stored = Math.max(stored, batches);
        if (!waiters.isEmpty()) {
            List<Runnable> woken = waiters;
            waiters = new ArrayList<>();
            for (Runnable waiter : woken) {
                waiter.run();
            }
        }
    }

    /** Forgets who is waiting: nothing more will be reported. */
    void abandon() {
        waiters.clear();
    }

    /** Returns the keys that the open batch removes, or null if it is long or changes rows in any other way. */
    @Nullable
    List<Long> onlyRemovals() {
        if (batch.size() > SHORT_BATCH) {
            return null;
        }
        List<Long> keys = new ArrayList<>();
        for (Effect effect : batch) {
            if (effect instanceof Effect.RemoveRow removal) {
                keys.add(removal.key());
            } else if (!(effect instanceof Effect.SetRecord)) {
                return null;
            }
        }
        return keys;
    }

    boolean isFull() {
        return batch.size() >= FULL_BATCH || batchBytes >= FULL_BATCH_BYTES;
    }

    /** Submits the batch if anyone waits for it. Otherwise it rides with the next, which saves a sync. */
    void submitIfWanted() {
        if (wanted) {
            submit();
        } else if (!batch.isEmpty()) {
            unawaited.armIn(UNAWAITED_MS);
        }
    }

    /** Hands the batch to the store. Call it only between tasks: a task's effects are atomic. */
    void submit() {
        wanted = false;
        if (!batch.isEmpty()) {
            List<Effect> full = batch;
            batch = new ArrayList<>();
            batchBytes = 0;
            appended++;
            store.append(full);
        }
    }
}
