package io.waybill.examples;

import io.waybill.Msmq;
import io.waybill.WaybillConnectionFactory;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import java.util.Objects;

/** A shop's application. Its queue manager is embedded, has no listener, and dials head office whenever it can. */
final class Shop implements AutoCloseable {
    private final WaybillConnectionFactory factory;
    private final JMSContext till;

    Shop(String name, String headOfficeUrl, String password) {
        factory = new WaybillConnectionFactory("waybill:file:target/data/" + name);
        factory.setProperty("name", name);
        factory.setProperty("peer.hq.url", headOfficeUrl);
        factory.setProperty("peer.hq.password", password);
        factory.setProperty("queue.failed-sales.kind", "any");
        till = factory.createContext(JMSContext.SESSION_TRANSACTED);
    }

    /** Returns as soon as the sale is on this shop's disk. */
    void sell(String item, long timeToLiveMs) {
        till.createProducer()
                .setProperty(Msmq.ACKNOWLEDGE, Msmq.ACK_FULL_RECEIVE)
                .setProperty(Msmq.ADMIN_QUEUE, "news")
                .setProperty(Msmq.JOURNAL, Msmq.DEADLETTER)
                .setProperty(Msmq.DEAD_LETTER_QUEUE, "failed-sales")
                .setProperty(Msmq.LABEL, item)
                .setTimeToLive(timeToLiveMs)
                .send(till.createQueue("queue://hq/sales"), item);
        till.commit();
    }

    Message take(String queue) {
        try (JMSConsumer consumer = till.createConsumer(till.createQueue(queue))) {
            Message message =
                    Objects.requireNonNull(consumer.receive(30_000), "Nothing came to " + queue + " in 30 s.");
            till.commit();
            return message;
        }
    }

    @Override
    public void close() {
        factory.close();
    }
}
