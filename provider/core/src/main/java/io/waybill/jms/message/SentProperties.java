package io.waybill.jms.message;

import io.waybill.Msmq;
import io.waybill.message.ReceivedProperties;
import io.waybill.message.Requests;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An application's properties as a send divides them.
 *
 * @param carried what travels as properties, and is copied when the message is forwarded
 * @param requests what the {@code JMS_MSMQ_} properties ask of the queue manager
 */
record SentProperties(Map<String, @Nullable Object> carried, Requests requests) {
    static final SentProperties NONE = new SentProperties(Collections.emptyMap(), Requests.NONE);

    /** Checks the properties, or throws a {@link Refusal} that names the one at fault. */
    static SentProperties of(Map<String, @Nullable Object> properties) {
        boolean plain = true;
        for (String name : properties.keySet()) {
            OtherBrokers.check(name);
            plain &= !isMsmq(name) && !isSetOnReceipt(name);
        }
        if (plain) {
            return new SentProperties(properties, Requests.NONE);
        }
        MsmqProperties msmq = new MsmqProperties(properties);
        Map<String, @Nullable Object> carried = new LinkedHashMap<>();
        for (Map.Entry<String, @Nullable Object> property : properties.entrySet()) {
            String name = property.getKey();
            if (isMsmq(name)) {
                Object value = msmq.carried(name);
                if (value != null) {
                    carried.put(name, value);
                }
            } else if (!isSetOnReceipt(name)) {
                carried.put(name, property.getValue());
            }
        }
        return new SentProperties(carried, msmq.requests());
    }

    /** Ignores letter case, so that a wrong one is refused instead of passing as an ordinary property. */
    private static boolean isMsmq(String name) {
        return name.regionMatches(true, 0, Msmq.PREFIX, 0, Msmq.PREFIX.length());
    }

    private static boolean isSetOnReceipt(String name) {
        return name.equals(ReceivedProperties.DELIVERY_COUNT) || name.equals(ReceivedProperties.USER_ID);
    }
}
