package io.waybill.benchmarks.workload;

import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import javax.naming.NamingException;

/** Requests MSMQ's arrival and receipt acknowledgments, consumes them, and accounts for both of each message. */
final class Acknowledgments {
    static final int EACH = 2;
    private static final String ID = "JMS_MSMQ_AppSpecific";
    private static final int ARRIVAL_AND_RECEIPT = 3;
    private static final int ACK_REACH_QUEUE = 0x0002;
    private static final int ACK_RECEIVE = 0x4000;

    final Ledger ledger;

    Acknowledgments(int producers) {
        ledger = new Ledger(producers);
    }

    static String adminQueue(int producer) {
        return "admin-" + producer;
    }

    void request(Message message, int producer, String adminQueue) throws JMSException {
        message.setIntProperty("JMS_MSMQ_Acknowledge", ARRIVAL_AND_RECEIPT);
        message.setStringProperty("JMS_MSMQ_AdminQueue", adminQueue);
        message.setIntProperty(ID, (int) ledger.account(producer).issue(0, EACH));
    }

    Thread startConsumer(Flow flow, int producer) throws JMSException, NamingException {
        Session session = flow.trial.session(Session.SESSION_TRANSACTED);
        MessageConsumer consumer = session.createConsumer(flow.trial.queue(adminQueue(producer)));
        return flow.trial.spawn("acknowledgment consumer", () -> {
            for (long received = 0; !flow.isDrained(); ) {
                Message message = consumer.receive(FlowConsumer.POLL_MS);
                if (message != null) {
                    ledger.arrived(message.getIntProperty(ID), slot(message.getIntProperty("JMS_MSMQ_Class")));
                    if (++received % ((long) EACH * flow.shape.batch) == 0) {
                        session.commit();
                    }
                }
            }
        });
    }

    private static int slot(int messageClass) {
        return switch (messageClass) {
            case ACK_REACH_QUEUE -> 0;
            case ACK_RECEIVE -> 1;
            default -> throw new IllegalStateException("an acknowledgment has the class " + messageClass);
        };
    }
}
