package io.waybill.containers.bench;

import jakarta.ejb.EJBException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.transaction.Status;
import jakarta.transaction.Synchronization;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;

/** One backlog on its way through a bean. A message counts when its transaction has committed. */
final class Trial {
    static volatile Trial current;

    final CountDownLatch gate = new CountDownLatch(1);
    final CountDownLatch outstanding;
    final Set<Integer> committed = ConcurrentHashMap.newKeySet();

    Trial(int messages) {
        outstanding = new CountDownLatch(messages);
    }

    /** Holds the bean until the whole backlog is there, and returns the message's body. */
    static String enter(Message message, TransactionSynchronizationRegistry transaction) {
        Trial trial = current;
        try {
            trial.gate.await();
            int number = message.getIntProperty("number");
            transaction.registerInterposedSynchronization(new Synchronization() {
                @Override
                public void beforeCompletion() {}

                @Override
                public void afterCompletion(int status) {
                    if (status == Status.STATUS_COMMITTED) {
                        trial.committed.add(number);
                        trial.outstanding.countDown();
                    }
                }
            });
            return message.getBody(String.class);
        } catch (InterruptedException | JMSException failure) {
            throw new EJBException(failure);
        }
    }
}
