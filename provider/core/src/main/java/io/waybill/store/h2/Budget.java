package io.waybill.store.h2;

import io.waybill.settings.Setting;
import io.waybill.settings.Settings;

/**
 * How the store divides its half of the memory limit.
 *
 * @param backlogBytes effects that are logged and not yet applied
 * @param pendingBytes changes that are applied, and kept from H2 because their messages may soon be received
 * @param chunkBytes changes that H2 writes at once, which takes twice as much
 * @param cacheBytes pages of the file
 */
record Budget(long backlogBytes, long pendingBytes, long chunkBytes, long cacheBytes) {
    private static final long MOST_BACKLOG = 32 << 20;
    static final long MOST_PENDING = 64 << 20;
    private static final long LARGEST_CHUNK = 4 << 20;

    static Budget of(Settings settings) {
        long share = settings.get(Setting.MEMORY_LIMIT) / 2;
        long backlog = Math.min(share / 4, MOST_BACKLOG);
        long chunk = Math.min(share / 8, LARGEST_CHUNK);
        long cache = share / 8;
        return new Budget(backlog, Math.min(share - backlog - 2 * chunk - cache, MOST_PENDING), chunk, cache);
    }
}
