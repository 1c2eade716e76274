package io.waybill.store.h2;

import io.waybill.settings.Setting;
import io.waybill.settings.Settings;

/**
 * How the store divides its half of the memory limit.
 *
 * @param backlogBytes effects that are logged and not yet applied
 * @param checkpointBytes changes that are applied and not yet in the file; writing them takes up to thrice as much
 * @param cacheBytes pages of the file
 */
record Budget(long backlogBytes, long checkpointBytes, long cacheBytes) {
    private static final long LARGEST_CHECKPOINT = 16 << 20;

    static Budget of(Settings settings) {
        long share = settings.get(Setting.MEMORY_LIMIT) / 2;
        long checkpoint = Math.min(share / 7, LARGEST_CHECKPOINT);
        return new Budget(2 * checkpoint, checkpoint, share / 4);
    }
}
