package io.waybill.store;

/**
 * A row that was read. If its body is stored and has a single piece, the envelope carries the content.
 */
public record Found(Row row, Deliveries deliveries) {}
