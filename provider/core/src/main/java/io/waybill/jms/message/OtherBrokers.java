package io.waybill.jms.message;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import org.jspecify.annotations.Nullable;

/** Refuses the properties that instruct ActiveMQ, Artemis or HornetQ, since ignoring one would change what a program does. */
public final class OtherBrokers {
    private OtherBrokers() {}

    public static boolean own(String name) {
        return insteadOf(name) != null;
    }

    private static @Nullable String insteadOf(String name) {
        return switch (name) {
            case "AMQ_SCHEDULED_DELAY", "_AMQ_SCHED_DELIVERY", "_HQ_SCHED_DELIVERY" ->
                "Call setDeliveryDelay on the producer";
            case "AMQ_SCHEDULED_PERIOD", "AMQ_SCHEDULED_REPEAT", "AMQ_SCHEDULED_CRON" ->
                "Send one message for each occurrence, with setDeliveryDelay on the producer";
            case "AMQ_SCHEDULER_ACTION" -> "Use a QueueBrowser or the Admin interface";
            case "_AMQ_GROUP_ID", "_HQ_GROUP_ID" -> "Set JMSXGroupID";
            case "_AMQ_DUPL_ID", "_HQ_DUPL_ID" ->
                "A send retried after a reconnection already takes effect once. To tie a send to other work,"
                        + " use an XA transaction, or let the receiver skip ids that it has seen";
            case "_AMQ_LVQ_NAME", "_HQ_LVQ_NAME" ->
                "JMS keeps every message. Give updates a time to live, or let the receiver skip stale ones";
            case "JMS_AMQ_InputStream", "JMS_AMQ_OutputStream", "JMS_AMQ_SaveStream" ->
                "Write the data into a BytesMessage";
            default -> null;
        };
    }

    static void check(String name) {
        String instead = insteadOf(name);
        if (instead != null) {
            throw new Refusal(
                    ErrorCode.MQ_ERROR_ILLEGAL_PROPID,
                    "The property " + name + " belongs to another broker and would do nothing here. " + instead);
        }
    }
}
