package io.waybill.containers.probe;

import jakarta.ejb.EJBException;
import jakarta.inject.Inject;
import jakarta.jms.JMSConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

/** Reports each price under its bean's name, after failing at the first try. */
public abstract class Subscriber implements MessageListener {
    @Inject
    @JMSConnectionFactory("jms/waybill")
    private JMSContext jms;

    private final String name;

    Subscriber(String name) {
        this.name = name;
    }

    @Override
    public void onMessage(Message message) {
        try {
            if (message.getBody(String.class).equals("ping")) {
                jms.createProducer().send(jms.createQueue(name + ".ready"), "pong");
                return;
            } else if (!message.getJMSRedelivered()) {
                throw new IllegalStateException("The first try fails.");
            }
            jms.createProducer().send(jms.createQueue("heard"), name + " " + Relay.describe(message));
        } catch (JMSException failure) {
            throw new EJBException(failure);
        }
    }
}
