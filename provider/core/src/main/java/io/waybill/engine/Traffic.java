package io.waybill.engine;

/** What has passed through one queue since the queue manager started. */
final class Traffic {
    long arrived;
    long consumed;

    /** The messages that left in any other way. */
    long removed;

    long redelivered;
}
