package io.waybill.jms.context;

import jakarta.jms.Connection;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import jakarta.jms.XAConnection;
import jakarta.jms.XAJMSContext;
import jakarta.jms.XASession;
import javax.transaction.xa.XAResource;

/** A context whose session takes part in XA transactions. */
final class WaybillXaContext extends WaybillContext implements XAJMSContext {
    WaybillXaContext(SharedConnection shared) {
        super(shared, SESSION_TRANSACTED);
    }

    @Override
    Session openSession(Connection connection) throws JMSException {
        return ((XAConnection) connection).createXASession();
    }

    /**
     * Narayana calls {@code createXAContext().createContext(mode)}, casts the result to an XA context, and closes only
     * that one. So the mode is ignored, and an unused first context must not keep the connection open.
     */
    @Override
    public JMSContext createContext(int sessionMode) {
        checkMode(sessionMode);
        JMSContext sibling = new WaybillXaContext(shared());
        letGoIfUnused();
        return sibling;
    }

    @Override
    public JMSContext getContext() {
        return this;
    }

    @Override
    public XAResource getXAResource() {
        return ((XASession) session()).getXAResource();
    }
}
