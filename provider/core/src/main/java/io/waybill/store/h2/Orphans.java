package io.waybill.store.h2;

import io.waybill.error.Refusal;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.MVStoreException;
import org.h2.mvstore.SFChunk;
import org.jspecify.annotations.Nullable;

/**
 * The leaves of one table that are whole, but lie below a page that is not. Each chunk has a table of its pages, and H2
 * notes which of them are out of date, so they can be found without the tree.
 */
final class Orphans {
    private static final byte[] LOWEST = {};

    @SuppressWarnings("ArrayRecordComponent")
    private record Leaf(byte[][] keys, byte[][] values) {}

    private final UnverifiedFile file;

    /** The ranges of keys that the tree no longer leads to: from each lowest key to just below its value, or to the end. */
    private final NavigableMap<byte[], byte @Nullable []> cutOff = new TreeMap<>(Arrays::compareUnsigned);

    private final NavigableMap<byte[], Long> positionByFirstKey = new TreeMap<>(Arrays::compareUnsigned);

    Orphans(UnverifiedFile file) {
        this.file = file;
    }

    void noteCutOff(byte @Nullable [] low, byte @Nullable [] high) {
        cutOff.put(low == null ? LOWEST : low, high);
    }

    /** Passes on the records in the ranges that were cut off, and returns how many. */
    long find(int mapId, BiConsumer<byte[], byte[]> each) {
        long found = 0;
        for (SFChunk chunk : cutOff.isEmpty() ? List.<SFChunk>of() : file.listedChunks()) {
            for (long position : liveLeaves(chunk, mapId)) {
                Leaf leaf = read(position, mapId);
                if (leaf != null
                        && isCutOff(leaf.keys[0])
                        && positionByFirstKey.putIfAbsent(leaf.keys[0], position) == null) {
                    for (int i = 0; i < leaf.keys.length; i++) {
                        each.accept(leaf.keys[i], leaf.values[i]);
                    }
                    found += leaf.keys.length;
                }
            }
        }
        return found;
    }

    /** Returns a value that {@link #find} found, or null. */
    byte @Nullable [] get(int mapId, byte[] key) {
        Map.Entry<byte[], Long> near = positionByFirstKey.floorEntry(key);
        Leaf leaf = near == null ? null : read(near.getValue(), mapId);
        int index = leaf == null ? -1 : Arrays.binarySearch(leaf.keys, key, Arrays::compareUnsigned);
        return leaf == null || index < 0 ? null : leaf.values[index];
    }

    private boolean isCutOff(byte[] key) {
        Map.Entry<byte[], byte @Nullable []> range = cutOff.floorEntry(key);
        return range != null && (range.getValue() == null || Arrays.compareUnsigned(key, range.getValue()) < 0);
    }

    private List<Long> liveLeaves(SFChunk chunk, int mapId) {
        List<Long> positions = new ArrayList<>();
        try {
            Map<String, String> fields = DataUtils.parseMap(chunk.asString());
            BitSet outOfDate = BitSet.valueOf(HexFormat.of().parseHex(fields.getOrDefault("occupancy", "")));
            int pages = chunk.maxLenLive == 0 ? 0 : (int) DataUtils.readHexLong(fields, "pages", 0);
            long start = chunk.block * OrderedChannel.BLOCK_BYTES;
            ByteBuffer contents =
                    file.readWithin(start + DataUtils.readHexLong(fields, "toc", 0), (long) pages * Long.BYTES);
            for (int page = 0; page < pages; page++) {
                long entry = contents.getLong();
                if (!outOfDate.get(page)
                        && DataUtils.getPageMapId(entry) == mapId
                        && DataUtils.getPageType(entry) == DataUtils.PAGE_TYPE_LEAF) {
                    positions.add(start + DataUtils.getPageOffset(entry));
                }
            }
        } catch (MVStoreException | IllegalArgumentException | Refusal unreadable) {
            // Its records stay lost, and are counted so.
        }
        return positions;
    }

    /** Returns a leaf that has records and is whole, or null. H2 reads a page only by way of its parent. */
    private @Nullable Leaf read(long position, int mapId) {
        try {
            ByteBuffer page = file.readWithin(
                    position, file.readWithin(position, Integer.BYTES).getInt());
            // Its length, a check of its place, and its number in the chunk.
            DataUtils.readVarInt(page.position(Integer.BYTES + Short.BYTES));
            boolean ours = DataUtils.readVarInt(page) == mapId;
            int count = DataUtils.readVarInt(page);
            if (!ours || count <= 0 || page.get() != DataUtils.PAGE_TYPE_LEAF) {
                return null;
            }
            CheckedBytes type = new CheckedBytes(false);
            Leaf leaf = new Leaf(type.createStorage(count), type.createStorage(count));
            type.read(page, leaf.keys, count);
            type.read(page, leaf.values, count);
            return leaf;
        } catch (MVStoreException | IllegalArgumentException | BufferUnderflowException | Refusal unreadable) {
            return null;
        }
    }
}
