package io.waybill.jms.message;

import io.waybill.MessageClass;
import io.waybill.Msmq;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** The values of one {@code JMS_MSMQ_} property, which a sender gives by MSMQ's number or by name. */
final class NamedValues {
    static final NamedValues ACKNOWLEDGE = new NamedValues(Msmq.ACKNOWLEDGE, "ACKNOWLEDGMENT_", true)
            .with("NONE", Msmq.ACK_NONE)
            .with("POS_ARRIVAL", Msmq.ACK_POS_ARRIVAL)
            .with("POS_RECEIVE", Msmq.ACK_POS_RECEIVE)
            .with("NEG_ARRIVAL", Msmq.ACK_NEG_ARRIVAL)
            .with("NEG_RECEIVE", Msmq.ACK_NEG_RECEIVE)
            .with("NACK_REACH_QUEUE", Msmq.ACK_NACK_REACH_QUEUE)
            .with("FULL_REACH_QUEUE", Msmq.ACK_FULL_REACH_QUEUE)
            .with("NACK_RECEIVE", Msmq.ACK_NACK_RECEIVE)
            .with("FULL_RECEIVE", Msmq.ACK_FULL_RECEIVE);
    static final NamedValues JOURNAL = new NamedValues(Msmq.JOURNAL, "JOURNAL_", true)
            .with("NONE", Msmq.JOURNAL_NONE)
            .with("DEADLETTER", Msmq.DEADLETTER)
            .with("JOURNAL", Msmq.JOURNAL_COPY);
    static final NamedValues TRACE =
            new NamedValues(Msmq.TRACE, "", false).with("FALSE", 0).with("TRUE", 1);
    static final NamedValues AUTH_LEVEL = new NamedValues(Msmq.AUTH_LEVEL, "AUTH_LEVEL_", false)
            .with("NONE", 0)
            .with("ALWAYS", 1);
    static final NamedValues PRIV_LEVEL = new NamedValues(Msmq.PRIV_LEVEL, "PRIV_LEVEL_", false)
            .with("NONE", 0)
            .with("BODY_BASE", 1)
            .with("BODY_ENHANCED", 3)
            .with("BODY_AES", 5);
    static final NamedValues CLASS = classes();

    private final String property;
    private final String prefix;
    private final boolean flags;
    private final Map<String, Integer> byName = new LinkedHashMap<>();
    private long allBits;

    /** {@code prefix} is what follows {@code MQMSG_} in MSMQ's names; {@code flags}, whether values can be combined. */
    private NamedValues(String property, String prefix, boolean flags) {
        this.property = property;
        this.prefix = prefix;
        this.flags = flags;
    }

    private static NamedValues classes() {
        NamedValues classes = new NamedValues(Msmq.CLASS, "CLASS_", false);
        for (MessageClass messageClass : MessageClass.values()) {
            classes.with(messageClass.name(), messageClass.value());
        }
        return classes;
    }

    private NamedValues with(String name, int value) {
        byName.put(name, value);
        allBits |= value;
        return this;
    }

    String property() {
        return property;
    }

    int parse(Object value) {
        if (!(flags && value instanceof String text)) {
            return single(value, value);
        }
        int combined = 0;
        for (String part : text.replace('|', ',').split(",", -1)) {
            combined |= single(part, value);
        }
        return combined;
    }

    private int single(Object part, Object whole) {
        if (!(part instanceof Number)) {
            String name = part.toString().strip().toUpperCase(Locale.ROOT);
            Integer known = byName.get(without(prefix, without("MQMSG_", name)));
            if (known != null) {
                return known;
            }
        }
        Long number = MsmqProperties.wholeNumber(part);
        if (number != null && (number & ~allBits) == 0 && (flags || byName.containsValue(number.intValue()))) {
            return number.intValue();
        }
        String expected =
                flags ? "these names joined by | or a comma, or their sum: " : "one of these names or numbers: ";
        throw MsmqProperties.badValue(property, whole, expected + byName);
    }

    private static String without(String prefix, String name) {
        return name.startsWith(prefix) ? name.substring(prefix.length()) : name;
    }
}
