package io.waybill.admin;

import java.util.Map;

/**
 * What a replay, move or discard did, or in a dry run would do.
 *
 * @param left how many selected messages stayed where they were, by a sentence that says why
 */
public record Tally(long messages, long bytes, Map<String, Long> left) {}
