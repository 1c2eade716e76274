package io.waybill.jms.context;

import jakarta.jms.Connection;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.XAConnection;
import jakarta.jms.XAJMSContext;

/** Opens contexts. A context owns its connection, which closes with the last context that shares it. */
public final class Contexts {
    private Contexts() {}

    /** Returns a context on {@code connection}, or closes the connection and throws if there is no such mode. */
    public static JMSContext open(Connection connection, int sessionMode) {
        SharedConnection shared = new SharedConnection(connection);
        try {
            return new WaybillContext(shared, sessionMode);
        } catch (JMSRuntimeException badMode) {
            Unchecked.run(connection::close);
            throw badMode;
        }
    }

    public static XAJMSContext openXa(XAConnection connection) {
        return new WaybillXaContext(new SharedConnection(connection));
    }
}
