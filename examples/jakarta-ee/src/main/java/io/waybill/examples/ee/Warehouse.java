package io.waybill.examples.ee;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.EJBException;
import jakarta.ejb.MessageDriven;
import jakarta.inject.Inject;
import jakarta.jms.JMSConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

/** Turns an order into a shipment. The two commit together, or the order comes again. */
@MessageDriven(
        activationConfig = @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = "jms/orders"))
public class Warehouse implements MessageListener {
    @Inject
    @JMSConnectionFactory("jms/waybill")
    @SuppressWarnings("NullAway.Init")
    private JMSContext jms;

    @Override
    public void onMessage(Message order) {
        try {
            String item = order.getBody(String.class);
            jms.createProducer().send(jms.createQueue("shipments"), "shipped " + item);
            if (item.equals("unicorn")) {
                throw new IllegalStateException("No unicorn is in stock.");
            }
        } catch (JMSException unreadable) {
            throw new EJBException(unreadable);
        }
    }
}
