package io.waybill.admin;

/**
 * What has passed through a queue, or through all of them, since the queue manager started.
 *
 * @param removed the messages that left unconsumed: rejected, expired, purged or moved
 * @param redelivered the deliveries that came back after an application may have seen them
 */
public record Traffic(long arrived, long consumed, long removed, long redelivered) {
    public static final Traffic NONE = new Traffic(0, 0, 0, 0);

    public Traffic plus(Traffic other) {
        return new Traffic(
                arrived + other.arrived,
                consumed + other.consumed,
                removed + other.removed,
                redelivered + other.redelivered);
    }

    public Traffic minus(Traffic other) {
        return new Traffic(
                arrived - other.arrived,
                consumed - other.consumed,
                removed - other.removed,
                redelivered - other.redelivered);
    }
}
