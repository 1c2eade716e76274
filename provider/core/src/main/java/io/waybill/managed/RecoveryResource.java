package io.waybill.managed;

import io.waybill.WaybillConnectionFactory;
import io.waybill.settings.Setting;
import io.waybill.settings.WaybillUrl;
import jakarta.jms.JMSException;
import jakarta.jms.XAConnection;
import javax.transaction.xa.XAException;
import javax.transaction.xa.Xid;

/**
 * Lists and completes prepared branches. Each call has a connection of its own, so neither a full pool nor a restart of
 * the queue manager stands in its way.
 */
public class RecoveryResource extends NamedResource {
    private final WaybillConnectionFactory factory;
    private volatile boolean closed;

    public RecoveryResource(WaybillUrl url) {
        super(nameOf(url));
        factory = new WaybillConnectionFactory(url.withSecrets());
        // The pool needs the client id, and the next scan is a better retry than holding up all of recovery.
        factory.setProperty(Setting.CLIENT_ID.key(), "");
        factory.setProperty(Setting.RECONNECT.key(), "false");
    }

    @Override
    protected final void call(Call call) throws XAException {
        try (XAConnection connection = connect()) {
            call.on(connection.createXASession().getXAResource());
        } catch (JMSException unreachable) {
            throw error(XAException.XAER_RMFAIL, String.valueOf(unreachable.getMessage()), unreachable);
        }
    }

    /** A closed factory would open again, and with it an embedded queue manager. */
    private synchronized XAConnection connect() throws JMSException {
        if (closed) {
            throw new JMSException("The connection factory is closed.");
        }
        return factory.createXAConnection();
    }

    @Override
    public void start(Xid xid, int flags) throws XAException {
        throw new XAException(XAException.XAER_PROTO);
    }

    @Override
    public void end(Xid xid, int flags) throws XAException {
        throw new XAException(XAException.XAER_PROTO);
    }

    protected final boolean isClosed() {
        return closed;
    }

    public void close() {
        closed = true;
        // The first close cuts short a connect that is under way, and the second undoes one that got past it.
        factory.close();
        synchronized (this) {
            factory.close();
        }
    }
}
