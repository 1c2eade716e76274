package io.waybill.examples.shop;

import io.waybill.MessageClass;
import io.waybill.Msmq;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jms.annotation.JmsListener;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Sends orders, and records the fate of each. */
@Service
public class Sales {
    static final String PLACED = "placed";

    private final JdbcClient database;
    private final JmsTemplate jms;

    Sales(JdbcClient database, JmsTemplate jms) {
        this.database = database;
        this.jms = jms;
    }

    /** Stores an order and sends it, both or neither, and returns its id. */
    @Transactional
    public String order(String item) {
        String id = UUID.randomUUID().toString();
        jms.convertAndSend("orders", item, message -> {
            message.setStringProperty(Msmq.LABEL, id);
            message.setIntProperty(Msmq.ACKNOWLEDGE, Msmq.ACK_POS_RECEIVE);
            message.setStringProperty(Msmq.ADMIN_QUEUE, "orders.acks");
            message.setIntProperty(Msmq.JOURNAL, Msmq.DEADLETTER);
            message.setStringProperty(Msmq.DEAD_LETTER_QUEUE, "orders.dead");
            return message;
        });
        database.sql("insert into orders values (?, ?, ?)")
                .params(id, item, PLACED)
                .update();
        return id;
    }

    @JmsListener(destination = "orders.acks")
    public void acknowledged(Message acknowledgment) throws JMSException {
        if (acknowledgment.getIntProperty(Msmq.CLASS) == MessageClass.ACK_RECEIVE.value()) {
            update(acknowledgment.getStringProperty(Msmq.LABEL), "shipped");
        }
    }

    @JmsListener(destination = "orders.dead")
    public void failed(Message order) throws JMSException {
        update(order.getStringProperty(Msmq.LABEL), "failed: " + order.getStringProperty(Msmq.REASON));
    }

    private void update(String id, String state) {
        database.sql("update orders set state = ? where id = ?")
                .params(state, id)
                .update();
    }

    public String stateOf(String id) {
        return database.sql("select state from orders where id = ?")
                .param(id)
                .query(String.class)
                .single();
    }
}
