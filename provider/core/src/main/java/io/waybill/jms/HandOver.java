package io.waybill.jms;

import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.jms.errors.JmsErrors;
import io.waybill.protocol.Operation;
import jakarta.jms.JMSException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Asks a group's leader to give up its place, and follows the connection to the next one. */
final class HandOver {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final Duration PAUSE = Duration.ofMillis(50);

    private HandOver() {}

    /** Returns the new leader, which is {@code node} unless that is empty. */
    static String to(String node, Operator operator) throws JMSException {
        String before = leader(operator);
        if (node.equals(before)) {
            return node;
        }
        try {
            operator.run(new Operation.ChangeCluster(Operation.ChangeCluster.Kind.HAND_OVER, node, ""));
        } catch (JMSException failure) {
            // The hand-over itself may cut off the answer.
            if (!ErrorCode.OUTCOME_UNKNOWN.name().equals(failure.getErrorCode())) {
                throw failure;
            }
        }
        for (long startNs = System.nanoTime(); System.nanoTime() - startNs < PATIENCE.toNanos(); ) {
            String now = leader(operator);
            if (now != null && (node.isEmpty() ? !now.equals(before) : now.equals(node))) {
                return now;
            }
            LockSupport.parkNanos(PAUSE.toNanos());
        }
        throw JmsErrors.translate(new Refusal(
                ErrorCode.MQ_ERROR_IO_TIMEOUT,
                "The leadership did not pass as asked within " + PATIENCE.toSeconds() + " s. See the nodes' logs."));
    }

    private static @Nullable String leader(Operator operator) throws JMSException {
        return operator.ask(new Operation.DescribeCluster()).leader();
    }
}
