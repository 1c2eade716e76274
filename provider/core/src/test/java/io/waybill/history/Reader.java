package io.waybill.history;

/** One consumer. Order is judged only for those that had their queue to themselves. */
public final class Reader {
    final String queue;
    final boolean selective;
    final Span span;

    /** Until it is, it may have been cut off without knowing. */
    volatile boolean closedInOrder;

    private final History history;

    Reader(History history, String queue, boolean selective, Span span) {
        this.history = history;
        this.queue = queue;
        this.selective = selective;
        this.span = span;
    }

    /** Notes a delivery, with its {@code JMSXDeliveryCount} and the checksum of its body. */
    public Sighting saw(Item item, int deliveryCount, int checksum) {
        return history.saw(this, item, deliveryCount, checksum);
    }

    /** Call it once the queue manager has confirmed that the consumer is closed. */
    public void close() {
        closedInOrder = true;
        span.end();
    }

    /** Call it once both ends have let go of the consumer's connection. */
    public void lose() {
        span.end();
    }
}
