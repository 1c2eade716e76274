package io.waybill.protocol;

/**
 * Says that the application has been handed a consumer's deliveries up to and including {@code tag}. For a consumer of
 * another session, as a connection consumer is, it covers that one delivery.
 */
public record Receipt(int consumer, long tag) {}
