package io.waybill.network.wire;

import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** The frame type and fields of each record in one family. Types count up from {@code first}, so add only at the end. */
final class Layouts<F> {
    private record Layout<T>(int type, Class<T> shape, BiConsumer<T, Encoder> writer, Function<Decoder, T> reader) {
        void write(Object value, Encoder out) {
            writer.accept(shape.cast(value), out);
        }
    }

    private final int first;
    private final List<Layout<? extends F>> byType = new ArrayList<>();
    private final Map<Class<?>, Layout<? extends F>> byShape = new HashMap<>();

    Layouts(int first) {
        this.first = first;
    }

    <T extends F> Layouts<F> add(Class<T> shape, BiConsumer<T, Encoder> writer, Function<Decoder, T> reader) {
        Layout<T> layout = new Layout<>(first + byType.size(), shape, writer, reader);
        byType.add(layout);
        byShape.put(shape, layout);
        return this;
    }

    /** Adds a record that has no fields. */
    <T extends F> Layouts<F> add(Class<T> shape, T only) {
        return add(shape, (value, out) -> {}, in -> only);
    }

    boolean has(int type) {
        return type >= first && type < first + byType.size();
    }

    int type(Class<?> shape) {
        return layout(shape).type();
    }

    void write(F value, Encoder out) {
        layout(value.getClass()).write(value, out);
    }

    F read(int type, Decoder in) {
        return byType.get(type - first).reader().apply(in);
    }

    private Layout<? extends F> layout(Class<?> shape) {
        Layout<? extends F> layout = byShape.get(shape);
        if (layout == null) {
            throw new IllegalArgumentException(shape.getSimpleName() + " never crosses the network.");
        }
        return layout;
    }
}
