package io.waybill.containers.probe;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.jms.MessageListener;

@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destination", propertyValue = "prices"),
            @ActivationConfigProperty(propertyName = "destinationType", propertyValue = "jakarta.jms.Topic"),
            @ActivationConfigProperty(propertyName = "subscriptionDurability", propertyValue = "Durable"),
            @ActivationConfigProperty(propertyName = "subscriptionName", propertyValue = "own"),
            @ActivationConfigProperty(propertyName = "clientId", propertyValue = "probe")
        })
public class DurableSubscriber extends Subscriber implements MessageListener {
    public DurableSubscriber() {
        super("durable");
    }
}
