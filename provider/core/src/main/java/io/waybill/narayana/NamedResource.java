package io.waybill.narayana;

import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.jboss.tm.XAResourceWrapper;
import org.jspecify.annotations.Nullable;

/** A queue manager as Narayana sees it. It must not be serializable, or Narayana would write it into its log. */
abstract class NamedResource implements XAResourceWrapper {
    private final String name;
    private volatile int timeoutSeconds;

    /** One call on a session's own resource. */
    interface Call {
        void on(XAResource resource) throws XAException;
    }

    NamedResource(String name) {
        this.name = name;
    }

    abstract void call(Call call) throws XAException;

    @Override
    public int prepare(Xid xid) throws XAException {
        int[] vote = new int[1];
        call(resource -> vote[0] = resource.prepare(xid));
        return vote[0];
    }

    @Override
    public void commit(Xid xid, boolean onePhase) throws XAException {
        call(resource -> resource.commit(xid, onePhase));
    }

    @Override
    public void rollback(Xid xid) throws XAException {
        call(resource -> resource.rollback(xid));
    }

    @Override
    public void forget(Xid xid) throws XAException {
        call(resource -> resource.forget(xid));
    }

    @Override
    public Xid[] recover(int flags) throws XAException {
        Xid[][] found = {new Xid[0]};
        if ((flags & TMSTARTRSCAN) != 0) {
            call(resource -> found[0] = resource.recover(TMSTARTRSCAN | TMENDRSCAN));
        }
        return found[0];
    }

    @Override
    public boolean isSameRM(XAResource other) {
        return equals(other);
    }

    @Override
    public int getTransactionTimeout() {
        return timeoutSeconds;
    }

    @Override
    public boolean setTransactionTimeout(int seconds) {
        timeoutSeconds = seconds;
        return true;
    }

    @Override
    public XAResource getResource() {
        return this;
    }

    @Override
    public String getProductName() {
        return "Waybill";
    }

    @Override
    public @Nullable String getProductVersion() {
        return NamedResource.class.getPackage().getImplementationVersion();
    }

    @Override
    public String getJndiName() {
        return name;
    }

    @Override
    public String toString() {
        return name;
    }
}
