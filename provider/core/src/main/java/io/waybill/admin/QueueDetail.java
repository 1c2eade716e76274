package io.waybill.admin;

import java.util.List;

/**
 * A queue with its consumers and what they hold.
 *
 * @param consumers at most 1,000, those that hold the most first
 * @param held the first 100 of the messages that consumers and prepared branches have
 */
public record QueueDetail(QueueStatus status, List<ConsumerInfo> consumers, List<Sighting> held) {}
