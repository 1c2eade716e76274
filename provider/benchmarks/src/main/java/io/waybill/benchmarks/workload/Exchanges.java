package io.waybill.benchmarks.workload;

import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import java.util.List;
import java.util.concurrent.ExecutionException;
import javax.naming.NamingException;

/** The workloads that have one message under way at a time. */
final class Exchanges {
    /** Sends the message with the given id, and returns the id that came back. */
    private interface Exchange {
        long perform(long id) throws Exception;
    }

    private Exchanges() {}

    static Outcome requestAndReply(Trial trial) throws Exception {
        Queue requests = trial.queue("requests");
        respond(trial, requests);
        Session session = trial.session(Session.AUTO_ACKNOWLEDGE);
        MessageProducer producer = session.createProducer(requests);
        producer.setDeliveryMode(DeliveryMode.NON_PERSISTENT);
        Queue replies = session.createTemporaryQueue();
        MessageConsumer consumer = session.createConsumer(replies);
        Payload payload = new Payload(trial);
        return time(trial, id -> {
            Message request = payload.create(session, id);
            request.setJMSReplyTo(replies);
            producer.send(request);
            return payload.read(trial.receive(consumer));
        });
    }

    private static void respond(Trial trial, Queue requests) throws JMSException, NamingException {
        Session session = trial.session(Session.AUTO_ACKNOWLEDGE);
        MessageProducer producer = session.createProducer(null);
        producer.setDeliveryMode(DeliveryMode.NON_PERSISTENT);
        Payload payload = new Payload(trial);
        session.createConsumer(requests)
                .setMessageListener(request -> trial.attempt(() -> {
                    Message reply = payload.create(session, payload.read(request));
                    reply.setJMSCorrelationID(request.getJMSMessageID());
                    producer.send(request.getJMSReplyTo(), reply);
                }));
    }

    static Outcome connectionForEachMessage(Trial trial) throws Exception {
        Queue queue = trial.queue("connections");
        ConnectionFactory factory = trial.factory();
        Session session =
                Trial.session(trial.own(factory.createConnection(Job.USER, Job.PASSWORD)), Session.AUTO_ACKNOWLEDGE);
        MessageProducer producer = session.createProducer(queue);
        Payload payload = new Payload(trial);
        return time(trial, id -> {
            producer.send(payload.create(session, id));
            try (Connection connection = factory.createConnection(Job.USER, Job.PASSWORD)) {
                connection.start();
                Session receiving = Trial.session(connection, Session.AUTO_ACKNOWLEDGE);
                return payload.read(trial.receive(receiving.createConsumer(queue)));
            }
        });
    }

    private static Outcome time(Trial trial, Exchange exchange) throws InterruptedException, ExecutionException {
        Ledger ledger = new Ledger(1);
        Thread client = trial.spawn("client", () -> {
            while (trial.isRunning()) {
                ledger.arrived(exchange.perform(ledger.account(0).issue(0, 1)), 0);
            }
        });
        double rate = trial.rate(ledger::arrivals, List.of(client));
        ledger.audit();
        return Outcome.of(rate);
    }
}
