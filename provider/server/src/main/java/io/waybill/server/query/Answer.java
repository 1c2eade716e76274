package io.waybill.server.query;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query's result, a row at a time. Each value is a number, a boolean, a string or null. */
public final class Answer {
    private final ResultSet rows;
    private final List<String> headings = new ArrayList<>();
    private final List<Integer> types = new ArrayList<>();

    Answer(ResultSet rows) throws SQLException {
        this.rows = rows;
        ResultSetMetaData columns = rows.getMetaData();
        for (int column = 1; column <= columns.getColumnCount(); column++) {
            String label = columns.getColumnLabel(column);
            headings.add(headings.contains(label) ? label + "_" + column : label);
            types.add(columns.getColumnType(column));
        }
    }

    /** Returns the columns' names. One that repeats has its position added. */
    public List<String> headings() {
        return headings;
    }

    /** Returns the next row, or null after the last. */
    public @Nullable List<@Nullable Object> next() {
        try {
            if (!rows.next()) {
                return null;
            }
            List<@Nullable Object> row = new ArrayList<>(types.size());
            for (int column = 1; column <= types.size(); column++) {
                row.add(value(column));
            }
            return row;
        } catch (SQLException unreadable) {
            throw SqlErrors.explain(unreadable, List.of());
        }
    }

    /** Asks for an object only where the type is plain: for a {@code JAVA_OBJECT}, H2 would deserialise it. */
    private @Nullable Object value(int column) throws SQLException {
        return switch (types.get(column - 1)) {
            case Types.BOOLEAN,
                    Types.TINYINT,
                    Types.SMALLINT,
                    Types.INTEGER,
                    Types.BIGINT,
                    Types.REAL,
                    Types.FLOAT,
                    Types.DOUBLE,
                    Types.NUMERIC,
                    Types.DECIMAL -> rows.getObject(column);
            case Types.TIMESTAMP_WITH_TIMEZONE -> {
                OffsetDateTime time = rows.getObject(column, OffsetDateTime.class);
                yield time == null ? null : time.toInstant().toString();
            }
            default -> rows.getString(column);
        };
    }
}
