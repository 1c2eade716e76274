package io.waybill.benchmarks.workload;

import com.arjuna.ats.arjuna.common.CoreEnvironmentBeanException;
import com.arjuna.ats.arjuna.common.arjPropertyManager;
import com.arjuna.ats.internal.arjuna.utils.UuidProcessId;
import jakarta.transaction.TransactionManager;
import java.nio.file.Path;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;

/** Enlists every provider's resource in Narayana in the same way, beside a second branch. */
final class NarayanaCoordinator implements XaWorkers.Coordinator {
    private final TransactionManager manager;

    private NarayanaCoordinator(Path log) throws CoreEnvironmentBeanException {
        arjPropertyManager.getObjectStoreEnvironmentBean().setObjectStoreDir(log.toString());
        arjPropertyManager.getCoreEnvironmentBean().setNodeIdentifier("benchmark");
        // The defaults of these two each open a listening socket.
        arjPropertyManager.getCoreEnvironmentBean().setProcessImplementation(new UuidProcessId());
        arjPropertyManager.getCoordinatorEnvironmentBean().setTransactionStatusManagerEnable(false);
        manager = com.arjuna.ats.jta.TransactionManager.transactionManager();
    }

    static Outcome run(Trial trial) throws Exception {
        return new XaWorkers(new NarayanaCoordinator(trial.job().directory().resolve("narayana"))).run(trial);
    }

    @Override
    public void transact(XAResource resource, Trial.Task work) throws Exception {
        manager.begin();
        if (!manager.getTransaction().enlistResource(resource)
                || !manager.getTransaction().enlistResource(new AgreeingResource())) {
            throw new IllegalStateException("Narayana could not enlist the session");
        }
        work.run();
        manager.commit();
    }

    /** Stands for a database that costs nothing. With one branch alone, Narayana would neither prepare nor log. */
    static final class AgreeingResource implements XAResource {
        @Override
        public void start(Xid branch, int flags) {}

        @Override
        public void end(Xid branch, int flags) {}

        @Override
        public int prepare(Xid branch) {
            return XA_OK;
        }

        @Override
        public void commit(Xid branch, boolean onePhase) {}

        @Override
        public void rollback(Xid branch) {}

        @Override
        public void forget(Xid branch) {}

        @Override
        public Xid[] recover(int flags) {
            return new Xid[0];
        }

        @Override
        public boolean isSameRM(XAResource other) {
            return false;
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
}
