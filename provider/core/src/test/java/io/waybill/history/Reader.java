package io.waybill.history;

/** One consumer. Order is judged only for those that had their queue to themselves. */
public final class Reader {
    final String queue;
    final boolean selective;
    final Span span;
    private final History history;

    Reader(History history, String queue, boolean selective, Span span) {
        this.history = history;
        this.queue = queue;
        this.selective = selective;
        this.span = span;
    }

    /** Notes a delivery, with its {@code JMSXDeliveryCount} and the checksum of its body. */
    public Sighting saw(Item item, int deliveryCount, int checksum) {
        Sighting sighting = new Sighting(this, item, deliveryCount, checksum);
        history.add(sighting);
        return sighting;
    }

    /** Call it once the consumer can neither hand over nor give back a message. */
    public void close() {
        span.end();
    }
}
