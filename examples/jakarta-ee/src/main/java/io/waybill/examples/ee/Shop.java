package io.waybill.examples.ee;

import jakarta.ejb.Stateless;
import jakarta.inject.Inject;
import jakarta.jms.JMSConnectionFactory;
import jakarta.jms.JMSContext;

/** Sends each order in a container transaction, and asks to have it back if it fails. */
@Stateless
public class Shop {
    @Inject
    @JMSConnectionFactory("jms/waybill")
    @SuppressWarnings("NullAway.Init")
    private JMSContext jms;

    public void order(String item) {
        jms.createProducer()
                .setProperty("JMS_MSMQ_Journal", "DEADLETTER")
                .setProperty("JMS_MSMQ_DeadLetterQueue", "orders.dead")
                .send(jms.createQueue("orders"), item);
    }
}
