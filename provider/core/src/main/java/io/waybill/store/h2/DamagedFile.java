package io.waybill.store.h2;

import io.waybill.store.disk.Disk;
import io.waybill.store.disk.DiskFile;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.Page;
import org.jspecify.annotations.Nullable;

/** Reads all that can be read of an H2 file that may be damaged. It writes nothing. */
final class DamagedFile implements Closeable {
    private static final long CACHE_BYTES = 16 << 20;
    private static final int COMMITS_TRIED = 8;

    private final Disk disk;
    private final Consumer<String> damage;
    private final Map<String, Optional<MVMap<byte[], byte[]>>> maps = new HashMap<>();
    private final Map<String, Orphans> orphans = new HashMap<>();
    private @Nullable DiskFile file;
    private @Nullable MVStore store;
    private @Nullable UnverifiedFile chunks;
    private Mark mark = Mark.NONE;

    DamagedFile(Disk disk, Consumer<String> damage) {
        this.disk = disk;
        this.damage = damage;
    }

    /** Opens the newest commit whose checkpoint record can be read, and returns that. Without one, all tables are empty. */
    Mark open() throws IOException {
        if (!disk.list().contains(H2File.NAME)) {
            return mark;
        }
        DiskFile opened = disk.open(H2File.NAME);
        file = opened;
        for (int back = 0;
                back < COMMITS_TRIED && mark.equals(Mark.NONE) && opened.size() > HeaderLedFile.HEADER_BYTES;
                back++) {
            tryCommit(opened, back);
        }
        return mark;
    }

    private void tryCommit(DiskFile opened, int back) {
        UnverifiedFile attempt = new UnverifiedFile(CACHE_BYTES, back);
        chunks = attempt;
        try {
            store = OrderedPath.openStore(opened, attempt);
            mark = Mark.read(disk, get(Mark.TABLE, Mark.key()));
        } catch (RuntimeException | AssertionError unreadable) {
            Failures.rethrowUnlessDamage(unreadable);
        }
        if (mark.equals(Mark.NONE)) {
            if (back == 0 && attempt.namesCommit()) {
                report("the last commit cannot be opened");
            }
            closeStore();
        }
    }

    /** Returns a value, or null if it is missing or spoilt. One below a damaged page is known once its table was read. */
    byte @Nullable [] get(String table, byte[] key) {
        byte[] value = inTree(table, key);
        Orphans found = orphans.get(table);
        return value != null || found == null ? value : found.get(mapId(table), key);
    }

    private int mapId(String table) {
        try {
            return (int)
                    DataUtils.readHexLong(Objects.requireNonNull(store).getMetaMap(), DataUtils.META_NAME + table, -1);
        } catch (RuntimeException | AssertionError unreadable) {
            Failures.rethrowUnlessDamage(unreadable);
            return -1;
        }
    }

    private Orphans orphansOf(String table) {
        return orphans.computeIfAbsent(table, name -> new Orphans(Objects.requireNonNull(chunks)));
    }

    private byte @Nullable [] inTree(String table, byte[] key) {
        try {
            byte[] value = map(table).map(map -> map.get(key)).orElse(null);
            return value == null || CheckedBytes.isSpoilt(value) ? null : value;
        } catch (RuntimeException | AssertionError unreadable) {
            Failures.rethrowUnlessDamage(unreadable);
            return null;
        }
    }

    private Optional<MVMap<byte[], byte[]>> map(String table) {
        return maps.computeIfAbsent(table, name -> {
            try {
                return Optional.ofNullable(store)
                        .filter(open -> open.hasMap(name))
                        .map(open -> Table.openMap(open, name, true));
            } catch (RuntimeException | AssertionError unreadable) {
                Failures.rethrowUnlessDamage(unreadable);
                report("the first page of the table " + name + " cannot be read");
                orphansOf(name).noteCutOff(null, null);
                return Optional.empty();
            }
        });
    }

    /** Passes on each record of a table whose key is whole, with null for a value that is not, and reports the rest. */
    void read(String table, BiConsumer<byte[], byte @Nullable []> each) {
        long whole = map(table)
                .map(map -> read(table, map.getRootPage(), null, null, each))
                .orElse(0L);
        if (orphans.containsKey(table)) {
            whole += orphansOf(table).find(mapId(table), each);
        }
        if (whole != mark.size(table)) {
            damage.accept(disk.describe(H2File.NAME) + " has " + whole + " of the " + mark.size(table)
                    + " records of its table " + table + " whole.");
        }
    }

    /** Reads a page whose keys must lie from {@code low} to just below {@code high}, and counts what is whole. */
    private long read(
            String table,
            Page<byte[], byte[]> page,
            byte @Nullable [] low,
            byte @Nullable [] high,
            BiConsumer<byte[], byte @Nullable []> each) {
        long whole = 0;
        if (!isSound(page, low, high)) {
            report(page, "a page of the table " + table + " is not the one that belongs there");
            orphansOf(table).noteCutOff(low, high);
            return 0;
        }
        for (int i = 0; i < page.getKeyCount(); i++) {
            boolean spoilt =
                    CheckedBytes.isSpoilt(page.getKey(i)) || (page.isLeaf() && CheckedBytes.isSpoilt(page.getValue(i)));
            if (spoilt) {
                report(page, "a record of the table " + table + " fails its checksum");
            }
            if (page.isLeaf() && !CheckedBytes.isSpoilt(page.getKey(i))) {
                each.accept(page.getKey(i), spoilt ? null : page.getValue(i));
                whole += spoilt ? 0 : 1;
            }
        }
        for (int i = 0; !page.isLeaf() && i <= page.getKeyCount(); i++) {
            Page<byte[], byte[]> child = child(table, page, i);
            if (child != null) {
                whole += read(table, child, bound(page, i - 1, low), bound(page, i, high), each);
            } else {
                orphansOf(table).noteCutOff(bound(page, i - 1, low), bound(page, i, high));
            }
        }
        return whole;
    }

    private static boolean isSound(Page<byte[], byte[]> page, byte @Nullable [] low, byte @Nullable [] high) {
        return IntStream.range(0, page.getKeyCount())
                .mapToObj(page::getKey)
                .filter(key -> !CheckedBytes.isSpoilt(key))
                .allMatch(key -> (low == null || Arrays.compareUnsigned(key, low) >= 0)
                        && (high == null || Arrays.compareUnsigned(key, high) < 0));
    }

    private static byte @Nullable [] bound(Page<byte[], byte[]> page, int index, byte @Nullable [] otherwise) {
        return index < 0 || index >= page.getKeyCount() || CheckedBytes.isSpoilt(page.getKey(index))
                ? otherwise
                : page.getKey(index);
    }

    private @Nullable Page<byte[], byte[]> child(String table, Page<byte[], byte[]> parent, int index) {
        try {
            return parent.getChildPage(index);
        } catch (RuntimeException | AssertionError unreadable) {
            Failures.rethrowUnlessDamage(unreadable);
            report(parent.getChildPagePos(index), "a page of the table " + table + " cannot be read");
            return null;
        }
    }

    private void report(Page<?, ?> page, String what) {
        report(page.getPos(), what);
    }

    private void report(long pageAddress, String what) {
        say("in the page at position " + Objects.requireNonNull(chunks).positionOf(pageAddress), what);
    }

    private void report(String what) {
        say("near position " + Objects.requireNonNull(chunks).lastRead(), what);
    }

    private void say(String where, String what) {
        damage.accept(disk.describe(H2File.NAME) + " is damaged " + where + ": " + what + ".");
    }

    private void closeStore() {
        if (store != null) {
            store.closeImmediately();
        }
        store = null;
        maps.clear();
        orphans.clear();
    }

    @Override
    public void close() throws IOException {
        closeStore();
        if (file != null) {
            file.close();
        }
    }
}
