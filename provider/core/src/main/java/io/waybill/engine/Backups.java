package io.waybill.engine;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.protocol.Operation;
import io.waybill.store.Snapshot;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/** Hands snapshots of the store to operators, a part at a time. A backup outlives a reconnection, but not a restart. */
final class Backups {
    private static final int MOST = 4;
    private static final long PATIENCE_MS = 120_000;

    private final Reads reads;
    private final Identity identity;
    private final Timers uptime;
    private final Map<Long, Backup> running = new HashMap<>();

    private final class Backup {
        final UUID owner;
        final Timers.Timer neglect;
        final CompletableFuture<Snapshot> snapshot = new CompletableFuture<>();

        /** The last part asked for, which a client that has reconnected may ask for again. */
        CompletableFuture<byte[]> part = CompletableFuture.completedFuture(new byte[0]);

        long parts;

        Backup(long id, UUID owner) {
            this.owner = owner;
            this.neglect = uptime.timer(() -> end(id));
        }
    }

    Backups(Reads reads, Identity identity, Timers uptime) {
        this.reads = reads;
        this.identity = identity;
        this.uptime = uptime;
    }

    CompletableFuture<?> carryOut(Client client, Operation<?> operation) {
        if (operation instanceof Operation.ReadBackup read) {
            return read(owned(client, read.backup()), read.part());
        } else if (operation instanceof Operation.EndBackup end) {
            owned(client, end.backup());
            end(end.backup());
            return CompletableFuture.completedFuture(null);
        }
        return begin(client);
    }

    private CompletableFuture<Long> begin(Client client) {
        if (running.size() >= MOST) {
            throw new Refusal(
                    ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES,
                    MOST + " backups are running. One that is no longer read ends after " + PATIENCE_MS / 1_000
                            + " seconds.");
        }
        long id = identity.next();
        Backup backup = new Backup(id, client.id);
        running.put(id, backup);
        backup.neglect.armIn(PATIENCE_MS);
        reads.snapshot(backup.snapshot::complete);
        return backup.snapshot.thenApply(taken -> id);
    }

    private Backup owned(Client client, long id) {
        Backup backup = running.get(id);
        if (backup == null || !backup.owner.equals(client.id) || !backup.snapshot.isDone()) {
            throw new Refusal(
                    ErrorCode.INTERRUPTED,
                    "The backup has ended: the queue manager was restarted, or nothing was read for "
                            + PATIENCE_MS / 1_000 + " seconds. Take it again.");
        }
        return backup;
    }

    private CompletableFuture<byte[]> read(Backup backup, long index) {
        if (index == backup.parts && backup.part.isDone()) {
            CompletableFuture<byte[]> part = new CompletableFuture<>();
            backup.part = part;
            backup.parts++;
            reads.part(
                    backup.snapshot.join(),
                    bytes -> bytes.ifPresentOrElse(part::complete, () -> part.completeExceptionally(dropped())));
        } else if (index != backup.parts - 1) {
            throw new Refusal(ErrorCode.MQ_ERROR_INVALID_PARAMETER, "The parts of a backup are read in order.");
        }
        backup.neglect.cancel();
        backup.neglect.armIn(PATIENCE_MS);
        return backup.part;
    }

    private static Refusal dropped() {
        return new Refusal(
                ErrorCode.MQ_ERROR_INSUFFICIENT_RESOURCES,
                "The backup was given up: the store reuses no space during one, and its disk is below 'diskReserve'."
                        + " Free some space, or take it while no consumer is working.");
    }

    private void end(long id) {
        Backup backup = Objects.requireNonNull(running.remove(id));
        backup.neglect.cancel();
        var unused = backup.snapshot.thenAccept(Snapshot::close);
    }
}
