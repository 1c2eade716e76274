package io.waybill.engine;

import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import io.waybill.message.Envelope;
import io.waybill.selector.Selector;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a subscription's queue takes from a topic.
 *
 * @param name the application's name for the subscription, or null for a plain one
 * @param ignoredOrigin the client id or connection whose own messages are left out, or null
 */
record Subscriber(
        String topic,
        @Nullable Selector selector,
        @Nullable String name,
        boolean shared,
        @Nullable String ignoredOrigin) {

    boolean accepts(Envelope envelope, String origin) {
        return !origin.equals(ignoredOrigin) && (selector == null || selector.matches(envelope, 1));
    }

    boolean takesTheSameAs(Subscriber other) {
        return topic.equals(other.topic)
                && Objects.equals(selectorText(), other.selectorText())
                && Objects.equals(ignoredOrigin, other.ignoredOrigin);
    }

    private @Nullable String selectorText() {
        return selector == null ? null : selector.text();
    }

    void write(Encoder out) {
        out.putString(topic).putString(selectorText()).putString(name);
        out.putBoolean(shared).putString(ignoredOrigin);
    }

    static Subscriber read(Decoder in) {
        return new Subscriber(
                in.getString(),
                Selector.parse(in.getOptionalString()),
                in.getOptionalString(),
                in.getBoolean(),
                in.getOptionalString());
    }
}
