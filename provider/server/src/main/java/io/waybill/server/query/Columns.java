package io.waybill.server.query;

import io.waybill.jms.message.WaybillMessage;
import io.waybill.message.Address;
import io.waybill.message.Head;
import io.waybill.message.Headers;
import io.waybill.message.ReceivedProperties;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The columns that a query can need, learnt as the messages pass. Leaving out the others saves most of the copying. */
final class Columns {
    private static final int MOST_COLUMNS = 2_000;
    /** H2's limit. */
    private static final int LONGEST_NAME = 256;

    private static final Pattern EVERY_COLUMN = Pattern.compile("(?i)(select|distinct|all|[,.])\\s*\\*|\\btable\\b");

    private record Header(String name, ColumnType type, Function<WaybillMessage, @Nullable Object> value) {}

    private static final List<Header> HEADERS = List.of(
            new Header("JMSMessageID", ColumnType.TEXT, WaybillMessage::getJMSMessageID),
            new Header("JMSCorrelationID", ColumnType.TEXT, WaybillMessage::getJMSCorrelationID),
            new Header("JMSType", ColumnType.TEXT, WaybillMessage::getJMSType),
            new Header("JMSPriority", ColumnType.WHOLE, WaybillMessage::getJMSPriority),
            new Header(
                    "JMSDeliveryMode", ColumnType.TEXT, m -> headers(m).persistent() ? "PERSISTENT" : "NON_PERSISTENT"),
            new Header("JMSTimestamp", ColumnType.TIME, WaybillMessage::getJMSTimestamp),
            new Header("JMSExpiration", ColumnType.TIME, m -> m.getJMSExpiration() == 0 ? null : m.getJMSExpiration()),
            new Header("JMSDeliveryTime", ColumnType.TIME, WaybillMessage::getJMSDeliveryTime),
            new Header("JMSDestination", ColumnType.TEXT, m -> name(headers(m).destination())),
            new Header("JMSReplyTo", ColumnType.TEXT, m -> name(headers(m).replyTo())),
            new Header("JMSRedelivered", ColumnType.FLAG, WaybillMessage::getJMSRedelivered),
            new Header(
                    "JMSXDeliveryCount", ColumnType.WHOLE, m -> m.getObjectProperty(ReceivedProperties.DELIVERY_COUNT)),
            new Header(
                    "JMSBodyType",
                    ColumnType.TEXT,
                    m -> headers(m).bodyType().name().toLowerCase(Locale.ROOT)),
            new Header(
                    "JMSBodyBytes", ColumnType.WHOLE, m -> m.envelope().body().length()));

    private final String sql;
    private final boolean takesAll;
    private final List<Header> headers;
    /** The provider's properties that the query names. A message need not list them to have them. */
    private final List<String> unlisted = new ArrayList<>(ReceivedProperties.MSMQ_FIELDS);

    private final Map<String, ColumnType> types = new LinkedHashMap<>();
    private final Set<String> known = new LinkedHashSet<>();

    Columns(String sql) {
        this.sql = sql;
        takesAll = EVERY_COLUMN.matcher(sql).find();
        headers = HEADERS.stream()
                .filter(header -> takesAll || isNamed(header.name()))
                .toList();
        headers.forEach(header -> types.put(header.name(), header.type()));
        HEADERS.forEach(header -> known.add(header.name()));
        unlisted.addAll(List.of(Head.GROUP_ID, "JMSXGroupSeq", ReceivedProperties.USER_ID));
        known.addAll(unlisted);
        unlisted.removeIf(name -> !isNamed(name));
        unlisted.forEach(name -> types.put(name, ColumnType.UNKNOWN));
    }

    private static Headers headers(WaybillMessage message) {
        return message.envelope().head().headers();
    }

    private static @Nullable String name(@Nullable Address address) {
        return address == null ? null : address.name();
    }

    private boolean isNamed(String name) {
        return sql.contains(name.replace("\"", "\"\""));
    }

    /** Returns a message's values by column, and adds or widens columns to hold them. */
    Map<String, @Nullable Object> row(WaybillMessage message) {
        Map<String, @Nullable Object> row = new LinkedHashMap<>();
        headers.forEach(header -> row.put(header.name(), header.value().apply(message)));
        Set<String> properties = ReceivedProperties.names(message.envelope());
        properties.addAll(unlisted);
        for (String name : properties) {
            if (name.length() > LONGEST_NAME || row.containsKey(name)) {
                continue;
            }
            if (known.size() < MOST_COLUMNS) {
                known.add(name);
            }
            if (takesAll || isNamed(name)) {
                Object value = message.getObjectProperty(name);
                row.put(name, value);
                types.merge(name, ColumnType.of(value), ColumnType::widen);
            }
        }
        if (types.size() > MOST_COLUMNS) {
            throw new IllegalArgumentException("The messages have too many different properties: a query takes "
                    + MOST_COLUMNS + " columns. Name the ones you need in place of *.");
        }
        return row;
    }

    Map<String, ColumnType> types() {
        return types;
    }

    /** Returns names that a query could use, for suggesting one. */
    Set<String> known() {
        return known;
    }
}
