package io.waybill.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.Msmq;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.util.List;
import org.apache.camel.CamelContext;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.jms.JmsComponent;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.jms.annotation.JmsListener;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.messaging.handler.annotation.SendTo;

/** Each forwarder sends outside a transaction, where an inherited dead-letter queue would be refused. */
class ForwardingTest extends Site {
    static class Forwarders {
        @Autowired
        JmsTemplate template;

        @JmsListener(destination = "orders")
        @SendTo("between")
        org.springframework.messaging.Message<String> copyingHeaders(
                org.springframework.messaging.Message<String> order) {
            return order;
        }

        @JmsListener(destination = "between")
        void asItIs(Message order) {
            template.send("shipments", session -> order);
        }
    }

    @ParameterizedTest
    @EnumSource
    void springForwardsAMessageWithoutItsRequests(Transport transport) throws Exception {
        run(Forwarders.class, at(transport), "spring.jms.listener.session.transacted=false");

        assertForwardedWithoutRequests(transport, "orders");
        assertForwardedWithoutRequests(transport, "between");
    }

    @ParameterizedTest
    @EnumSource
    void camelForwardsAMessageWithoutItsRequests(Transport transport) throws Exception {
        JmsComponent jms = JmsComponent.jmsComponentAutoAcknowledge(factory(transport));
        jms.setReceiveTimeout(50);
        CamelContext camel = own(new DefaultCamelContext());
        camel.addComponent("jms", jms);
        RouteBuilder.addRoutes(camel, routes -> {
            routes.from("jms:orders").convertBodyTo(String.class).to("jms:shipments");
            routes.from("jms:raw?mapJmsMessage=false").to("jms:shipments?forceSendOriginalMessage=true");
        });
        camel.start();

        assertForwardedWithoutRequests(transport, "orders");
        assertForwardedWithoutRequests(transport, "raw");
    }

    private void assertForwardedWithoutRequests(Transport transport, String entrance) throws JMSException {
        Message order;
        try (JMSContext jms = factory(transport).createContext(JMSContext.SESSION_TRANSACTED)) {
            order = jms.createTextMessage("one anvil");
            jms.createProducer()
                    .setProperty(Msmq.ACKNOWLEDGE, Msmq.ACK_FULL_RECEIVE | Msmq.ACK_POS_ARRIVAL)
                    .setProperty(Msmq.ADMIN_QUEUE, "acks")
                    .setProperty(Msmq.JOURNAL, Msmq.DEADLETTER)
                    .setProperty(Msmq.DEAD_LETTER_QUEUE, "dead")
                    .setProperty(Msmq.LABEL, "order 7")
                    .send(jms.createQueue(entrance), order);
            jms.commit();
        }
        until(() -> depth("shipments") == 1 && depth(entrance) == 0);

        Message forwarded = drain("shipments").get(0);
        until(() -> depth("shipments") == 0);
        assertThat(forwarded.getBody(String.class)).isEqualTo("one anvil");
        assertThat(forwarded.getStringProperty(Msmq.LABEL)).isEqualTo("order 7");
        assertThat(forwarded.getStringProperty(Msmq.DEAD_LETTER_QUEUE)).isNull();
        List<Message> acknowledgments = drain("acks");
        assertThat(acknowledgments)
                .extracting(ack -> ack.getStringProperty(Msmq.CLASS_NAME) + " " + ack.getJMSCorrelationID())
                .containsExactly(
                        "ACK_REACH_QUEUE " + order.getJMSMessageID(), "ACK_RECEIVE " + order.getJMSMessageID());
    }
}
