package io.waybill.examples;

import io.waybill.narayana.NarayanaConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.transaction.UserTransaction;

/** The least that sends in a Narayana transaction. */
public final class SendInTransaction {
    private SendInTransaction() {}

    public static void main(String[] arguments) throws Exception {
        DataDirectory.startAfresh();
        try (var factory = new NarayanaConnectionFactory("waybill:file:target/data/waybill")) {
            UserTransaction transaction = com.arjuna.ats.jta.UserTransaction.userTransaction();
            transaction.begin();
            try (JMSContext jms = factory.createContext()) {
                jms.createProducer().send(jms.createQueue("orders"), "one anvil");
            }
            transaction.commit();

            try (JMSContext jms = factory.createContext()) {
                System.out.println(jms.createConsumer(jms.createQueue("orders")).receiveBody(String.class, 5_000));
            }
        }
    }
}
