package io.waybill.benchmarks.workload;

import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import javax.naming.NamingException;

/** The seconds from the JVM's launch until one message has been sent and received. */
final class FirstMessage implements Workload {
    @Override
    public Outcome run(Trial trial) throws JMSException, NamingException {
        Session session = trial.session(Session.AUTO_ACKNOWLEDGE);
        Queue queue = trial.queue("first");
        Payload payload = new Payload(trial);
        session.createProducer(queue).send(payload.create(session, 1));
        if (payload.read(trial.receive(session.createConsumer(queue))) != 1) {
            throw new IllegalStateException("the message that arrived is not the one that was sent");
        }
        return Outcome.of(trial.job().secondsSinceLaunch());
    }
}
