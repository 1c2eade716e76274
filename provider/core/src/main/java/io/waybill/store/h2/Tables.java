package io.waybill.store.h2;

import io.waybill.store.disk.Damage;
import io.waybill.store.disk.Disk;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** All tables, and the record of how far into the log they reach. docs/storage.md gives their keys and values. */
final class Tables {
    /** The tables that exist twice: for what is durable, and for what was spilled and start-up discards. */
    record Side(boolean durable, Table rows, Table deliveries, Table due, Table totals, Table pieces, Table holds) {
        Side(H2File file, boolean durable, String prefix) {
            this(
                    durable,
                    new Table(file, prefix + "rows"),
                    new Table(file, prefix + "deliveries"),
                    new Table(file, prefix + "due"),
                    new Table(file, prefix + "totals"),
                    new Table(file, prefix + "pieces"),
                    new Table(file, prefix + "holds"));
        }

        List<Table> all() {
            return List.of(rows, deliveries, due, totals, pieces, holds);
        }
    }

    final Side durable;
    final Side spilled;
    final Table outstanding;
    final Table unheld;
    final Table records;
    final Table lookups;

    /** Zero until the store has a log. */
    long storeId;

    /** Every entry up to this one is in the tables. */
    long position;

    /** Entries up to this one may be there in part. Replaying them again does no harm. */
    long reached;

    /** No row or body with a higher number has ever been in the tables. */
    long highestId;

    /** Whether the store was closed, so that it needs no log. */
    boolean closed;

    private final H2File file;
    private final long chunkBytes;
    private final Table checkpoint;
    private final List<Table> counted = new ArrayList<>();

    Tables(H2File file, Budget budget) {
        this.file = file;
        chunkBytes = budget.chunkBytes();
        durable = new Side(file, true, "");
        spilled = new Side(file, false, "spilled.");
        outstanding = new Table(file, "outstanding");
        unheld = new Table(file, "unheld");
        records = new Table(file, "records");
        lookups = new Table(file, "spilled.lookups");
        checkpoint = new Table(file, Mark.TABLE);
        counted.addAll(durable.all());
        counted.addAll(List.of(outstanding, unheld, records));
    }

    static long newStoreId() {
        return ThreadLocalRandom.current().nextLong() | 1;
    }

    Side side(boolean isDurable) {
        return isDurable ? durable : spilled;
    }

    /** Reads the last checkpoint. H2 has no checksum on its list of tables, so their sizes are held against ours. */
    void load(Disk disk) {
        Mark mark = Mark.read(disk, checkpoint.get(Mark.key()));
        storeId = mark.storeId();
        position = mark.position();
        reached = mark.reached();
        highestId = mark.highestId();
        closed = mark.closed();
        for (Table table : counted) {
            long expected = mark.size(table.name());
            if (table.size() != expected) {
                String counts = table.size() + " records in its table " + table.name() + " instead of " + expected;
                throw Damage.of(
                        disk, H2File.NAME, "has " + counts + ", by the commit near position " + file.lastRead());
            }
        }
    }

    boolean needsCommit() {
        return file.unsavedBytes() >= chunkBytes;
    }

    /** Keeps memory bounded while many pages change. The tables must agree with each other, and no walk be open. */
    void commitIfNeeded() {
        if (needsCommit()) {
            commit();
        }
    }

    void commit() {
        List<Long> sizes = counted.stream().map(Table::size).toList();
        checkpoint.put(Mark.key(), new Mark(storeId, position, reached, highestId, closed, sizes).toBytes());
        file.commit();
    }

    void discardSpilled() {
        for (Table table : spilled.all()) {
            table.clear();
        }
        lookups.clear();
    }

    long rowCount() {
        return durable.rows.size() + spilled.rows.size();
    }

    /** Returns about how much heap the messages added since opening take, if the tables have no file. */
    long heapBytes() {
        long entries = rowCount() + durable.pieces.size() + spilled.pieces.size();
        return entries * Weights.EFFECT
                + durable.rows.addedBytes()
                + spilled.rows.addedBytes()
                + durable.pieces.addedBytes()
                + spilled.pieces.addedBytes();
    }
}
