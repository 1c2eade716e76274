package io.waybill.simulation;

import io.waybill.MessageClass;
import io.waybill.admin.StoreUsage;
import io.waybill.error.Refusal;
import io.waybill.store.Due;
import io.waybill.store.Effect;
import io.waybill.store.Page;
import io.waybill.store.Recovered;
import io.waybill.store.Scan;
import io.waybill.store.Snapshot;
import io.waybill.store.Store;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Passes all on to the real store, and counts what only this process holds there. It can also plant a bug. */
final class WatchedStore implements Store {
    private final World world;
    private final Store store;
    private final int partsPerBatch;
    private long transientHolds;

    WatchedStore(World world, Store store) {
        this.world = world;
        this.store = store;
        partsPerBatch = world.sabotage == Sabotage.ACKNOWLEDGMENT_APART ? 2 : 1;
    }

    /** Returns the holds on bodies that would end with the process, and so hide a leak from a later look. */
    long transientHolds() {
        return transientHolds;
    }

    @Override
    public void append(List<Effect> batch) {
        for (Effect effect : batch) {
            if (effect instanceof Effect.HoldBody hold && !hold.durable()) {
                transientHolds += hold.change();
            }
        }
        if (partsPerBatch == 1) {
            store.append(batch);
            return;
        }
        List<Effect> acknowledgments = takeAcknowledgments(batch);
        store.append(batch);
        world.time.runFor(acknowledgments.isEmpty() ? 0 : 4L * world.latencyUs);
        store.append(acknowledgments);
    }

    private static List<Effect> takeAcknowledgments(List<Effect> batch) {
        Set<Long> keys = new HashSet<>();
        List<Effect> taken = new ArrayList<>();
        for (Effect effect : batch) {
            if (effect instanceof Effect.PutRow put
                    ? put.row().envelope().messageClass() == MessageClass.ACK_RECEIVE
                            && keys.add(put.row().key())
                    : effect instanceof Effect.SetDeliveries set && keys.contains(set.key())) {
                taken.add(effect);
            }
        }
        batch.removeAll(taken);
        return taken;
    }

    @Override
    public void start(Listener listener) {
        store.start(new Listener() {
            @Override
            public void stored(long batches) {
                listener.stored(batches / partsPerBatch);
            }

            @Override
            public void failed(Refusal why) {
                listener.failed(why);
            }
        });
    }

    @Override
    public Recovered recovered() {
        return store.recovered();
    }

    @Override
    public boolean borrowThread() {
        return store.borrowThread();
    }

    @Override
    public void commitOnLoan() {
        store.commitOnLoan();
    }

    @Override
    public void scan(Scan scan, Consumer<Page> done) {
        store.scan(scan, done);
    }

    @Override
    public void due(long fromMs, long fromKey, long nowMs, int maxRows, Consumer<Due> done) {
        store.due(fromMs, fromKey, nowMs, maxRows, done);
    }

    @Override
    public void piece(long bodyId, int index, Consumer<Optional<byte[]>> done) {
        store.piece(bodyId, index, done);
    }

    @Override
    public void snapshot(Consumer<Snapshot> done) {
        store.snapshot(done);
    }

    @Override
    public void usage(Consumer<StoreUsage> done) {
        store.usage(done);
    }

    @Override
    public String full() {
        return store.full();
    }

    @Override
    public void close() {
        store.close();
    }

    @Override
    public void abandon() {
        store.abandon();
    }
}
