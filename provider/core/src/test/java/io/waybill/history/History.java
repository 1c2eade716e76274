package io.waybill.history;

import io.waybill.MessageClass;
import io.waybill.QueueSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/**
 * What the applications of one run did and saw. Safe for several threads.
 *
 * <pre>{@code
 * Unit sending = history.begin(false).send(Mail.plain(1, "producer 1", "orders", crc));
 * sending.confirm(); // or refuse(); say nothing if the outcome is unknown
 * Sighting got = history.read("orders").saw(Item.message(1, "orders"), deliveryCount, crc);
 * history.begin(false).consume(got).confirm();
 * assertThat(Checker.violations(history)).isEmpty();
 * }</pre>
 *
 * <p>Before the check, resolve all prepared branches and drain every queue, with those for acknowledgments, dead
 * letters and journals. Nothing may be purged or rejected from the latter, nor may they have a delivery limit.
 */
public final class History {
    /** A message with the unit that sent it, and its place among all sends. */
    record Sent(Mail mail, Unit unit, int place) {}

    /** A purge or a deletion. */
    record Sweep(String queue, MessageClass fate, Span span) {}

    final Map<Integer, Sent> sent = new LinkedHashMap<>();
    final List<Sighting> sightings = new ArrayList<>();
    final List<Reader> readers = new ArrayList<>();
    final List<Sweep> sweeps = new ArrayList<>();
    long lastStop;

    private final Map<String, QueueSettings> settings = new HashMap<>();
    private final AtomicLong clock = new AtomicLong();
    private final LongSupplier elapsedMs;

    /** For queue managers whose clocks run true. */
    public History() {
        this(() -> System.nanoTime() / 1_000_000);
    }

    /** {@code elapsedMs} never goes back, and gains whenever the clock of any queue manager does, jumps included. */
    public History(LongSupplier elapsedMs) {
        this.elapsedMs = elapsedMs;
    }

    /** Read it before a send, to work out the message's {@link Deadlines}. */
    public long elapsedMs() {
        return elapsedMs.getAsLong();
    }

    /** Gives the settings of a queue that does not have the defaults. */
    public synchronized void declare(String queue, QueueSettings queueSettings) {
        settings.put(queue, queueSettings);
    }

    public Unit begin(boolean transactional) {
        return new Unit(this, transactional, new Span(clock));
    }

    /** Call it before opening a consumer with no selector. */
    public Reader read(String queue) {
        return read(queue, false);
    }

    public synchronized Reader read(String queue, boolean selective) {
        Reader reader = new Reader(this, queue, selective, new Span(clock));
        readers.add(reader);
        return reader;
    }

    /** Call it before a purge, and end the span only if the purge returns. */
    public Span purge(String queue) {
        return sweep(queue, MessageClass.NACK_Q_PURGED);
    }

    /** Call it before deleting a queue or subscription, and end the span only when it is gone and exists anew. */
    public Span delete(String queue) {
        return sweep(queue, MessageClass.NACK_Q_DELETED);
    }

    /** Notes that a queue manager has stopped or failed over, which may lose what is not persistent. */
    public synchronized void stopped() {
        lastStop = clock.incrementAndGet();
    }

    private synchronized Span sweep(String queue, MessageClass fate) {
        Span span = new Span(clock);
        sweeps.add(new Sweep(queue, fate, span));
        return span;
    }

    synchronized void add(Mail mail, Unit unit) {
        if (sent.putIfAbsent(mail.id(), new Sent(mail, unit, sent.size())) != null) {
            throw new IllegalArgumentException("The id " + mail.id() + " is taken.");
        }
    }

    synchronized Sighting saw(Reader reader, Item item, int deliveryCount, int checksum) {
        Sighting sighting = new Sighting(reader, item, deliveryCount, checksum, clock.incrementAndGet(), elapsedMs());
        sightings.add(sighting);
        return sighting;
    }

    QueueSettings settingsOf(String queue) {
        return settings.getOrDefault(queue, QueueSettings.DEFAULTS);
    }
}
