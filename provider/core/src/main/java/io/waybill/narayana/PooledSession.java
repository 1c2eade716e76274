package io.waybill.narayana;

import io.waybill.jms.Fenced;
import io.waybill.managed.NamedResource;
import jakarta.jms.JMSException;
import jakarta.jms.XASession;
import jakarta.transaction.RollbackException;
import jakarta.transaction.Synchronization;
import jakarta.transaction.SystemException;
import jakarta.transaction.Transaction;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.jboss.tm.XAResourceWrapper;
import org.jspecify.annotations.Nullable;

/**
 * A real XA session, with a branch in each incomplete transaction that has used it. Narayana tells a resource nothing
 * of suspend and resume, so the session moves between its branches by itself, just before each send and receive.
 */
final class PooledSession {
    private final PooledConnection connection;
    private final XASession session;
    private final XAResource resource;
    private final Recovery recovery;
    private final Map<Transaction, Branch> branches = new ConcurrentHashMap<>();
    private final AtomicBoolean lent = new AtomicBoolean(true);

    /** The branch that the real session is associated with. It and the branches' state are guarded by this. */
    private @Nullable Branch active;

    private @Nullable Thread worker;

    PooledSession(PooledConnection connection, XASession session, Recovery recovery) {
        this.connection = connection;
        this.session = session;
        this.resource = session.getXAResource();
        this.recovery = recovery;
    }

    XASession session() {
        return session;
    }

    boolean isIn(Transaction transaction) {
        return branches.containsKey(transaction);
    }

    boolean isInAnyBut(@Nullable Transaction transaction) {
        return branches.keySet().stream().anyMatch(other -> !other.equals(transaction));
    }

    /** Takes the session, unless a borrower or another transaction has it. */
    boolean lendTo(@Nullable Transaction transaction) {
        return !isInAnyBut(transaction) && lent.compareAndSet(false, true);
    }

    void giveBack() {
        lent.set(false);
        connection.released(this);
    }

    /** Makes the work that follows part of {@code transaction}, or of none. */
    void follow(@Nullable Transaction transaction) throws JMSException {
        if (transaction == null) {
            leaveAll();
            return;
        }
        Branch branch = branches.get(transaction);
        if (branch == null) {
            enlist(transaction);
        } else {
            branch.rejoin();
        }
    }

    private void enlist(Transaction transaction) throws JMSException {
        Branch branch = new Branch(transaction);
        branches.put(transaction, branch);
        Exception cause;
        try {
            // In this order, a transaction that accepts the resource is sure to report its completion.
            Transactions.watch(branch);
            if (transaction.enlistResource(branch)) {
                return;
            }
            cause = Objects.requireNonNullElseGet(branch.failure, RollbackException::new);
        } catch (RollbackException | SystemException | IllegalStateException refused) {
            cause = refused;
        }
        branch.complete();
        throw Transactions.cannotJoin(cause);
    }

    /** Rolls back the branches that Narayana has not begun to complete, which would hold messages until they time out. */
    synchronized void abandonBranches() {
        branches.values().forEach(Branch::abandon);
    }

    private synchronized void leaveAll() {
        leave();
        // The fence is for a thread that does not know that its transaction is over, and this one has none.
        ((Fenced) session).liftFence();
    }

    private synchronized void leave() {
        if (active != null) {
            active.dissociate(XAResource.TMSUCCESS);
        }
    }

    /** This session's part in one transaction. */
    private final class Branch extends NamedResource implements XAResourceWrapper, Synchronization {
        private final Transaction transaction;
        private @Nullable Xid xid;
        private boolean ended;
        private volatile boolean mayBePrepared;
        private volatile @Nullable XAException failure;

        Branch(Transaction transaction) {
            super(recovery.getJndiName());
            this.transaction = transaction;
        }

        @Override
        protected void call(Call call) throws XAException {
            try {
                call.on(resource);
            } catch (XAException refused) {
                if (mayBePrepared && refused.errorCode == XAException.XAER_RMFAIL) {
                    recovery.hurry();
                }
                throw refused;
            }
        }

        @Override
        public int prepare(Xid preparing) throws XAException {
            mayBePrepared = true;
            return super.prepare(preparing);
        }

        @Override
        public void rollback(Xid rollingBack) throws XAException {
            if (mayBePrepared) {
                super.rollback(rollingBack);
            } else {
                rollBackUnprepared(rollingBack);
            }
        }

        private void rollBackUnprepared(Xid unprepared) {
            try {
                resource.rollback(unprepared);
            } catch (XAException unreachable) {
                // Nothing can commit it any more, but Narayana would report its outcome as unknown.
            }
        }

        @Override
        public void start(Xid started, int flags) throws XAException {
            synchronized (PooledSession.this) {
                xid = started;
                associate(flags);
            }
        }

        void rejoin() throws JMSException {
            synchronized (PooledSession.this) {
                try {
                    associate(TMJOIN);
                } catch (XAException refused) {
                    throw Transactions.cannotJoin(refused);
                }
            }
        }

        private void associate(int flags) throws XAException {
            if (ended) {
                throw new XAException(XAException.XA_RBROLLBACK);
            }
            // The real session tells an outsider's rollback by the thread that started the association.
            if (!equals(active) || !Thread.currentThread().equals(worker)) {
                leave();
                try {
                    resource.setTransactionTimeout(getTransactionTimeout());
                    resource.start(xid, flags);
                    active = this;
                    worker = Thread.currentThread();
                } catch (XAException refused) {
                    failure = refused;
                    throw refused;
                }
            }
        }

        /** Keeps a failure for {@link #end}, since it concerns this transaction and not the one that is moving in. */
        void dissociate(int flags) {
            if (equals(active)) {
                active = null;
                try {
                    resource.end(xid, flags);
                } catch (XAException refused) {
                    failure = refused;
                }
            }
        }

        @Override
        public void end(Xid ending, int flags) throws XAException {
            synchronized (PooledSession.this) {
                ended = true;
                dissociate(flags);
            }
            XAException earlier = failure;
            if (earlier != null && flags != TMFAIL) {
                // Of the errors that end may give, only this kind makes Narayana roll the branch back in every case.
                throw (XAException) new XAException(XAException.XA_RBROLLBACK).initCause(earlier);
            }
        }

        void abandon() {
            if (!ended && xid != null) {
                ended = true;
                failure = new XAException("The connection factory was closed.");
                dissociate(TMFAIL);
                rollBackUnprepared(xid);
            }
        }

        @Override
        public void beforeCompletion() {}

        @Override
        public void afterCompletion(int status) {
            complete();
        }

        void complete() {
            synchronized (PooledSession.this) {
                ended = true;
                dissociate(TMFAIL);
            }
            if (branches.remove(transaction, this)) {
                connection.released(PooledSession.this);
            }
        }
    }
}
