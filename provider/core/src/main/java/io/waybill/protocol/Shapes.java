package io.waybill.protocol;

import io.waybill.QueueSettings;
import io.waybill.codec.Decoder;
import io.waybill.codec.Encoder;
import io.waybill.error.Text;
import io.waybill.message.Envelope;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Derives the bytes of operations and their results from their Java types, by reflection, which is quick enough for
 * administration. A record is its fields in order, and all but a primitive begins with whether it is present.
 */
public final class Shapes {
    /** A decoded item outweighs its bytes, so a client may send only so many. */
    private static final int MOST_ITEMS = 65_536;

    private static final Map<String, Class<?>> OPERATIONS = new HashMap<>();
    private static final Map<Type, Shape> SHAPES = new ConcurrentHashMap<>();

    private interface Reader {
        /** What comes {@code fromClient} is checked, since the engine relies on it. */
        @Nullable
        Object read(Decoder in, boolean fromClient);
    }

    private record Shape(BiConsumer<Object, Encoder> writer, Reader reader) {}

    static {
        register(Operation.class);
        plain(long.class, (value, out) -> out.putVarLong(value), Decoder::getVarLong);
        plain(int.class, (value, out) -> out.putInt(value), Decoder::getInt);
        plain(boolean.class, (value, out) -> out.putBoolean(value), Decoder::getBoolean);
        plain(Long.class, (value, out) -> out.putVarLong(value), Decoder::getVarLong);
        plain(String.class, (value, out) -> out.putString(value), Decoder::getString);
        plain(byte[].class, (value, out) -> out.putBytes(value), Decoder::getBytes);
        plain(UUID.class, (value, out) -> out.putUuid(value), Decoder::getUuid);
        plain(
                Instant.class,
                (value, out) -> out.putVarLong(value.toEpochMilli()),
                in -> Instant.ofEpochMilli(in.getVarLong()));
        plain(Duration.class, (value, out) -> out.putVarLong(value.toNanos()), in -> Duration.ofNanos(in.getVarLong()));
        plain(
                QueueSettings.class,
                (value, out) -> out.putStrings(value.toMap()),
                in -> QueueSettings.of(in.getStrings()));
        SHAPES.put(
                Envelope.class, new Shape((value, out) -> ((Envelope) value).write(out, true), Shapes::readEnvelope));
    }

    private Shapes() {}

    private static void register(Class<?> family) {
        for (Class<?> operation : family.getPermittedSubclasses()) {
            if (operation.isSealed()) {
                register(operation);
            } else {
                OPERATIONS.put(operation.getSimpleName(), operation);
            }
        }
    }

    @SuppressWarnings("unchecked") // A primitive's class cannot cast its box.
    private static <T> void plain(Class<T> type, BiConsumer<T, Encoder> writer, Function<Decoder, T> reader) {
        SHAPES.put(type, new Shape((BiConsumer<Object, Encoder>) writer, (in, fromClient) -> reader.apply(in)));
    }

    public static void writeOperation(Operation<?> operation, Encoder out) {
        write(
                operation.getClass(),
                operation,
                out.putString(operation.getClass().getSimpleName()));
    }

    public static Operation<?> readOperation(Decoder in) {
        String name = in.getString();
        Class<?> type = OPERATIONS.get(name);
        if (type == null) {
            throw Decoder.malformed(Text.quote(name) + " is not an operation");
        }
        try {
            return (Operation<?>) Objects.requireNonNull(read(type, in, true));
        } catch (IllegalArgumentException bad) {
            throw Decoder.malformed(String.valueOf(bad.getMessage()));
        }
    }

    public static byte[] encodeResult(Operation<?> operation, @Nullable Object result) {
        Encoder out = new Encoder(256);
        write(resultType(operation), result, out);
        return out.toByteArray();
    }

    @SuppressWarnings("unchecked")
    public static <R> @Nullable R decodeResult(Operation<R> operation, byte[] bytes) {
        return (R) read(resultType(operation), new Decoder(bytes), false);
    }

    private static Type resultType(Operation<?> operation) {
        return ((ParameterizedType) operation.getClass().getGenericInterfaces()[0]).getActualTypeArguments()[0];
    }

    private static void write(Type type, @Nullable Object value, Encoder out) {
        if (!isPrimitive(type)) {
            out.putBoolean(value != null);
        }
        if (value != null) {
            shapeOf(type).writer.accept(value, out);
        }
    }

    private static @Nullable Object read(Type type, Decoder in, boolean fromClient) {
        if (isPrimitive(type) || in.getBoolean()) {
            return shapeOf(type).reader.read(in, fromClient);
        } else if (fromClient) {
            throw Decoder.malformed("an operation lacks a value");
        }
        return null;
    }

    private static boolean isPrimitive(Type type) {
        return type instanceof Class<?> plain && plain.isPrimitive();
    }

    private static Shape shapeOf(Type type) {
        Shape known = SHAPES.get(type);
        return known != null ? known : SHAPES.computeIfAbsent(type, Shapes::derive);
    }

    private static Shape derive(Type type) {
        if (type instanceof ParameterizedType list && list.getRawType().equals(List.class)) {
            return ofList(list.getActualTypeArguments()[0]);
        } else if (type instanceof ParameterizedType map && map.getRawType().equals(Map.class)) {
            return ofMap(map.getActualTypeArguments()[0], map.getActualTypeArguments()[1]);
        } else if (type instanceof Class<?> plain && plain.isEnum()) {
            return ofEnum(plain.getEnumConstants());
        } else if (type instanceof Class<?> plain && plain.isRecord()) {
            return ofRecord(plain);
        }
        throw new IllegalStateException(type + " has no shape.");
    }

    private static Shape ofList(Type item) {
        return new Shape(
                (value, out) -> out.putList((List<?>) value, (each, to) -> write(item, each, to)), (in, fromClient) -> {
                    List<@Nullable Object> items = new ArrayList<>();
                    for (int count = count(in, fromClient); count > 0; count--) {
                        items.add(read(item, in, fromClient));
                    }
                    return Collections.unmodifiableList(items);
                });
    }

    private static Shape ofMap(Type key, Type item) {
        return new Shape(
                (value, out) -> out.putList(((Map<?, ?>) value).entrySet(), (entry, to) -> {
                    write(key, entry.getKey(), to);
                    write(item, entry.getValue(), to);
                }),
                (in, fromClient) -> {
                    Map<@Nullable Object, @Nullable Object> items = new LinkedHashMap<>();
                    for (int count = count(in, fromClient); count > 0; count--) {
                        items.put(read(key, in, fromClient), read(item, in, fromClient));
                    }
                    return Collections.unmodifiableMap(items);
                });
    }

    private static int count(Decoder in, boolean fromClient) {
        int count = in.getVarInt();
        if (fromClient && count > MOST_ITEMS) {
            throw Decoder.malformed(count + " items are more than " + MOST_ITEMS);
        }
        return count;
    }

    private static Shape ofEnum(Object[] constants) {
        return new Shape((value, out) -> out.putEnum((Enum<?>) value), (in, fromClient) -> {
            int index = in.getByte();
            if (index >= constants.length) {
                throw Decoder.malformed(index + " is out of range");
            }
            return constants[index];
        });
    }

    private static Shape ofRecord(Class<?> type) {
        RecordComponent[] fields = type.getRecordComponents();
        Type[] types =
                Arrays.stream(fields).map(RecordComponent::getGenericType).toArray(Type[]::new);
        Class<?>[] erased = Arrays.stream(fields).map(RecordComponent::getType).toArray(Class<?>[]::new);
        Constructor<?> canonical = Objects.requireNonNull(reflect(() -> type.getDeclaredConstructor(erased)));
        return new Shape(
                (value, out) -> {
                    for (int i = 0; i < fields.length; i++) {
                        Method accessor = fields[i].getAccessor();
                        write(types[i], reflect(() -> accessor.invoke(value)), out);
                    }
                },
                (in, fromClient) -> {
                    @Nullable Object[] values = new Object[types.length];
                    Arrays.setAll(values, i -> read(types[i], in, fromClient));
                    return reflect(() -> canonical.newInstance(values));
                });
    }

    private interface Reflection<T> {
        @Nullable
        T run() throws ReflectiveOperationException;
    }

    private static <T> @Nullable T reflect(Reflection<T> call) {
        try {
            return call.run();
        } catch (InvocationTargetException refused) {
            throw Decoder.malformed(String.valueOf(refused.getCause()));
        } catch (ReflectiveOperationException hidden) {
            throw new IllegalStateException("A record that crosses the seam must be public.", hidden);
        }
    }

    private static Envelope readEnvelope(Decoder in, boolean fromClient) {
        Envelope envelope = Envelope.read(in);
        if (fromClient) {
            envelope.head().validate();
        }
        return envelope;
    }
}
