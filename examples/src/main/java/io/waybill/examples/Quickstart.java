package io.waybill.examples;

import io.waybill.Admin;
import io.waybill.Msmq;
import io.waybill.WaybillConnectionFactory;
import io.waybill.narayana.NarayanaConnectionFactory;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import jakarta.transaction.TransactionManager;
import java.util.Objects;
import javax.naming.Context;
import javax.naming.InitialContext;
import javax.naming.NamingException;

/** Follows three orders, and prints what their sender learns of each. The queues are named in jndi.properties. */
@SuppressWarnings("BanJNDI") // The names are constants, and the context holds only objects of its own.
public final class Quickstart {
    private final TransactionManager transactions = com.arjuna.ats.jta.TransactionManager.transactionManager();
    private final JMSContext jms;
    private final OrderDatabase database;
    private final Queue orders;
    private final Queue acknowledgments;
    private final Queue deadLetters;

    private Quickstart(Context jndi, JMSContext jms, OrderDatabase database) throws NamingException {
        this.jms = jms;
        this.database = database;
        orders = (Queue) jndi.lookup("orders");
        acknowledgments = (Queue) jndi.lookup("acknowledgments");
        deadLetters = (Queue) jndi.lookup("deadLetters");
    }

    public static void main(String[] arguments) throws Exception {
        DataDirectory.startAfresh();
        Context jndi = new InitialContext();
        try (var waybill = (WaybillConnectionFactory) jndi.lookup("XAConnectionFactory");
                var factory = new NarayanaConnectionFactory(waybill);
                Admin admin = factory.admin();
                JMSContext jms = factory.createContext();
                var database = new OrderDatabase()) {
            Quickstart story = new Quickstart(jndi, jms, database);
            // As in MSMQ, an application's dead-letter queue is never created for it.
            admin.createQueue(story.deadLetters.getQueueName());
            story.anOrderIsReceived();
            story.anOrderExpires();
            story.anOrderIsRefused();
        }
    }

    private void anOrderIsReceived() throws Exception {
        System.out.println("1. Narayana commits an order and its database row together.");
        transactions.begin();
        database.insert(transactions.getTransaction(), "one anvil");
        Message order = send("one anvil", Message.DEFAULT_TIME_TO_LIVE);
        transactions.commit();
        show("sent", order.getJMSMessageID());
        show("database", database.items());
        showAcknowledgment();

        System.out.println("\n2. The warehouse receives it, and the sender hears of that too.");
        transactions.begin();
        show("received", receive(orders).getBody(String.class));
        transactions.commit();
        showAcknowledgment();
    }

    private void anOrderExpires() throws Exception {
        System.out.println("\n3. A second order has one second to live, and nobody receives it.");
        transactions.begin();
        Message order = send("two ice sculptures", 1_000);
        transactions.commit();
        show("sent", order.getJMSMessageID());
        showAcknowledgment();
        showAcknowledgment();
        Message dead = receive(deadLetters);
        show("dead letter", dead.getBody(String.class) + ", in " + deadLetters.getQueueName());
        show("class", "%s (0x%X)".formatted(dead.getStringProperty(Msmq.CLASS_NAME), dead.getIntProperty(Msmq.CLASS)));
        show("reason", dead.getStringProperty(Msmq.REASON));
    }

    private void anOrderIsRefused() throws JMSException {
        System.out.println("\n4. The same send is tried outside a transaction.");
        try {
            show("sent", send("two ice sculptures", 1_000).getJMSMessageID());
        } catch (JMSRuntimeException refusal) {
            show("refused", refusal.getErrorCode());
            show("reason", String.valueOf(refusal.getMessage()));
        }
    }

    private Message send(String item, long timeToLiveMs) throws JMSException {
        Message order = jms.createTextMessage(item);
        order.setIntProperty(Msmq.ACKNOWLEDGE, Msmq.ACK_POS_ARRIVAL | Msmq.ACK_FULL_RECEIVE);
        order.setStringProperty(Msmq.ADMIN_QUEUE, acknowledgments.getQueueName());
        order.setIntProperty(Msmq.JOURNAL, Msmq.DEADLETTER);
        order.setStringProperty(Msmq.DEAD_LETTER_QUEUE, deadLetters.getQueueName());
        jms.createProducer().setTimeToLive(timeToLiveMs).send(orders, order);
        return order;
    }

    private Message receive(Queue queue) {
        try (JMSConsumer consumer = jms.createConsumer(queue)) {
            return Objects.requireNonNull(consumer.receive(30_000), "Nothing came to " + queue + " in 30 s.");
        }
    }

    private void showAcknowledgment() throws JMSException {
        Message acknowledgment = receive(acknowledgments);
        show(
                "acknowledgment",
                acknowledgment.getStringProperty(Msmq.CLASS_NAME) + " for " + acknowledgment.getJMSCorrelationID());
    }

    private static void show(String what, Object value) {
        System.out.printf("   %-15s %s%n", what, value);
    }
}
