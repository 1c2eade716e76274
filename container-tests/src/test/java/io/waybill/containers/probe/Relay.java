package io.waybill.containers.probe;

import jakarta.annotation.Resource;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.EJBException;
import jakarta.ejb.MessageDriven;
import jakarta.ejb.MessageDrivenContext;
import jakarta.inject.Inject;
import jakarta.jms.Destination;
import jakarta.jms.JMSConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;

/** Passes each message on with its delivery count, and then fails if the text tells it to. */
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destination", propertyValue = "in"),
            @ActivationConfigProperty(propertyName = "destinationType", propertyValue = "jakarta.jms.Queue"),
            @ActivationConfigProperty(propertyName = "useJNDI", propertyValue = "false"),
            @ActivationConfigProperty(propertyName = "maxSession", propertyValue = "4")
        })
public class Relay implements MessageListener {
    private static final CyclicBarrier MEETING = new CyclicBarrier(4);

    @Resource
    private MessageDrivenContext container;

    @Inject
    @JMSConnectionFactory("jms/waybill")
    private JMSContext jms;

    static String describe(Message message) throws JMSException {
        return message.getBody(String.class) + " #" + message.getIntProperty("JMSXDeliveryCount");
    }

    @Override
    public void onMessage(Message message) {
        try {
            String text = message.getBody(String.class);
            Ledger.recordIfAsked(text);
            Destination next = message.getJMSReplyTo() != null ? message.getJMSReplyTo() : jms.createQueue("out");
            jms.createProducer().send(next, describe(message));
            if (text.equals("throw")) {
                throw new IllegalStateException("The message said so.");
            } else if (text.equals("roll back") || (text.equals("roll back once") && !message.getJMSRedelivered())) {
                container.setRollbackOnly();
            } else if (text.equals("meet")) {
                MEETING.await(60, TimeUnit.SECONDS);
            }
        } catch (Exception failure) {
            throw new EJBException(failure);
        }
    }
}
