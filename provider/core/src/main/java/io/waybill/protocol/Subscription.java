package io.waybill.protocol;

import org.jspecify.annotations.Nullable;

/**
 * How a consumer subscribes to a topic.
 *
 * @param name null for a plain subscription, which is neither durable nor shared
 */
public record Subscription(@Nullable String name, boolean durable, boolean shared, boolean noLocal) {}
