package io.waybill.server.view;

import io.waybill.QueueSettings;
import java.lang.reflect.RecordComponent;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Turns the records of {@code io.waybill.admin} into what {@link Json} writes. Times and durations are milliseconds. */
public final class Fields {
    private Fields() {}

    public static Map<String, @Nullable Object> of(Record record) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (RecordComponent field : record.getClass().getRecordComponents()) {
            try {
                fields.put(field.getName(), plain(field.getAccessor().invoke(record)));
            } catch (ReflectiveOperationException hidden) {
                throw new IllegalStateException(field + " cannot be read.", hidden);
            }
        }
        return fields;
    }

    public static List<String> lines(List<? extends Record> records) {
        return records.stream().map(record -> Json.write(of(record))).toList();
    }

    public static @Nullable Object plain(@Nullable Object value) {
        if (value instanceof Record record) {
            return of(record);
        } else if (value instanceof List<?> list) {
            return list.stream().map(Fields::plain).toList();
        } else if (value instanceof Map<?, ?> map) {
            Map<String, @Nullable Object> entries = new LinkedHashMap<>();
            map.forEach((key, item) -> entries.put(String.valueOf(key), plain(item)));
            return entries;
        } else if (value instanceof Instant time) {
            return time.toEpochMilli();
        } else if (value instanceof Duration duration) {
            return duration.toMillis();
        } else if (value instanceof QueueSettings settings) {
            return settings.toMap();
        }
        return value instanceof UUID ? value.toString() : value;
    }
}
