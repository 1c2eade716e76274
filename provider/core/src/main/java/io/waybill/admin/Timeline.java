package io.waybill.admin;

import java.util.List;

/**
 * All that a queue manager holds of a message, oldest first. A message that was consumed leaves nothing, unless an
 * acknowledgment or a journal copy was asked for.
 *
 * @param complete false if the search stopped at 1,000 sightings
 */
public record Timeline(List<Sighting> sightings, boolean complete) {}
