package io.waybill.protocol;

/** Says that the application has been handed a consumer's deliveries up to and including {@code tag}. */
public record Receipt(int consumer, long tag) {}
