package io.waybill.store.h2;

import java.util.Objects;
import org.h2.mvstore.Cursor;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.RootReference;
import org.jspecify.annotations.Nullable;

/** One sorted map in H2, which is created at its first write. */
final class Table {
    private static final byte[] NO_VALUE = {};

    /** The entries between two keys, as they were when the walk began. It must end before the next commit. */
    static final class Walk {
        private final @Nullable Cursor<byte[], byte[]> cursor;
        private byte @Nullable [] key;

        private Walk(@Nullable Cursor<byte[], byte[]> cursor) {
            this.cursor = cursor;
            advance();
        }

        boolean hasEntry() {
            return key != null;
        }

        byte[] key() {
            return Objects.requireNonNull(key);
        }

        byte[] value() {
            return Objects.requireNonNull(cursor).getValue();
        }

        void advance() {
            key = cursor != null && cursor.hasNext() ? cursor.next() : null;
        }
    }

    /** The table as it was at one time. It outlasts a commit only while the file is {@linkplain H2File#pin pinned}. */
    static final class Frozen {
        private final @Nullable RootReference<byte[], byte[]> root;

        private Frozen(@Nullable RootReference<byte[], byte[]> root) {
            this.root = root;
        }

        Walk walk(byte @Nullable [] first, byte @Nullable [] last) {
            return new Walk(root == null ? null : new Cursor<>(root, first, last));
        }
    }

    private final H2File file;
    private final String name;
    private @Nullable MVMap<byte[], byte[]> map;
    private long addedBytes;

    Table(H2File file, String name) {
        this.file = file;
        this.name = name;
        this.map = file.hasMap(name) ? file.map(name) : null;
    }

    static MVMap<byte[], byte[]> openMap(MVStore store, String name, boolean lenient) {
        CheckedBytes type = new CheckedBytes(lenient);
        return store.openMap(
                name, new MVMap.Builder<byte[], byte[]>().keyType(type).valueType(type));
    }

    String name() {
        return name;
    }

    long size() {
        return map == null ? 0 : map.sizeAsLong();
    }

    /** Returns by how many bytes the values have grown since opening. */
    long addedBytes() {
        return addedBytes;
    }

    byte @Nullable [] get(byte[] key) {
        return map == null ? null : map.get(key);
    }

    /** Returns the value that was replaced, if any. */
    byte @Nullable [] put(byte[] key, byte[] value) {
        if (map == null) {
            map = file.map(name);
        }
        addedBytes += value.length;
        return dropped(map.put(key, value));
    }

    /** Returns the value that was removed, if any. */
    byte @Nullable [] remove(byte[] key) {
        return map == null || map.isEmpty() ? null : dropped(map.remove(key));
    }

    /** Puts a key with no value, or removes it. */
    void mark(byte[] key, boolean present) {
        if (present) {
            put(key, NO_VALUE);
        } else {
            remove(key);
        }
    }

    private byte @Nullable [] dropped(byte @Nullable [] value) {
        addedBytes -= value == null ? 0 : value.length;
        return value;
    }

    byte @Nullable [] firstKey() {
        return map == null ? null : map.firstKey();
    }

    byte @Nullable [] ceilingKey(byte[] key) {
        return map == null ? null : map.ceilingKey(key);
    }

    Walk walk() {
        return new Walk(map == null ? null : map.cursor(null));
    }

    /** Walks from {@code first} to {@code last}, with both. */
    Walk walk(byte[] first, byte[] last) {
        return new Walk(map == null ? null : map.cursor(first, last, false));
    }

    Frozen freeze() {
        return new Frozen(map == null ? null : map.flushAndGetRoot());
    }

    void clear() {
        if (map != null) {
            map.clear();
        }
    }
}
