package io.waybill.store.h2;

import io.waybill.codec.Encoder;
import io.waybill.store.Effect;
import io.waybill.store.Store;
import io.waybill.store.disk.Scheduler;
import io.waybill.store.log.CommitLog;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The thread that takes all that is waiting, logs it with one sync, passes it to the keeper and reports it. */
final class Committer implements Scheduler.Job {
    /** A group is cut into entries of about this weight, so that no batch needs a buffer of its own size. */
    private static final long ENTRY_BYTES = 256 << 10;

    private static final long READ_WEIGHT = 16 << 10;

    final SyncTimes syncTimes = new SyncTimes();

    private final CommitLog log;
    private final Backlog backlog;
    private final Scheduler.Worker worker;
    private final Object lock = new Object();

    /** Each is a batch or a {@link Read}. Guarded by {@code lock}, like the flags. */
    private List<Object> waiting = new ArrayList<>();

    private boolean parked;
    private boolean closing;
    /** Whether another thread has taken the place of this one, which was parked. */
    private boolean onLoan;

    private volatile Store.@Nullable Listener listener;
    private volatile @Nullable Throwable failure;

    private final Encoder encoder = new Encoder(16 << 10);
    private final List<Entry> group = new ArrayList<>();
    private List<Object> taken = new ArrayList<>();
    private Entry entry = new Entry();
    private boolean groupIsLogged;
    private long batches;
    private long reported;

    /** Whether a group is durable and not yet reported. Only the worker uses it. */
    private boolean heldBack;

    Committer(CommitLog log, Backlog backlog, Scheduler scheduler) {
        this.log = log;
        this.backlog = backlog;
        this.worker = scheduler.worker("waybill-log", this);
    }

    Scheduler.Worker worker() {
        return worker;
    }

    void reportTo(Store.Listener newListener) {
        listener = newListener;
    }

    @Nullable
    Throwable failure() {
        return failure;
    }

    /** Adds a batch or a read to the stream, unless that has ended. */
    void submit(Object work) {
        boolean wake;
        synchronized (lock) {
            if (closing) {
                return;
            }
            if (parked && work instanceof Read) {
                // All that came before it has been passed on, so this thread need not wake for it.
                Entry alone = new Entry();
                alone.steps.add(work);
                alone.weight = READ_WEIGHT;
                alone.hasRead = true;
                alone.sequence = log.lastSequence();
                alone.endsBatch = true;
                backlog.add(alone);
                return;
            }
            waiting.add(work);
            wake = parked;
            parked = false;
        }
        if (wake) {
            worker.wake();
        }
    }

    boolean borrowThread() {
        if (!backlog.hasRoom()) {
            return false;
        }
        synchronized (lock) {
            if (!parked || closing) {
                return false;
            }
            parked = false;
            onLoan = true;
            return true;
        }
    }

    void commitOnLoan() {
        try {
            if (swap() && !backlog.isStopped()) {
                commit();
                report();
            }
        } catch (IOException | RuntimeException | Error thrown) {
            fail(thrown);
        }
        boolean wake;
        synchronized (lock) {
            onLoan = false;
            wake = closing || !waiting.isEmpty() || backlog.isStopped();
            parked = !wake;
        }
        if (wake) {
            worker.wake();
        }
    }

    private void fail(Throwable thrown) {
        failure = thrown;
        backlog.stop();
    }

    /** Takes what is waiting, and returns whether there was any. */
    private boolean swap() {
        synchronized (lock) {
            List<Object> work = waiting;
            waiting = taken;
            taken = work;
            return !work.isEmpty();
        }
    }

    /** Ends the stream. What is in it is still stored, unless the backlog was stopped. */
    void close() {
        synchronized (lock) {
            closing = true;
        }
        worker.wake();
    }

    @Override
    public long step() {
        try {
            if (mustHoldBack()) {
                return WHEN_WOKEN;
            }
            synchronized (lock) {
                if (onLoan) {
                    return WHEN_WOKEN;
                }
                parked = false;
                if (backlog.isStopped()) {
                    return DONE;
                }
                if (!swap() && !closing) {
                    parked = true;
                    return WHEN_WOKEN;
                }
            }
            if (!taken.isEmpty()) {
                commit();
                heldBack = batches > reported;
                return AGAIN;
            }
            finish();
        } catch (IOException | RuntimeException | Error thrown) {
            fail(thrown);
        }
        return DONE;
    }

    /** Reports the last group, unless the keeper is too far behind. */
    private boolean mustHoldBack() {
        if (heldBack && !backlog.holdsBack(worker)) {
            heldBack = false;
            report();
        }
        return heldBack;
    }

    private void finish() throws IOException {
        log.finish();
        entry.sequence = log.lastSequence();
        backlog.add(entry);
        backlog.end();
    }

    private void commit() throws IOException {
        for (Object work : taken) {
            if (work instanceof Read) {
                add(work, READ_WEIGHT);
                entry.hasRead = true;
            } else {
                addBatch((List<?>) work);
            }
        }
        taken.clear();
        endEntry(true);
        for (Entry durable : group) {
            backlog.add(durable);
        }
        group.clear();
    }

    private void report() {
        if (batches > reported) {

            reported = batches;
            if (!backlog.isStopped()) {
                Objects.requireNonNull(listener, "the store was not started").stored(batches);
            }
        }
    }

    private void addBatch(List<?> batch) throws IOException {
        for (Object step : batch) {
            Effect effect = (Effect) step;
            add(effect, Weights.of(effect));
            if (effect.durable()) {
                Formats.writeEffect(effect, encoder);
            }
        }
        batches++;
    }

    private void add(Object step, long weight) throws IOException {
        if (entry.weight >= ENTRY_BYTES) {
            endEntry(false);
        }
        entry.steps.add(step);
        entry.weight += weight;
    }

    private void endEntry(boolean last) throws IOException {
        if (encoder.size() > 0 || (last && groupIsLogged)) {
            long startNs = System.nanoTime();
            log.append(encoder.array(), encoder.size(), last);
            if (last) {
                syncTimes.add(System.nanoTime() - startNs);
            }
            groupIsLogged = !last;
        }
        entry.sequence = log.lastSequence();
        entry.loggedBytes = encoder.size();
        entry.endsBatch = last;
        encoder.clear();
        if (entry.loggedBytes > 0 || !entry.steps.isEmpty()) {
            group.add(entry);
            entry = new Entry();
        }
    }
}
