package io.waybill.jms.context;

import jakarta.jms.JMSException;

/** What a {@code JMSContext} needs of its session beyond the classic API. */
public interface ContextSession {
    /** Acknowledges every message consumed so far, if the session is in {@code CLIENT_ACKNOWLEDGE} mode. */
    void acknowledge() throws JMSException;

    /** Throws if called from the session's own message listener or completion listener. */
    void checkMayClose() throws JMSException;
}
