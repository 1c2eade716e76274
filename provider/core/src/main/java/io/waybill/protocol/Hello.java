package io.waybill.protocol;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Opens a connection.
 *
 * @param connectionId random, and known only to the two ends
 * @param epoch 0 at first and higher on each attempt to reconnect; a higher epoch fences the lower ones
 * @param user the authenticated user, or null where there are none
 */
public record Hello(UUID connectionId, int epoch, @Nullable String user) {}
