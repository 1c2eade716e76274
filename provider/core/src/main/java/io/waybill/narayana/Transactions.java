package io.waybill.narayana;

import static io.waybill.jms.errors.JmsErrors.causedBy;

import com.arjuna.ats.jta.TransactionManager;
import com.arjuna.ats.jta.common.jtaPropertyManager;
import jakarta.jms.JMSException;
import jakarta.jms.TransactionRolledBackException;
import jakarta.transaction.Status;
import jakarta.transaction.Synchronization;
import jakarta.transaction.SystemException;
import jakarta.transaction.Transaction;
import org.jspecify.annotations.Nullable;

/** The calling thread's transaction, in JMS's terms. */
final class Transactions {
    private Transactions() {}

    /**
     * Returns the thread's transaction. One that has rolled back still counts, so that work after a timeout is refused;
     * one that has committed does not, so that {@code afterCompletion} can send.
     */
    static @Nullable Transaction current() throws JMSException {
        try {
            Transaction transaction = TransactionManager.transactionManager().getTransaction();
            return transaction == null || transaction.getStatus() == Status.STATUS_COMMITTED ? null : transaction;
        } catch (SystemException failure) {
            throw causedBy(new JMSException("Narayana could not report this thread's transaction."), failure);
        }
    }

    /**
     * Has the thread's transaction report to {@code watcher}. Interposed, it may be added as late as a persistence
     * provider's flush, and hears of the end before the application does, which may want the connection then.
     */
    static void watch(Synchronization watcher) {
        jtaPropertyManager
                .getJTAEnvironmentBean()
                .getTransactionSynchronizationRegistry()
                .registerInterposedSynchronization(watcher);
    }

    static JMSException cannotJoin(Exception cause) {
        return causedBy(
                new TransactionRolledBackException("This thread's transaction takes no more work: it has timed out, is"
                        + " marked for rollback, or has lost the queue manager. Roll it back and begin another."),
                cause);
    }
}
