package io.waybill.selector;

import io.waybill.Msmq;
import io.waybill.error.Text;
import io.waybill.message.Lookup;
import io.waybill.message.ReceivedProperties;
import org.jspecify.annotations.Nullable;

/** A header field or a property, by name. */
final class Identifier implements Expression {
    private enum Source {
        PROPERTY(Type.ANY),
        DELIVERY_MODE(Type.STRING),
        PRIORITY(Type.NUMBER),
        MESSAGE_ID(Type.STRING),
        TIMESTAMP(Type.NUMBER),
        CORRELATION_ID(Type.STRING),
        TYPE(Type.STRING),
        EXPIRATION(Type.NUMBER),
        DELIVERY_TIME(Type.NUMBER),
        REDELIVERED(Type.BOOLEAN);

        private final Type type;

        Source(Type type) {
            this.type = type;
        }
    }

    private final String name;
    private final Source source;

    Identifier(String name) {
        this.name = name;
        source = switch (name) {
            case "JMSDeliveryMode" -> Source.DELIVERY_MODE;
            case "JMSPriority" -> Source.PRIORITY;
            case "JMSMessageID" -> Source.MESSAGE_ID;
            case "JMSTimestamp" -> Source.TIMESTAMP;
            case "JMSCorrelationID" -> Source.CORRELATION_ID;
            case "JMSType" -> Source.TYPE;
            case "JMSExpiration" -> Source.EXPIRATION;
            case "JMSDeliveryTime" -> Source.DELIVERY_TIME;
            case "JMSRedelivered" -> Source.REDELIVERED;
            default -> Source.PROPERTY;
        };
    }

    /** Returns why a name that would silently never match is refused, or null if the name is fine. */
    static @Nullable String objectionTo(String name) {
        if (name.startsWith(Msmq.PREFIX) && !ReceivedProperties.MSMQ_FIELDS.contains(name)) {
            return "there is no property " + Text.quote(name) + "; the nearest is "
                    + Text.nearest(name, ReceivedProperties.MSMQ_FIELDS);
        }
        String instead = switch (name) {
            case "JMSDestination" -> Msmq.DESTINATION_QUEUE;
            case "JMSReplyTo", "AMQSize" -> "a property that the sender sets";
            case "AMQPriority" -> "JMSPriority";
            case "AMQExpiration" -> "JMSExpiration";
            case "AMQDurable" -> "JMSDeliveryMode";
            case "AMQTimestamp", "JMSActiveMQBrokerInTime", "JMSActiveMQBrokerOutTime" -> "JMSTimestamp";
            case "AMQUserID" -> "JMSMessageID";
            case "AMQGroupID" -> "JMSXGroupID";
            default -> null;
        };
        return instead == null ? null : "selecting on " + name + " is another broker's extension; use " + instead;
    }

    String name() {
        return name;
    }

    Lookup.@Nullable Field indexedField() {
        if (source == Source.MESSAGE_ID) {
            return Lookup.Field.MESSAGE_ID;
        }
        return source == Source.CORRELATION_ID ? Lookup.Field.CORRELATION_ID : null;
    }

    boolean changesWithDelivery() {
        return source == Source.REDELIVERED || name.equals(ReceivedProperties.DELIVERY_COUNT);
    }

    @Override
    public Type type() {
        return source.type;
    }

    @Override
    public @Nullable Object evaluate(Candidate message) {
        return switch (source) {
            case PROPERTY -> ReceivedProperties.get(message.envelope, message.deliveryCount, name);
            case DELIVERY_MODE -> message.envelope.head().persistent() ? "PERSISTENT" : "NON_PERSISTENT";
            case PRIORITY -> message.envelope.head().priority();
            case MESSAGE_ID -> message.messageId();
            case TIMESTAMP -> message.headers().timestampMs();
            case CORRELATION_ID -> message.correlationId();
            case TYPE -> message.headers().type();
            case EXPIRATION -> message.headers().expirationMs();
            case DELIVERY_TIME -> message.headers().deliveryTimeMs();
            case REDELIVERED -> message.deliveryCount > 1;
        };
    }
}
