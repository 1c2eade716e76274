package shop;

import io.waybill.Msmq;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.jms.annotation.JmsListener;
import org.springframework.jms.core.JmsTemplate;

/** Sends an order to its own listener, and expects the acknowledgment. */
@SpringBootApplication
public class Main {
    @JmsListener(destination = "orders")
    void ship(String order) {
        System.out.println("shipping " + order + ", beside H2 at " + Main.class.getResource("/org/h2/Driver.class"));
    }

    public static void main(String[] arguments) throws JMSException {
        try (var context = SpringApplication.run(
                Main.class, "--waybill.url=waybill:file:target/data", "--waybill.disk-reserve=0")) {
            JmsTemplate jms = context.getBean(JmsTemplate.class);
            jms.convertAndSend("orders", "one anvil", message -> {
                message.setIntProperty(Msmq.ACKNOWLEDGE, Msmq.ACK_FULL_RECEIVE);
                message.setStringProperty(Msmq.ADMIN_QUEUE, "acks");
                return message;
            });
            jms.setReceiveTimeout(60_000);
            Message acknowledgment = jms.receive("acks");
            if (!"ACK_RECEIVE".equals(acknowledgment.getStringProperty(Msmq.CLASS_NAME))) {
                throw new AssertionError(acknowledgment);
            }
        }
    }
}
