package io.waybill.admin;

import io.waybill.MessageClass;
import io.waybill.Msmq;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Dead letters that lie in one queue and died in the same way.
 *
 * @param destination where they were first addressed, or null for those past the first 1,000 groups
 * @param reason null for those past the first 1,000 groups
 * @param oldest when the first of them came into {@code queue}
 */
public record DeadLetterGroup(
        String queue,
        @Nullable String destination,
        MessageClass messageClass,
        @Nullable String reason,
        boolean inDoubt,
        long messages,
        long bytes,
        Instant oldest,
        Instant newest) {

    /** Returns a selector for this group. For one past the first 1,000 it takes in every destination and reason. */
    public String selector() {
        return Msmq.CLASS + " = " + messageClass.value() + " AND " + Msmq.IN_DOUBT + " = "
                + (inDoubt ? "TRUE" : "FALSE") + andEquals(Msmq.DESTINATION_QUEUE, destination)
                + andEquals(Msmq.REASON, reason);
    }

    private static String andEquals(String property, @Nullable String value) {
        return value == null ? "" : " AND " + property + " = '" + value.replace("'", "''") + "'";
    }
}
