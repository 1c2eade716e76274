package io.waybill.store.h2;

import io.waybill.message.Address;
import io.waybill.message.Body;
import io.waybill.message.BodyType;
import io.waybill.message.Envelope;
import io.waybill.message.Head;
import io.waybill.message.Headers;
import io.waybill.message.Requests;
import io.waybill.store.Effect;
import io.waybill.store.Found;
import io.waybill.store.Row;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;

/** Makes rows for tests. */
final class Rows {
    private static final UUID SOURCE = new UUID(1, 2);

    private Rows() {}

    /** Returns a durable row that never expires, whose body is {@code content(sequence, bytes)}. */
    static Row plain(long queueId, long sequence, int bytes) {
        Envelope envelope = envelope(sequence, "c" + sequence, Body.inline(content(sequence, bytes)));
        return new Row(queueId, Row.key(5, sequence), envelope, true, false, 1, Row.NEVER, 0);
    }

    static Effect put(long queueId, long sequence, int bytes) {
        return new Effect.PutRow(plain(queueId, sequence, bytes));
    }

    static Effect remove(long queueId, long sequence) {
        return new Effect.RemoveRow(queueId, Row.key(5, sequence), true);
    }

    static byte[] content(long seed, int length) {
        byte[] bytes = new byte[length];
        new SplittableRandom(seed).nextBytes(bytes);
        return bytes;
    }

    static Envelope envelope(long id, String correlationId, Body body) {
        Headers headers = new Headers(
                new UUID(7, id),
                BodyType.BYTES,
                true,
                4,
                1,
                0,
                0,
                Address.queue("orders"),
                null,
                correlationId,
                null,
                Requests.NONE,
                Map.of());
        return new Envelope(Head.encode(headers), body, null, null, SOURCE);
    }

    /** Returns text that is equal for equal rows. */
    static String describe(Found found) {
        Row row = found.row();
        Body body = row.envelope().body();
        return List.of(
                        row.queueId(),
                        row.key(),
                        row.durable(),
                        row.transactional(),
                        row.arrivedAtMs(),
                        row.expiresAtMs(),
                        row.deliverAtMs(),
                        Arrays.hashCode(row.envelope().head().bytes()),
                        body.id(),
                        body.length(),
                        Arrays.hashCode(body.bytes()),
                        found.deliveries())
                .toString();
    }

    static List<String> describe(List<Found> rows) {
        return rows.stream().map(Rows::describe).toList();
    }
}
