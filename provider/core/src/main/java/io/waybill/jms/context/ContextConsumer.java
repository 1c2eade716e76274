package io.waybill.jms.context;

import jakarta.jms.JMSException;
import org.jspecify.annotations.Nullable;

/** What a {@code JMSConsumer} needs of its consumer beyond the classic API. */
public interface ContextConsumer {
    /** The timeout that waits until a message comes. */
    long FOR_EVER = 0;
    /** The timeout that does not wait. */
    long NO_WAIT = -1;

    /** Receives a message and returns its body, by the rules of {@code JMSConsumer.receiveBody}. */
    <T> @Nullable T receiveBody(Class<T> type, long timeoutMs) throws JMSException;
}
