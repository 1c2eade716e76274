package io.waybill.protocol;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Opens a connection.
 *
 * @param connectionId random, and known only to the two ends
 * @param epoch 0 at first and higher on each attempt to reconnect; a higher epoch fences the lower ones
 * @param user the authenticated user, or null where there are none
 * @param address where it comes from, for an operator to see, or null if it is embedded
 */
public record Hello(
        UUID connectionId,
        int epoch,
        @Nullable String user,
        @Nullable String address) {
    public Hello(UUID connectionId, int epoch, @Nullable String user) {
        this(connectionId, epoch, user, null);
    }
}
