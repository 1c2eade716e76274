package io.waybill.containers.bench;

import jakarta.annotation.Resource;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.inject.Inject;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import jakarta.jms.Queue;
import jakarta.transaction.TransactionSynchronizationRegistry;

@MessageDriven(
        activationConfig =
                @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = "java:/jms/relay"))
public class RelayingBean implements MessageListener {
    @Resource
    private TransactionSynchronizationRegistry transaction;

    @Resource(lookup = "java:/jms/relayed")
    private Queue relayed;

    @Inject
    private JMSContext jms;

    @Override
    public void onMessage(Message message) {
        jms.createProducer().send(relayed, Trial.enter(message, transaction));
    }
}
