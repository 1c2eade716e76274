package io.waybill;

/**
 * A queue at one moment.
 *
 * @param name the queue's name; a durable subscription appears as {@code SUBSCRIPTION$;name}
 * @param settings its settings
 * @param messages how many messages it holds, including delayed ones and those not yet acknowledged
 * @param bytes their size
 * @param consumers how many consumers it has
 */
public record QueueInfo(String name, QueueSettings settings, long messages, long bytes, int consumers) {}
