package io.waybill.engine;

import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import io.waybill.store.Effect;
import io.waybill.store.Recovered;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Keeps the ledgers of each connection, durably, until it says goodbye or has been away for the retention time. */
final class Ledgers {
    private static final String KEY_PREFIX = "requests/";

    private final Effects effects;
    private final Timers uptime;
    private final long retentionMs;
    private final Map<UUID, Book> books = new HashMap<>();

    /** What outlives one connection's attachment. */
    private final class Book {
        final String keyPrefix;
        final Map<Integer, Ledger> ledgers = new HashMap<>();
        final Timers.Timer expiry;
        int epoch = -1;

        Book(UUID id) {
            keyPrefix = KEY_PREFIX + id + "/";
            expiry = uptime.timer(() -> forget(id));
        }
    }

    Ledgers(Effects effects, Timers uptime, Recovered recovered, long retentionMs) {
        this.effects = effects;
        this.uptime = uptime;
        this.retentionMs = retentionMs;
        for (Map.Entry<String, byte[]> record : recovered.records().entrySet()) {
            if (record.getKey().startsWith(KEY_PREFIX)) {
                String[] parts = record.getKey().split("/", -1);
                Book book = books.computeIfAbsent(UUID.fromString(parts[1]), Book::new);
                book.ledgers.put(Integer.valueOf(parts[2]), Ledger.read(new Decoder(record.getValue())));
                book.expiry.armIn(retentionMs);
            }
        }
    }

    /** Notes an attachment, unless a later one of the same connection has been seen. */
    boolean admit(Client client) {
        Book book = books.get(client.id);
        if (book == null) {
            book = new Book(client.id);
            books.put(client.id, book);
        }
        if (client.epoch <= book.epoch) {
            return false;
        }
        book.epoch = client.epoch;
        book.expiry.cancel();
        return true;
    }

    Ledger of(ClientSession session) {
        return bookOf(session.client).ledgers.computeIfAbsent(session.id, id -> new Ledger());
    }

    private Book bookOf(Client client) {
        return Objects.requireNonNull(books.get(client.id));
    }

    void save(ClientSession session, Ledger ledger) {
        Encoder out = new Encoder(16);
        ledger.write(out);
        ledger.stored = true;
        effects.add(new Effect.SetRecord(bookOf(session.client).keyPrefix + session.id, out.toByteArray()));
    }

    void forget(ClientSession session) {
        Book book = bookOf(session.client);
        erase(book, session.id, book.ledgers.remove(session.id));
    }

    /** Starts the retention time of a connection that was cut. */
    void keepForReturn(Client client) {
        Book book = bookOf(client);
        if (book.ledgers.isEmpty() && book.epoch == 0) {
            forget(client.id);
        } else {
            book.expiry.armIn(retentionMs);
        }
    }

    void forget(UUID connection) {
        Book book = books.remove(connection);
        if (book != null) {
            book.expiry.cancel();
            book.ledgers.forEach((session, ledger) -> erase(book, session, ledger));
        }
    }

    private void erase(Book book, int session, @Nullable Ledger ledger) {
        if (ledger != null && ledger.stored) {
            effects.add(new Effect.SetRecord(book.keyPrefix + session, null));
        }
    }
}
