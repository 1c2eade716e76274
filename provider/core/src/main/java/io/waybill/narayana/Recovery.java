package io.waybill.narayana;

import com.arjuna.ats.arjuna.recovery.RecoveryManager;
import com.arjuna.ats.internal.jta.recovery.arjunacore.XARecoveryModule;
import com.arjuna.ats.internal.jta.resources.arjunacore.XAResourceRecord;
import com.arjuna.ats.jta.recovery.XAResourceRecoveryHelper;
import io.waybill.managed.RecoveryResource;
import io.waybill.settings.WaybillUrl;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.jboss.tm.XAResourceWrapper;

/** Offers one queue manager to Narayana's recovery. */
final class Recovery extends RecoveryResource implements XAResourceWrapper, XAResourceRecoveryHelper {
    /** Enough of Narayana's 10 s scans to pass its 20 s wait before an orphan's rollback, if the first misses us. */
    private static final int PROMPT_SCANS = 4;

    private final RecoveryManager manager;
    private final XARecoveryModule module;
    private final AtomicInteger scansLeft = new AtomicInteger();
    private volatile boolean nothingInDoubt;

    /** Registers with Narayana, and begins to settle what the last run left in doubt. */
    Recovery(WaybillUrl url) {
        super(url);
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
        } while (scansLeft.updateAndGet(left -> isClosed() || nothingInDoubt ? 0 : left - 1) > 0);
    }

    static void inBackground(Runnable work) {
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
        return isClosed() ? new XAResource[0] : new XAResource[] {this};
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
    public void close() {
        super.close();
        // Removal waits for a scan that is under way, which pauses for 10 s.
        inBackground(() -> module.removeXAResourceRecoveryHelper(this));
    }
}
