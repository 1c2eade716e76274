package io.waybill.admin;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The store's room and speed.
 *
 * @param usedBytes the size of the data directory's files, or of the messages in a store on the heap
 * @param freeBytes what is left of the disk, or of the half of the heap that such a store may take
 * @param reserveBytes with less than this free, new messages are refused
 * @param full why new messages are being refused, or null
 * @param syncs how often the log has been written and synced since the start
 * @param syncTime how long those took together
 */
public record StoreUsage(
        long usedBytes,
        long freeBytes,
        long reserveBytes,
        @Nullable String full,
        long syncs,
        Duration syncTime,
        Duration longestSync) {}
