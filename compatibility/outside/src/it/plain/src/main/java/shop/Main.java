package shop;

import io.waybill.Msmq;
import io.waybill.WaybillConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;

/** Sends an order, restarts the queue manager, receives the order, and expects its acknowledgment. */
public class Main {
    private static final String URL = "waybill:file:target/data?diskReserve=0";

    public static void main(String[] arguments) throws JMSException {
        try (var factory = new WaybillConnectionFactory(URL);
                JMSContext jms = factory.createContext()) {
            jms.createProducer()
                    .setProperty(Msmq.ACKNOWLEDGE, Msmq.ACK_FULL_RECEIVE)
                    .setProperty(Msmq.ADMIN_QUEUE, "acks")
                    .send(jms.createQueue("orders"), "one anvil");
        }
        try (var factory = new WaybillConnectionFactory(URL);
                JMSContext jms = factory.createContext()) {
            String order = jms.createConsumer(jms.createQueue("orders")).receiveBody(String.class, 60_000);
            String fate =
                    jms.createConsumer(jms.createQueue("acks")).receive(60_000).getStringProperty(Msmq.CLASS_NAME);
            System.out.println(
                    order + ": " + fate + ", beside H2 at " + Main.class.getResource("/org/h2/Driver.class"));
            if (!"one anvil".equals(order) || !"ACK_RECEIVE".equals(fate)) {
                throw new AssertionError(order + ": " + fate);
            }
        }
    }
}
