package io.waybill.containers.probe;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.jms.MessageListener;

@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = "java:app/prices"),
            @ActivationConfigProperty(propertyName = "connectionFactoryLookup", propertyValue = "jms/waybill"),
            @ActivationConfigProperty(propertyName = "subscriptionDurability", propertyValue = "Durable"),
            @ActivationConfigProperty(propertyName = "subscriptionName", propertyValue = "shared")
        })
public class SharedSubscriber extends Subscriber implements MessageListener {
    public SharedSubscriber() {
        super("shared");
    }
}
