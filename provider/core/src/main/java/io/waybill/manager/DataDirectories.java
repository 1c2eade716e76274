package io.waybill.manager;

import io.waybill.engine.Mending;
import io.waybill.error.Refusal;
import io.waybill.store.disk.Disk;
import io.waybill.store.disk.LocalDisk;
import io.waybill.store.h2.H2Store;
import io.waybill.store.h2.NodeLog;
import io.waybill.store.h2.Survey;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What can be done to a data directory that no queue manager has open. Each may throw a {@link Refusal}. */
public final class DataDirectories {
    private DataDirectories() {}

    /** Reads every record, and changes nothing. */
    public static StoreReport check(Path directory) throws IOException {
        return check(directory, null);
    }

    /** Does the same for a node of a group, if {@code nodeLog} is not null. */
    public static StoreReport check(Path directory, @Nullable NodeLog nodeLog) throws IOException {
        return survey(directory, nodeLog, null);
    }

    /** Copies all that is whole to a directory that holds no store, and changes nothing in the damaged one. */
    public static StoreReport salvage(Path damaged, Path target) throws IOException {
        return salvage(damaged, null, target);
    }

    /** Does the same for a node of a group, if {@code nodeLog} is not null. The copy is a single queue manager's. */
    public static StoreReport salvage(Path damaged, @Nullable NodeLog nodeLog, Path target) throws IOException {
        if (Files.exists(target) && Files.isSameFile(damaged, target)) {
            throw new IllegalArgumentException("A salvage needs another directory to copy to.");
        }
        return survey(damaged, nodeLog, new LocalDisk(target));
    }

    private static StoreReport survey(Path directory, @Nullable NodeLog nodeLog, @Nullable Disk target)
            throws IOException {
        return Survey.run(new LocalDisk(directory), nodeLog, target, remains -> {
            List<Mending.Queue> queues = Mending.mend(remains, UUID.randomUUID());
            return new StoreReport(queues, List.copyOf(remains.damage()), List.copyOf(remains.notes()));
        });
    }

    /** Makes a store of a backup, in a directory that holds none. Like a salvaged one, it gets a new GUID at its first start. */
    public static void restore(InputStream backup, Path target) throws IOException {
        H2Store.restore(backup, new LocalDisk(target), List.of(Mending.markAsCopy()));
    }
}
