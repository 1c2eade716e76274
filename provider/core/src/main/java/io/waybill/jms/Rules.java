package io.waybill.jms;

import io.waybill.error.ErrorCode;
import jakarta.jms.JMSException;

/** The exceptions for calls that the JMS specification forbids. */
final class Rules {
    private Rules() {}

    static JMSException illegal(String why) {
        return new jakarta.jms.IllegalStateException(why, ErrorCode.ILLEGAL_STATE.name());
    }

    static JMSException closed(String what) {
        return illegal("The " + what + " is closed.");
    }

    static JMSException badArgument(String why) {
        return new JMSException(why, ErrorCode.MQ_ERROR_INVALID_PARAMETER.name());
    }
}
