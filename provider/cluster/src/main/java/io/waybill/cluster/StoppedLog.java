package io.waybill.cluster;

import io.waybill.cluster.data.Card;
import io.waybill.cluster.data.Mark;
import io.waybill.cluster.data.NodeData;
import io.waybill.cluster.data.NodeDirectory;
import io.waybill.cluster.data.Piece;
import io.waybill.cluster.raft.StoredLog;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.store.h2.NodeLog;
import io.waybill.store.h2.Replica;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a stopped node's log for a check or a salvage: each whole group, committed or not, up to the first damage. */
public final class StoppedLog implements NodeLog {
    private final Path path;

    private StoppedLog(Path path) {
        this.path = path;
    }

    /** Returns null if the directory is not a node's. */
    public static @Nullable NodeLog in(Path directory) {
        return Files.exists(directory.resolve(Replica.NODE_FILE)) ? new StoppedLog(directory) : null;
    }

    @Override
    public void read(long after, Consumer<ByteBuffer> effects, Consumer<String> damage, Consumer<String> notes)
            throws IOException {
        notes.accept("This is one node of a group, and the others may have more. If it is damaged and they have a"
                + " leader, empty its directory: it will be sent a copy.");
        report(damage, () -> {
            NodeDirectory directory = NodeDirectory.lockedByCaller(path);
            Mark kept = directory.readMark();
            if (kept.equals(Mark.NOWHERE)) {
                if (directory.card().standing() == Card.Standing.MEMBER) {
                    throw directory.lacksMark();
                }
                notes.accept("It has not finished founding or joining its group.");
                return;
            }
            if (after < kept.sequence()) {
                damage.accept(NodeDirectory.finding(directory.lacksEntries(after, kept)));
            }
            StoredLog log = new StoredLog(directory);
            report(damage, () -> log.check().ifPresent(notes));
            readGroups(log, kept, after, effects);
        });
    }

    private static void readGroups(StoredLog log, Mark kept, long after, Consumer<ByteBuffer> effects)
            throws IOException {
        ByteArrayOutputStream group = new ByteArrayOutputStream();
        NodeData.Entries.Entry entry;
        for (long index = kept.index() + 1; (entry = log.at(index)) != null; index++) {
            Piece piece = entry.piece();
            if (piece != null && piece.kind() == Piece.Kind.BEGIN) {
                group.reset();
            } else if (piece != null && piece.sequence() > after) {
                Channels.newChannel(group).write(piece.effects());
                if (piece.kind() == Piece.Kind.END_OF_GROUP) {
                    effects.accept(ByteBuffer.wrap(group.toByteArray()));
                    group.reset();
                }
            }
        }
    }

    private interface Reading {
        void run() throws IOException;
    }

    private static void report(Consumer<String> damage, Reading reading) throws IOException {
        try {
            reading.run();
        } catch (Refusal refusal) {
            if (refusal.code() != ErrorCode.STORE_DAMAGED) {
                throw refusal;
            }
            damage.accept(NodeDirectory.finding(refusal));
        }
    }
}
