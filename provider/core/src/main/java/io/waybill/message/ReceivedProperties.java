package io.waybill.message;

import io.waybill.MessageClass;
import io.waybill.Msmq;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The properties of a message as receivers and selectors see them: the sender's, its requests, and the provider's. */
public final class ReceivedProperties {
    public static final String DELIVERY_COUNT = "JMSXDeliveryCount";
    public static final String USER_ID = "JMSXUserID";

    /** The {@code JMS_MSMQ_} properties that the provider sets, and that a send resets. */
    public static final List<String> PROVIDER_FIELDS = List.of(
            Msmq.CLASS,
            Msmq.CLASS_NAME,
            Msmq.IN_DOUBT,
            Msmq.REASON,
            Msmq.DESTINATION_QUEUE,
            Msmq.RESPONSE_FORMAT_NAME,
            Msmq.SUBSCRIPTION,
            Msmq.DEAD_LETTER_QUEUE_LENGTH,
            Msmq.SOURCE_MACHINE,
            Msmq.AUTHENTICATED);

    /** Every {@code JMS_MSMQ_} property. */
    public static final List<String> MSMQ_FIELDS = withProviderFields(
            Msmq.ACKNOWLEDGE,
            Msmq.ADMIN_QUEUE,
            Msmq.JOURNAL,
            Msmq.DEAD_LETTER_QUEUE,
            Msmq.TIME_TO_REACH_QUEUE,
            Msmq.LABEL,
            Msmq.APP_SPECIFIC,
            Msmq.EXTENSION,
            Msmq.TRACE,
            Msmq.AUTH_LEVEL,
            Msmq.PRIV_LEVEL,
            Msmq.CONNECTOR_TYPE);

    private ReceivedProperties() {}

    private static List<String> withProviderFields(String... sendersFields) {
        List<String> all = new ArrayList<>(List.of(sendersFields));
        all.addAll(PROVIDER_FIELDS);
        return List.copyOf(all);
    }

    /** Returns a property's value, listed or not, or null if it has none. */
    public static @Nullable Object get(Envelope envelope, int deliveryCount, String name) {
        if (name.startsWith("JMS")) {
            if (name.equals(DELIVERY_COUNT)) {
                return deliveryCount;
            } else if (name.equals(USER_ID)) {
                return envelope.sender();
            } else if (name.startsWith(Msmq.PREFIX)) {
                return msmq(envelope, name);
            }
        }
        return envelope.head().headers().properties().get(name);
    }

    /** Returns what {@code getPropertyNames} lists. Requests are left out, since frameworks copy all that is listed. */
    public static Set<String> names(Envelope envelope) {
        Set<String> names =
                new LinkedHashSet<>(envelope.head().headers().properties().keySet());
        names.add(DELIVERY_COUNT);
        if (envelope.sender() != null) {
            names.add(USER_ID);
        }
        if (envelope.messageClass() != MessageClass.NORMAL) {
            for (String name : PROVIDER_FIELDS) {
                if (msmq(envelope, name) != null) {
                    names.add(name);
                }
            }
        } else if (envelope.isForeign()) {
            names.add(Msmq.SOURCE_MACHINE);
            names.add(Msmq.AUTHENTICATED);
        }
        return names;
    }

    private static @Nullable Object msmq(Envelope envelope, String name) {
        Headers headers = envelope.head().headers();
        Requests requests = headers.requests();
        Stamp stamp = envelope.stamp();
        return switch (name) {
            case Msmq.LABEL, Msmq.APP_SPECIFIC, Msmq.EXTENSION ->
                headers.properties().get(name);
            case Msmq.ACKNOWLEDGE -> requests.acknowledge() == 0 ? null : requests.acknowledge();
            case Msmq.ADMIN_QUEUE -> requests.adminQueue();
            case Msmq.JOURNAL -> requests.journal() == Requests.UNSET ? null : requests.journal();
            case Msmq.DEAD_LETTER_QUEUE -> requests.deadLetterQueue();
            case Msmq.TIME_TO_REACH_QUEUE ->
                requests.timeToReachQueueMs() == Requests.UNSET ? null : requests.timeToReachQueueMs();
            case Msmq.TRACE -> requests.trace() ? true : null;
            case Msmq.AUTH_LEVEL -> requests.authLevel() == 0 ? null : requests.authLevel();
            case Msmq.PRIV_LEVEL -> requests.privLevel() == 0 ? null : requests.privLevel();
            case Msmq.CONNECTOR_TYPE -> requests.connectorType();
            case Msmq.CLASS -> envelope.messageClass().value();
            case Msmq.CLASS_NAME -> envelope.messageClass().name();
            case Msmq.IN_DOUBT -> stamp != null && stamp.inDoubt();
            case Msmq.REASON -> stamp == null ? null : stamp.reason();
            case Msmq.DESTINATION_QUEUE ->
                stamp == null || stamp.destinationQueue() == null
                        ? headers.destination().name()
                        : stamp.destinationQueue();
            case Msmq.RESPONSE_FORMAT_NAME -> stamp == null ? null : stamp.responseFormatName();
            case Msmq.SUBSCRIPTION -> stamp == null ? null : stamp.subscription();
            case Msmq.DEAD_LETTER_QUEUE_LENGTH ->
                requests.deadLetterQueue() == null
                        ? 0
                        : requests.deadLetterQueue().length();
            case Msmq.SOURCE_MACHINE -> envelope.source().toString();
            case Msmq.AUTHENTICATED ->
                requests.authLevel() != 0
                        && (envelope.transit() == null || envelope.transit().seal() == null);
            default -> null;
        };
    }
}
