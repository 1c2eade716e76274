package io.waybill.server.transfer;

import jakarta.jms.ConnectionFactory;

/**
 * Keeps a series of killed runs from using up messages' deliveries at the source. Artemis and ActiveMQ charge a lost
 * consumer for all that it had prefetched, and discard a message after ten or seven such charges. JMS has no call for
 * either, so this sets what their factories offer.
 */
public final class DeliveryLimits {
    private static final String ARTEMIS = "org.apache.activemq.artemis.jms.client.";
    private static final String CLASSIC = "org.apache.activemq.ActiveMQ";
    /** About a batch of the smallest messages. */
    private static final int WINDOW_BYTES = 16 << 10;

    private static final int NO_LIMIT = -1;

    private DeliveryLimits() {}

    public static void spare(ConnectionFactory factory) throws ReflectiveOperationException {
        String type = factory.getClass().getName();
        if (type.startsWith(ARTEMIS)) {
            factory.getClass().getMethod("setConsumerWindowSize", int.class).invoke(factory, WINDOW_BYTES);
        } else if (type.startsWith(CLASSIC)) {
            // Here it is the client that enforces the limit.
            Object policy = factory.getClass().getMethod("getRedeliveryPolicy").invoke(factory);
            policy.getClass().getMethod("setMaximumRedeliveries", int.class).invoke(policy, NO_LIMIT);
        }
    }
}
