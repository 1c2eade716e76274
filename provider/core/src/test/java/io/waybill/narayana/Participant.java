package io.waybill.narayana;

import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;

/** Another resource in a transaction, which makes it commit in two phases and acts when its turn comes. */
class Participant implements XAResource {
    void whenPreparing() throws XAException {}

    void whenCommitting() {}

    @Override
    public int prepare(Xid xid) throws XAException {
        whenPreparing();
        return XA_OK;
    }

    @Override
    public void commit(Xid xid, boolean onePhase) {
        whenCommitting();
    }

    @Override
    public void start(Xid xid, int flags) {}

    @Override
    public void end(Xid xid, int flags) {}

    @Override
    public void rollback(Xid xid) {}

    @Override
    public void forget(Xid xid) {}

    @Override
    public Xid[] recover(int flags) {
        return new Xid[0];
    }

    @Override
    public boolean isSameRM(XAResource other) {
        return equals(other);
    }

    @Override
    public int getTransactionTimeout() {
        return 0;
    }

    @Override
    public boolean setTransactionTimeout(int seconds) {
        return false;
    }
}
