package io.waybill.store.h2;

import io.waybill.admin.StoreUsage;
import io.waybill.settings.Setting;
import io.waybill.settings.Settings;
import io.waybill.store.Due;
import io.waybill.store.Effect;
import io.waybill.store.Page;
import io.waybill.store.Recovered;
import io.waybill.store.Scan;
import io.waybill.store.Snapshot;
import io.waybill.store.Store;
import io.waybill.store.disk.BallastedDisk;
import io.waybill.store.disk.Disk;
import io.waybill.store.disk.LocalDisk;
import io.waybill.store.disk.Scheduler;
import io.waybill.store.disk.StoreThreads;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The store: a commit log in front of H2's MVStore. */
public final class H2Store implements Store {
    private final Keeper keeper;
    private final Committer committer;

    H2Store(Medium medium, Settings settings, Scheduler scheduler) {
        keeper = new Keeper(medium, Budget.of(settings), scheduler);
        committer = keeper.open();
    }

    /**
     * Opens the store in {@code directory}, creating both if they are missing.
     *
     * @throws Refusal if the directory is locked, damaged, of a newer format or not usable
     */
    public static Store open(Path directory, Settings settings) {
        return open(new BallastedDisk(new LocalDisk(directory)), settings);
    }

    /** Opens the store on a disk of the caller's making. */
    public static Store open(Disk disk, Settings settings) {
        return open(disk, settings, new StoreThreads());
    }

    /** Opens the store with background work that {@code scheduler} runs. */
    public static Store open(Disk disk, Settings settings, Scheduler scheduler) {
        return new H2Store(new DataDirectory(disk, settings.get(Setting.DISK_RESERVE), scheduler), settings, scheduler);
    }

    /** Returns an empty store on the heap. It is full at half of the heap's limit. */
    public static Store inMemory(Settings settings) {
        return new H2Store(new Heap(), settings, new StoreThreads());
    }

    /**
     * Makes a store of a {@link Snapshot}'s bytes, on a disk that has none. It appears whole or not at all.
     *
     * @param amendments applied on top of the snapshot
     * @throws Refusal if the bytes are not a whole snapshot, or the directory is in use or holds a store
     */
    public static void restore(InputStream snapshot, Disk disk, List<Effect> amendments) throws IOException {
        BackupReader backup = new BackupReader(snapshot);
        try (NewDirectory directory = new NewDirectory(disk)) {
            backup.forEach(directory::add);
            amendments.forEach(directory::add);
            directory.finish();
        }
    }

    @Override
    public Recovered recovered() {
        return keeper.recovered();
    }

    @Override
    public void start(Listener listener) {
        committer.reportTo(listener);
        keeper.reportTo(listener);
    }

    @Override
    public void append(List<Effect> batch) {
        committer.submit(batch);
    }

    @Override
    public boolean borrowThread() {
        return committer.borrowThread();
    }

    @Override
    public void commitOnLoan() {
        committer.commitOnLoan();
    }

    @Override
    public void scan(Scan scan, Consumer<Page> done) {
        read(contents -> done.accept(contents.reads.scan(scan)));
    }

    @Override
    public void due(long fromMs, long fromKey, long nowMs, int maxRows, Consumer<Due> done) {
        read(contents -> done.accept(contents.reads.due(fromMs, fromKey, nowMs, maxRows)));
    }

    @Override
    public void piece(long bodyId, int index, Consumer<Optional<byte[]>> done) {
        read(contents -> done.accept(contents.reads.piece(bodyId, index)));
    }

    @Override
    public void snapshot(Consumer<Snapshot> done) {
        read(contents -> done.accept(inStream(contents.snapshot())));
    }

    private Snapshot inStream(Snapshots.Taken taken) {
        return new Snapshot() {
            @Override
            public void read(Consumer<Optional<byte[]>> done) {
                H2Store.this.read(contents -> done.accept(taken.read()));
            }

            @Override
            public void close() {
                H2Store.this.read(contents -> taken.close());
            }
        };
    }

    @Override
    public void usage(Consumer<StoreUsage> done) {
        read(reads -> done.accept(keeper.usage()));
    }

    private void read(Read read) {
        committer.submit(read);
    }

    @Override
    public @Nullable String full() {
        return keeper.full();
    }

    @Override
    public void close() {
        committer.close();

        if (!keeper.worker().isCurrent() && !committer.worker().isCurrent()) {
            keeper.worker().join();
        }
    }

    @Override
    public void abandon() {
        keeper.stop();
        close();
    }
}
