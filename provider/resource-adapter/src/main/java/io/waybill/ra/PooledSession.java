package io.waybill.ra;

import io.waybill.jms.WaybillMetaData;
import io.waybill.settings.Setting;
import io.waybill.settings.WaybillUrl;
import jakarta.jms.Destination;
import jakarta.jms.ExceptionListener;
import jakarta.jms.JMSException;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TemporaryTopic;
import jakarta.jms.TransactionRolledBackException;
import jakarta.jms.XASession;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.CommException;
import jakarta.resource.spi.ConnectionEvent;
import jakarta.resource.spi.ConnectionEventListener;
import jakarta.resource.spi.ConnectionRequestInfo;
import jakarta.resource.spi.LocalTransaction;
import jakarta.resource.spi.ManagedConnection;
import jakarta.resource.spi.ManagedConnectionMetaData;
import jakarta.transaction.Status;
import java.io.PrintWriter;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.security.auth.Subject;
import javax.transaction.xa.XAResource;
import org.jspecify.annotations.Nullable;

/** What a container pools: a connection with one XA session. All who share it in a transaction use that session. */
final class PooledSession implements ManagedConnection, ManagedConnectionMetaData {
    private final WaybillManagedConnectionFactory factory;
    private final WaybillResourceAdapter adapter;
    private final Connections connections;
    private final Credentials credentials;
    private final WaybillUrl url;
    private final BranchResource branches;
    private final XAResource resource;
    private final LocalTransaction local;
    private final ExceptionListener onFailure = this::report;
    private final List<ConnectionEventListener> listeners = new CopyOnWriteArrayList<>();
    private final Set<Lease> leases = ConcurrentHashMap.newKeySet();
    private final Set<Destination> temporaries = ConcurrentHashMap.newKeySet();
    private volatile @Nullable Connected connected;
    private volatile boolean enlistable;
    private volatile boolean broken;
    private boolean destroyed;
    private @Nullable PrintWriter logWriter;

    private record Connected(PhysicalConnection physical, XASession session) {}

    PooledSession(WaybillManagedConnectionFactory factory, Credentials credentials) throws ResourceException {
        this.factory = factory;
        this.credentials = credentials;
        adapter = factory.adapter();
        connections = adapter.connections();
        url = credentials.applyTo(factory.url());
        branches = new BranchResource(this::session, connections, url, 0);
        resource = JBossResource.ifUnderstood(branches);
        local = new LocalBranch(branches);
    }

    XASession session() throws JMSException {
        return connected().session;
    }

    PhysicalConnection physical() throws JMSException {
        return connected().physical;
    }

    private synchronized Connected connected() throws JMSException {
        if (destroyed) {
            throw new jakarta.jms.IllegalStateException("The container has closed this connection.");
        }
        Connected now = connected;
        if (now == null) {
            PhysicalConnection physical = connections.acquire(url);
            try {
                now = new Connected(physical, physical.connection().createXASession());
            } catch (JMSException refused) {
                physical.release(onFailure, List.of());
                throw refused;
            }
            connected = now;
            physical.listen(onFailure);
        }
        return now;
    }

    boolean serves(WaybillManagedConnectionFactory asking, Credentials wanted) {
        return factory.equals(asking) && credentials.equals(wanted);
    }

    boolean isBroken() {
        Connected now = connected;
        return broken || (now != null && now.physical.connection().isLost());
    }

    void retire() {
        broken = true;
    }

    boolean isInBranch() {
        return branches.isInBranch();
    }

    /** Refuses work that would silently stand outside the caller's transaction. */
    void checkEnlisted() throws JMSException {
        if (enlistable && !branches.isInBranch() && isCallerIn(Status.STATUS_ACTIVE, Status.STATUS_MARKED_ROLLBACK)) {
            throw new jakarta.jms.IllegalStateException(
                    "The container has not enlisted this session in the current"
                            + " transaction, since it was opened outside it. Open the session or context inside the transaction.");
        }
    }

    /** Refuses to replace a connection that went with its transaction, since the work that follows would escape it. */
    void checkReplaceable() throws JMSException {
        if (enlistable && isCallerIn(Status.STATUS_ROLLING_BACK, Status.STATUS_ROLLEDBACK)) {
            throw new TransactionRolledBackException("The transaction is over, as after a timeout.");
        }
    }

    private boolean isCallerIn(int status, int otherStatus) {
        int present = adapter.transactionStatus();
        return present == status || present == otherStatus;
    }

    /** Notes a temporary destination, which goes when this returns to the pool. */
    void adopt(Destination temporary) {
        temporaries.add(temporary);
    }

    private void report(JMSException cause) {
        if (isBroken()) {
            ConnectionEvent event = new ConnectionEvent(this, ConnectionEvent.CONNECTION_ERROR_OCCURRED, cause);
            listeners.forEach(listener -> listener.connectionErrorOccurred(event));
        }
    }

    @Override
    public Object getConnection(@Nullable Subject subject, @Nullable ConnectionRequestInfo request)
            throws ResourceException {
        if (request != null && !credentials.equals(Credentials.of(factory, subject, request))) {
            throw new jakarta.resource.spi.SecurityException("A pooled connection cannot change its user.");
        }
        Lease lease = new Lease(this);
        leases.add(lease);
        return lease;
    }

    @Override
    public void associateConnection(Object handle) throws ResourceException {
        Lease lease = (Lease) handle;
        lease.pooled().leases.remove(lease);
        leases.add(lease);
        try {
            lease.moveTo(this);
        } catch (JMSException failure) {
            throw new CommException(failure.getMessage(), failure);
        }
    }

    void closed(Lease lease) {
        if (leases.remove(lease)) {
            ConnectionEvent event = new ConnectionEvent(this, ConnectionEvent.CONNECTION_CLOSED);
            event.setConnectionHandle(lease);
            listeners.forEach(listener -> listener.connectionClosed(event));
        }
    }

    @Override
    public void cleanup() {
        revokeLeases();
        Connected now = connected;
        if (now != null && !isBroken()) {
            branches.reset(now.session);
            try {
                now.physical.stop();
                deleteTemporaries();
            } catch (JMSException failure) {
                retire();
            }
        }
    }

    private void revokeLeases() {
        for (Lease lease : List.copyOf(leases)) {
            leases.remove(lease);
            lease.close();
        }
    }

    private void deleteTemporaries() throws JMSException {
        for (Destination temporary : List.copyOf(temporaries)) {
            temporaries.remove(temporary);
            if (temporary instanceof TemporaryQueue queue) {
                queue.delete();
            } else {
                ((TemporaryTopic) temporary).delete();
            }
        }
    }

    @Override
    public void destroy() {
        broken = true;
        revokeLeases();
        Connected last;
        synchronized (this) {
            last = destroyed ? null : connected;
            destroyed = true;
        }
        if (last != null) {
            last.physical.release(onFailure, List.of(last.session));
        }
    }

    @Override
    public XAResource getXAResource() {
        enlistable = true;
        return resource;
    }

    @Override
    public LocalTransaction getLocalTransaction() {
        enlistable = true;
        return local;
    }

    @Override
    public void addConnectionEventListener(ConnectionEventListener listener) {
        listeners.add(listener);
    }

    @Override
    public void removeConnectionEventListener(ConnectionEventListener listener) {
        listeners.remove(listener);
    }

    @Override
    public ManagedConnectionMetaData getMetaData() {
        return this;
    }

    @Override
    public String getEISProductName() {
        return branches.getProductName();
    }

    @Override
    public String getEISProductVersion() {
        return new WaybillMetaData().getProviderVersion();
    }

    @Override
    public int getMaxConnections() {
        return 0;
    }

    @Override
    public String getUserName() {
        return url.settings().get(Setting.USER);
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return logWriter;
    }

    @Override
    public void setLogWriter(@Nullable PrintWriter logWriter) {
        this.logWriter = logWriter;
    }

    @Override
    public String toString() {
        return "PooledSession[" + branches.getJndiName() + "]";
    }
}
