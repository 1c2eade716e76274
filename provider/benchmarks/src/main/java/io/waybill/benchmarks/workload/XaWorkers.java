package io.waybill.benchmarks.workload;

import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.XASession;
import java.util.ArrayList;
import java.util.List;
import javax.naming.NamingException;
import javax.transaction.xa.XAResource;

/** Workers that each receive a message and send another in one two-phase transaction, on a queue of their own. */
final class XaWorkers implements Workload {
    /** Runs work in a transaction that has the resource as a branch. */
    interface Coordinator {
        void transact(XAResource resource, Trial.Task work) throws Exception;
    }

    private static final int WORKERS = 16;
    private static final int QUEUED_FOR_EACH = 20;

    private final Coordinator coordinator;
    private final Ledger ledger = new Ledger(WORKERS);

    XaWorkers(Coordinator coordinator) {
        this.coordinator = coordinator;
    }

    @Override
    public Outcome run(Trial trial) throws Exception {
        List<Thread> workers = new ArrayList<>();
        for (int index = 0; index < WORKERS; index++) {
            workers.add(trial.spawn("worker", worker(trial, index)));
        }
        double rate = trial.rate(ledger::arrivals, workers);
        ledger.audit();
        return Outcome.of(rate);
    }

    private Trial.Task worker(Trial trial, int index) throws JMSException, NamingException {
        XASession session = trial.xaSession();
        XAResource resource = session.getXAResource();
        Queue queue = trial.queue("xa-" + index);
        MessageProducer producer = session.createProducer(queue);
        MessageConsumer consumer = session.createConsumer(queue);
        Payload payload = new Payload(trial);
        Trial.Task send = () ->
                producer.send(payload.create(session, ledger.account(index).issue(index, 1)));
        Trial.Task receive = () -> ledger.arrived(payload.read(trial.receive(consumer)), index);
        return () -> {
            coordinator.transact(resource, () -> repeat(send));
            while (trial.isRunning()) {
                coordinator.transact(resource, () -> {
                    receive.run();
                    send.run();
                });
            }
            coordinator.transact(resource, () -> repeat(receive));
        };
    }

    private static void repeat(Trial.Task task) throws Exception {
        for (int done = 0; done < QUEUED_FOR_EACH; done++) {
            task.run();
        }
    }
}
