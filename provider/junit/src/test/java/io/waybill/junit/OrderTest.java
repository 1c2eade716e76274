package io.waybill.junit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.waybill.Admin;
import io.waybill.Msmq;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** The examples of docs/testing.md. */
@WaybillTest
class OrderTest {
    @Test
    void anOrderArrives(ConnectionFactory factory) {
        try (JMSContext jms = factory.createContext()) {
            Queue orders = jms.createQueue("orders");
            jms.createProducer().send(orders, "one anvil");

            assertEquals("one anvil", jms.createConsumer(orders).receiveBodyNoWait(String.class));
        }
    }

    @Test
    void anOrderThatNobodyReceivesInADayIsReported(TestQueueManager waybill) throws JMSException {
        try (JMSContext jms = waybill.connectionFactory().createContext()) {
            jms.createProducer()
                    .setTimeToLive(Duration.ofDays(1).toMillis())
                    .setProperty(Msmq.ACKNOWLEDGE, Msmq.ACK_NACK_RECEIVE)
                    .setProperty(Msmq.ADMIN_QUEUE, "acks")
                    .send(jms.createQueue("orders"), "one anvil");
            JMSConsumer acks = jms.createConsumer(jms.createQueue("acks"));

            waybill.advance(Duration.ofHours(23));
            assertNull(acks.receiveNoWait());

            waybill.advance(Duration.ofHours(1));
            assertEquals("NACK_RECEIVE_TIMEOUT", acks.receiveNoWait().getStringProperty(Msmq.CLASS_NAME));
        }
    }

    @Test
    void anOrderInHandAtACrashComesAgain(TestQueueManager waybill) throws JMSException {
        JMSContext before = waybill.connectionFactory().createContext(JMSContext.CLIENT_ACKNOWLEDGE);
        Queue orders = before.createQueue("orders");
        before.createProducer().send(orders, "one anvil");
        before.createConsumer(orders).receiveNoWait();

        waybill.crashAndRestart();

        try (JMSContext after = waybill.connectionFactory().createContext()) {
            assertTrue(after.createConsumer(orders).receiveNoWait().getJMSRedelivered());
        }
    }

    @Test
    @WaybillTest("queue.orders.maxDeliveries=1")
    void anOrderThatFailsIsDeadLettered(ConnectionFactory factory, Admin admin) throws JMSException {
        try (JMSContext jms = factory.createContext(JMSContext.SESSION_TRANSACTED)) {
            Queue orders = jms.createQueue("orders");
            jms.createProducer().send(orders, "one anvil");
            jms.commit();
            jms.createConsumer(orders).receiveNoWait();
            jms.rollback();
        }

        assertEquals(1, admin.queue(Msmq.SYSTEM_DEADXACT).messages());
    }
}
