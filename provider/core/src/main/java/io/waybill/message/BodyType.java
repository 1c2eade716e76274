package io.waybill.message;

/** The JMS message types. Stored by position. */
public enum BodyType {
    NONE,
    TEXT,
    BYTES,
    MAP,
    STREAM,
    OBJECT
}
