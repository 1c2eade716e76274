package io.waybill.narayana;

import com.arjuna.ats.arjuna.recovery.RecoveryManager;
import com.arjuna.ats.internal.jta.recovery.arjunacore.XARecoveryModule;
import com.arjuna.ats.internal.jta.resources.arjunacore.XAResourceRecord;
import com.arjuna.ats.jta.recovery.XAResourceRecoveryHelper;
import io.waybill.WaybillConnectionFactory;
import io.waybill.settings.Setting;
import jakarta.jms.JMSException;
import jakarta.jms.XAConnection;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;

/**
 * Offers one queue manager to Narayana's recovery. Each call has a connection of its own, so neither a full pool nor a
 * restart of the queue manager stands in its way.
 */
final class Recovery extends NamedResource implements XAResourceRecoveryHelper {
    /** Enough of Narayana's 10 s scans to pass its 20 s wait before an orphan's rollback, if the first misses us. */
    private static final int PROMPT_SCANS = 4;

    private final WaybillConnectionFactory factory;
    private final RecoveryManager manager;
    private final XARecoveryModule module;
    private final AtomicInteger scansLeft = new AtomicInteger();
    private volatile boolean nothingInDoubt;
    private volatile boolean closed;

    /** Registers with Narayana, and begins to settle what the last run left in doubt. */
    Recovery(WaybillConnectionFactory factory, String name) {
        super(name);
        this.factory = factory;
        // The pool needs the client id, and the next scan is a better retry than holding up all of Narayana's recovery.
        factory.setProperty(Setting.CLIENT_ID.key(), "");
        factory.setProperty(Setting.RECONNECT.key(), "false");
        // Narayana's recovery thread is a daemon only if the thread that creates it is.
        manager = CompletableFuture.supplyAsync(RecoveryManager::manager, Recovery::inBackground)
                .join();
        module = XARecoveryModule.getRegisteredXARecoveryModule();
        if (module == null) {
            throw new IllegalStateException("Narayana is configured without XA recovery. Add "
                    + XARecoveryModule.class.getName() + " to RecoveryEnvironmentBean.recoveryModuleClassNames.");
        }
        warnIfLoggedWithoutName();
        module.addXAResourceRecoveryHelper(this);
        hurry();
    }

    private void warnIfLoggedWithoutName() {
        if (new XAResourceRecord(null, this, null, null).getJndiName() == null) {
            System.getLogger(Recovery.class.getName())
                    .log(
                            System.Logger.Level.WARNING,
                            "Narayana does not record resource names, so a crash just after a commit may leave a log"
                                    + " record that never clears. Create the factory before the first transaction.");
        }
    }

    /** Spares a branch in doubt the two minutes between Narayana's own scans. */
    void hurry() {
        nothingInDoubt = false;
        if (scansLeft.getAndSet(PROMPT_SCANS) == 0) {
            inBackground(this::scanUntilSettled);
        }
    }

    private void scanUntilSettled() {
        do {
            manager.scan();
        } while (scansLeft.updateAndGet(left -> closed || nothingInDoubt ? 0 : left - 1) > 0);
    }

    private static void inBackground(Runnable work) {
        Thread thread = new Thread(work, "waybill-recovery");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public boolean initialise(String parameters) {
        return true;
    }

    @Override
    public XAResource[] getXAResources() {
        return closed ? new XAResource[0] : new XAResource[] {this};
    }

    @Override
    public Xid[] recover(int flags) throws XAException {
        Xid[] prepared = super.recover(flags);
        if ((flags & TMSTARTRSCAN) != 0) {
            nothingInDoubt = prepared.length == 0;
        }
        return prepared;
    }

    @Override
    void call(Call call) throws XAException {
        try (XAConnection connection = connect()) {
            call.on(connection.createXASession().getXAResource());
        } catch (JMSException unreachable) {
            XAException failure = new XAException(unreachable.getMessage());
            failure.errorCode = XAException.XAER_RMFAIL;
            failure.initCause(unreachable);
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

    void close() {
        closed = true;
        // The first close cuts short a connect that is under way, and the second undoes one that got past it.
        factory.close();
        synchronized (this) {
            factory.close();
        }
        // Removal waits for a scan that is under way, which pauses for 10 s.
        inBackground(() -> module.removeXAResourceRecoveryHelper(this));
    }
}
