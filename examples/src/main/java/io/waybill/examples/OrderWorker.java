package io.waybill.examples;

import io.waybill.narayana.NarayanaConnectionFactory;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import jakarta.transaction.TransactionManager;
import java.io.IOException;

/** Moves orders from a queue into a database exactly once, although the first try at each one fails halfway. */
public final class OrderWorker {
    private OrderWorker() {}

    public static void main(String[] arguments) throws Exception {
        DataDirectory.startAfresh();
        try (var factory = new NarayanaConnectionFactory("waybill:file:target/data/waybill");
                var database = new OrderDatabase()) {
            try (JMSContext jms = factory.createContext()) {
                jms.createProducer().send(jms.createQueue("orders"), "one anvil");
                jms.createProducer().send(jms.createQueue("orders"), "two hammers");
            }
            drain(factory, database);
            System.out.println("database: " + database.items());
        }
    }

    private static void drain(ConnectionFactory factory, OrderDatabase database) throws Exception {
        TransactionManager transactions = com.arjuna.ats.jta.TransactionManager.transactionManager();
        Message order = null;
        do {
            transactions.begin();
            try (JMSContext jms = factory.createContext()) {
                order = jms.createConsumer(jms.createQueue("orders")).receive(1_000);
                if (order != null) {
                    database.insert(transactions.getTransaction(), order.getBody(String.class));
                    ship(order);
                }
            } catch (Exception failure) {
                transactions.rollback();
                System.out.println("rolled back: " + failure.getMessage());
                continue;
            }
            transactions.commit();
        } while (order != null);
    }

    private static void ship(Message order) throws Exception {
        if (!order.getJMSRedelivered()) {
            throw new IOException("the carrier did not answer about " + order.getBody(String.class));
        }
        System.out.println("shipped: " + order.getBody(String.class));
    }
}
