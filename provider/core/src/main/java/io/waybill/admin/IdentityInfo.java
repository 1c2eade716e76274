package io.waybill.admin;

import java.util.Map;
import java.util.UUID;

/**
 * What other queue managers know this one by.
 *
 * @param name the setting {@code name}
 * @param keys the public keys by their ids, oldest first, as a peer's setting {@code keys} takes them
 */
public record IdentityInfo(String name, UUID guid, Map<String, String> keys) {}
