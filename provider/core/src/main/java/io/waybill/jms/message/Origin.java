package io.waybill.jms.message;

import io.waybill.error.ErrorCode;
import jakarta.jms.IllegalStateException;
import jakarta.jms.JMSException;
import org.jspecify.annotations.Nullable;

/** The session that delivered a message. */
public interface Origin {
    /** The origin of a message that no consumer holds: one seen through a browser, or made by the application. */
    Origin BROWSED = new Origin() {
        @Override
        public void acknowledge() {}

        @Override
        public void reject(@Nullable String reason) throws JMSException {
            throw new IllegalStateException(
                    "Only a message received from a consumer can be rejected", ErrorCode.ILLEGAL_STATE.name());
        }
    };

    void acknowledge() throws JMSException;

    void reject(@Nullable String reason) throws JMSException;
}
