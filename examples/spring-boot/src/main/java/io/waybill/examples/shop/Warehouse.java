package io.waybill.examples.shop;

import io.waybill.Msmq;
import jakarta.jms.JMSException;
import jakarta.jms.TextMessage;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jms.annotation.JmsListener;
import org.springframework.stereotype.Service;

/** Ships what it stocks and rejects the rest. It could as well be another application. */
@Service
class Warehouse {
    private final JdbcClient database;

    Warehouse(JdbcClient database) {
        this.database = database;
    }

    @JmsListener(destination = "orders")
    void ship(TextMessage order) throws JMSException {
        if (order.getText().equals("anvil")) {
            database.sql("insert into shipments values (?)")
                    .param(order.getStringProperty(Msmq.LABEL))
                    .update();
        } else {
            Msmq.reject(order, "We stock no " + order.getText() + ".");
        }
    }
}
