package io.waybill.selector;

import io.waybill.message.Address;
import io.waybill.message.Body;
import io.waybill.message.BodyType;
import io.waybill.message.Envelope;
import io.waybill.message.Head;
import io.waybill.message.Headers;
import io.waybill.message.Lookup;
import io.waybill.message.Requests;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;

/** A message to select, with fixed headers but for the correlation id. */
record Sample(Object correlationId, Map<String, Object> properties) {
    static final UUID ID = new UUID(1, 2);

    static Sample with(Object... namesAndValues) {
        Map<String, Object> properties = new HashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            properties.put((String) namesAndValues[i], namesAndValues[i + 1]);
        }
        return new Sample(null, properties);
    }

    Envelope envelope() {
        Headers headers = new Headers(
                ID,
                BodyType.NONE,
                true,
                4,
                1_000,
                500,
                20,
                Address.queue("orders"),
                null,
                correlationId,
                "car",
                Requests.NONE,
                properties);
        return new Envelope(Head.encode(headers), Body.EMPTY, null, "alice", ID);
    }

    /** Returns whether both indexes that the selector offers would lead to the message. */
    static boolean isFoundByIndexes(Selector selector, Envelope envelope) {
        Lookup lookup = selector.lookup();
        Selector.Equality equality = selector.equality();
        return (lookup == null || lookup.value().equals(lookup.field().of(envelope.head())))
                && (equality == null || Objects.equals(equality.key(), Selector.key(envelope, equality.identifier())));
    }
}
