package io.waybill.managed;

import io.waybill.WaybillConnectionFactory;
import io.waybill.settings.Setting;
import io.waybill.settings.WaybillUrl;
import jakarta.jms.JMSException;
import jakarta.jms.XAConnection;
import javax.transaction.xa.XAException;
import javax.transaction.xa.Xid;
import org.jspecify.annotations.Nullable;

/**
 * Lists and completes prepared branches. Each call has a connection of its own, so neither a full pool nor a restart of
 * the queue manager stands in its way.
 */
public class RecoveryResource extends NamedResource {
    private final WaybillConnectionFactory factory;
    private final long patienceNs;
    private volatile @Nullable Silence silence;
    private volatile boolean closed;

    /** A scan that waited in vain. */
    private record Silence(XAException failure, long endedNs) {}

    public RecoveryResource(WaybillUrl url) {
        super(nameOf(url));
        factory = new WaybillConnectionFactory(url.withSecrets());
        patienceNs = url.settings().get(Setting.CONNECT_TIMEOUT).toNanos();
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

    /**
     * A container asks once for each bean and each factory, holding a lock that undeployment and every other resource's
     * recovery need. So once one has waited for a silent server, those that follow it are refused at once.
     */
    @Override
    public Xid[] recover(int flags) throws XAException {
        long began = System.nanoTime();
        Silence last = silence;
        if ((flags & TMSTARTRSCAN) != 0 && last != null && began - last.endedNs < patienceNs) {
            throw error(XAException.XAER_RMFAIL, String.valueOf(last.failure.getMessage()), last.failure);
        }
        try {
            return super.recover(flags);
        } catch (XAException failure) {
            long ended = System.nanoTime();
            if (ended - began > patienceNs / 2) {
                silence = new Silence(failure, ended);
            }
            throw failure;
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
