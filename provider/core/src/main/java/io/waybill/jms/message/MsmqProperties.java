package io.waybill.jms.message;

import io.waybill.MessageClass;
import io.waybill.Msmq;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.error.Text;
import io.waybill.message.ReceivedProperties;
import io.waybill.message.Requests;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads and checks the {@code JMS_MSMQ_} properties of a message being sent. A null value counts as not set. */
final class MsmqProperties {
    private static final int MAX_LABEL_LENGTH = 249;

    private final Map<String, @Nullable Object> properties;

    MsmqProperties(Map<String, @Nullable Object> properties) {
        this.properties = properties;
    }

    /** Returns the value with which {@code name} travels as a property, or null if it is a request or is reset. */
    @Nullable
    Object carried(String name) {
        if (!ReceivedProperties.MSMQ_FIELDS.contains(name)) {
            throw new Refusal(
                    ErrorCode.MQ_ERROR_ILLEGAL_PROPID,
                    "There is no property " + Text.quote(name) + ". The nearest is "
                            + Text.nearest(name, ReceivedProperties.MSMQ_FIELDS) + "; letter case matters");
        }
        Object value = properties.get(name);
        if (value == null) {
            return null;
        }
        return switch (name) {
            case Msmq.LABEL -> label(value.toString());
            case Msmq.EXTENSION -> value.toString();
            case Msmq.APP_SPECIFIC -> (int) number(name, value, Integer.MIN_VALUE, Integer.MAX_VALUE, "an int");
            default -> null;
        };
    }

    Requests requests() {
        int acknowledge = named(NamedValues.ACKNOWLEDGE, 0);
        String adminQueue = queueName(Msmq.ADMIN_QUEUE);
        if (adminQueue != null && adminQueue.isBlank()) {
            throw badValue(Msmq.ADMIN_QUEUE, adminQueue, "the name of a queue");
        } else if (acknowledge != 0 && adminQueue == null) {
            throw new Refusal(
                    ErrorCode.MQ_ERROR_INSUFFICIENT_PROPERTIES,
                    Msmq.ACKNOWLEDGE + " is set without " + Msmq.ADMIN_QUEUE
                            + ". Name the queue that is to get the acknowledgments");
        }
        String connectorType = connectorType();
        Requests requests = new Requests(
                acknowledge,
                adminQueue,
                named(NamedValues.JOURNAL, Requests.UNSET),
                queueName(Msmq.DEAD_LETTER_QUEUE),
                timeToReachQueueMs(),
                named(NamedValues.TRACE, 0) != 0,
                named(NamedValues.AUTH_LEVEL, 0),
                named(NamedValues.PRIV_LEVEL, 0),
                connectorType,
                connectorType == null ? MessageClass.NORMAL : MessageClass.of(named(NamedValues.CLASS, 0)),
                connectorType == null ? null : queueName(Msmq.RESPONSE_FORMAT_NAME));
        return asksNothing(requests) ? Requests.NONE : requests;
    }

    private static boolean asksNothing(Requests requests) {
        return requests.adminQueue() == null
                && requests.journal() == Requests.UNSET
                && requests.deadLetterQueue() == null
                && requests.timeToReachQueueMs() == Requests.UNSET
                && !requests.trace()
                && requests.authLevel() == 0
                && requests.privLevel() == 0
                && requests.connectorType() == null;
    }

    private int named(NamedValues values, int unset) {
        Object value = properties.get(values.property());
        return value == null ? unset : values.parse(value);
    }

    private @Nullable String queueName(String name) {
        Object value = properties.get(name);
        if (value == null || value instanceof String) {
            return (String) value;
        }
        throw badValue(name, value, "the name of a queue, as a String");
    }

    private long timeToReachQueueMs() {
        Object value = properties.get(Msmq.TIME_TO_REACH_QUEUE);
        return value == null
                ? Requests.UNSET
                : number(
                        Msmq.TIME_TO_REACH_QUEUE,
                        value,
                        0,
                        Long.MAX_VALUE,
                        "a whole number of milliseconds, 0 or more");
    }

    private @Nullable String connectorType() {
        Object value = properties.get(Msmq.CONNECTOR_TYPE);
        if (value == null) {
            return null;
        }
        String text = value.toString().strip();
        String bare = text.startsWith("{") && text.endsWith("}") ? text.substring(1, text.length() - 1) : text;
        if (!Guid.FORM.matcher(bare).matches()) {
            throw badValue(Msmq.CONNECTOR_TYPE, value, "a GUID, such as 6f1c2a90-3b5e-4d7a-9c41-0e8b7d52a6f3");
        }
        return text;
    }

    private static String label(String label) {
        if (label.length() > MAX_LABEL_LENGTH) {
            throw new Refusal(
                    ErrorCode.MQ_ERROR_LABEL_TOO_LONG,
                    Msmq.LABEL + " has " + label.length() + " characters, and the limit is " + MAX_LABEL_LENGTH);
        }
        return label;
    }

    private static long number(String name, Object value, long least, long most, String expected) {
        Long number = wholeNumber(value);
        if (number == null || number < least || number > most) {
            throw badValue(name, value, expected);
        }
        return number;
    }

    /** Returns an integer of any width, or one written in decimal or after {@code 0x}; null for anything else. */
    static @Nullable Long wholeNumber(Object value) {
        if (value instanceof Integer || value instanceof Long) {
            return ((Number) value).longValue();
        }
        String text = value.toString().strip();
        try {
            return text.regionMatches(true, 0, "0x", 0, 2)
                    ? Long.parseLong(text.substring(2), 16)
                    : Long.parseLong(text);
        } catch (NumberFormatException notANumber) {
            return null;
        }
    }

    static Refusal badValue(String name, Object value, String expected) {
        return new Refusal(
                ErrorCode.MQ_ERROR_ILLEGAL_PROPERTY_VALUE,
                name + " cannot be " + Text.quote(value.toString()) + ". It takes " + expected);
    }

    /** Keeps the regular expression from loading for senders that are not connectors. */
    private static final class Guid {
        static final Pattern FORM = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    }
}
