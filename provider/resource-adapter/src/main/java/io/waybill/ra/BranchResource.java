package io.waybill.ra;

import io.waybill.jms.Fenced;
import io.waybill.managed.NamedResource;
import io.waybill.settings.WaybillUrl;
import jakarta.jms.JMSException;
import jakarta.jms.XASession;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.jspecify.annotations.Nullable;

/**
 * A session's resource as a container sees it. It completes the transaction that it is working in over its own
 * connection, and leaves recovery, and every retry, to one that does not wait for an absent server.
 */
final class BranchResource extends NamedResource {
    /** Gives the session, connecting if need be. */
    interface Source {
        XASession session() throws JMSException;
    }

    private final Source source;
    private final Connections connections;
    private final WaybillUrl url;
    private final int fixedTimeoutSeconds;
    private volatile @Nullable Xid active;
    private volatile boolean working;
    private volatile boolean mayBePrepared;

    /** A {@code fixedTimeoutSeconds} other than 0 replaces the timeout that the container sets. */
    BranchResource(Source source, Connections connections, WaybillUrl url, int fixedTimeoutSeconds) {
        super(nameOf(url));
        this.source = source;
        this.connections = connections;
        this.url = url;
        this.fixedTimeoutSeconds = fixedTimeoutSeconds;
    }

    @Override
    protected void call(Call call) throws XAException {
        try {
            call.on(source.session().getXAResource());
        } catch (JMSException unreachable) {
            throw error(XAException.XAER_RMFAIL, String.valueOf(unreachable.getMessage()), unreachable);
        }
    }

    boolean isInBranch() {
        return active != null;
    }

    @Override
    public void start(Xid xid, int flags) throws XAException {
        call(resource -> {
            resource.setTransactionTimeout(fixedTimeoutSeconds > 0 ? fixedTimeoutSeconds : getTransactionTimeout());
            resource.start(xid, flags);
        });
        active = xid;
        working = true;
        mayBePrepared = false;
    }

    @Override
    public void end(Xid xid, int flags) throws XAException {
        try {
            call(resource -> resource.end(xid, flags));
        } catch (XAException refused) {
            // WildFly ends a resource that has joined another's branch twice.
            boolean repeated = active == null && refused.errorCode == XAException.XAER_PROTO;
            if (flags != TMFAIL && !repeated) {
                // The branch cannot commit, and only this kind of error makes every manager roll it back.
                throw error(XAException.XA_RBROLLBACK, String.valueOf(refused.getMessage()), refused);
            }
        } finally {
            active = null;
        }
    }

    @Override
    public int prepare(Xid xid) throws XAException {
        mayBePrepared = true;
        return super.prepare(xid);
    }

    @Override
    public void commit(Xid xid, boolean onePhase) throws XAException {
        if (finish() || onePhase) {
            super.commit(xid, onePhase);
        } else {
            connections.recovery(url).commit(xid, false);
        }
    }

    @Override
    public void rollback(Xid xid) throws XAException {
        if (!finish()) {
            connections.recovery(url).rollback(xid);
            return;
        }
        try {
            super.rollback(xid);
        } catch (XAException unreachable) {
            // Nothing can commit a branch that is not prepared, but the container would call its outcome unknown.
            if (mayBePrepared) {
                throw unreachable;
            }
        } finally {
            active = null;
        }
    }

    private boolean finish() {
        boolean was = working;
        working = false;
        return was;
    }

    /** Readies the session for its next user, who has no part in any branch that the last one left open. */
    void reset(XASession session) {
        Xid open = active;
        if (open != null) {
            active = null;
            try {
                session.getXAResource().rollback(open);
            } catch (XAException unreachable) {
                // It was never prepared, so it ends with the connection or at its timeout.
            }
        }
        ((Fenced) session).liftFence();
    }

    @Override
    public Xid[] recover(int flags) throws XAException {
        return connections.recovery(url).recover(flags);
    }

    @Override
    public void forget(Xid xid) throws XAException {
        connections.recovery(url).forget(xid);
    }

    /** Lets a bean's receive and its sends share one branch, which commits in one phase if it is alone. */
    @Override
    public boolean isSameRM(XAResource other) {
        return other instanceof BranchResource own && own.getJndiName().equals(getJndiName());
    }
}
