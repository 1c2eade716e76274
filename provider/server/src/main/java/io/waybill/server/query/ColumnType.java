package io.waybill.server.query;

import java.time.Instant;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** The SQL type of a column. A property's is the narrowest that holds its value in every message. */
enum ColumnType {
    /** No message has had a value yet. */
    UNKNOWN("VARCHAR"),
    FLAG("BOOLEAN"),
    WHOLE("BIGINT"),
    REAL("DOUBLE PRECISION"),
    TIME("TIMESTAMP(3) WITH TIME ZONE"),
    TEXT("VARCHAR");

    private final String sql;

    ColumnType(String sql) {
        this.sql = sql;
    }

    static ColumnType of(@Nullable Object value) {
        if (value instanceof Number) {
            return value instanceof Float || value instanceof Double ? REAL : WHOLE;
        }
        return value == null ? UNKNOWN : value instanceof Boolean ? FLAG : TEXT;
    }

    ColumnType widen(ColumnType other) {
        if (this == other || other == UNKNOWN) {
            return this;
        } else if (this == UNKNOWN) {
            return other;
        }
        return isNumber() && other.isNumber() ? REAL : TEXT;
    }

    private boolean isNumber() {
        return this == WHOLE || this == REAL;
    }

    String sql() {
        return sql;
    }

    @Nullable
    Object toSql(@Nullable Object value) {
        if (value == null) {
            return null;
        }
        return switch (this) {
            case TIME -> Instant.ofEpochMilli((Long) value).atOffset(ZoneOffset.UTC);
            case TEXT -> value.toString();
            default -> value;
        };
    }
}
