package io.waybill.jms.context;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import java.util.concurrent.atomic.AtomicInteger;

/** A connection, and the count of open contexts on it. */
final class SharedConnection {
    private final Connection connection;
    private final AtomicInteger contexts = new AtomicInteger();

    SharedConnection(Connection connection) {
        this.connection = connection;
    }

    Connection connection() {
        return connection;
    }

    void retain() {
        contexts.incrementAndGet();
    }

    void release() throws JMSException {
        if (contexts.decrementAndGet() == 0) {
            connection.close();
        }
    }
}
