package io.waybill.examples.camel;

import io.waybill.Msmq;
import io.waybill.WaybillConnectionFactory;
import jakarta.jms.Message;
import java.util.List;
import org.apache.camel.CamelContext;
import org.apache.camel.ConsumerTemplate;
import org.apache.camel.ExchangePattern;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.jms.JmsComponent;
import org.apache.camel.component.jms.JmsMessage;
import org.apache.camel.impl.DefaultCamelContext;
import org.springframework.jms.connection.CachingConnectionFactory;

/** Prices each order by request and reply, forwards it or rejects it, and tells its sender which. */
public final class OrderRoutes extends RouteBuilder {
    @Override
    public void configure() {
        from("direct:place")
                .setHeader(Msmq.LABEL, body())
                .to(ExchangePattern.InOut, "jms:prices")
                .removeHeaders("JMS*", Msmq.LABEL)
                .setHeader(Msmq.ACKNOWLEDGE, constant("FULL_RECEIVE"))
                .setHeader(Msmq.ADMIN_QUEUE, constant("acks"))
                .to(ExchangePattern.InOnly, "jms:orders");

        from("jms:orders?transacted=true")
                .choice()
                .when(body().startsWith("anvil"))
                .to("jms:shipments")
                .otherwise()
                .process(exchange -> {
                    Message order = ((JmsMessage) exchange.getIn()).getJmsMessage();
                    Msmq.reject(order, "Not in stock.");
                });

        from("jms:prices").transform().simple("${body} at 40.00");

        // An acknowledgment's JMSReplyTo is the original's queue, and Camel would answer there.
        from("jms:acks?disableReplyTo=true")
                .transform()
                .simple("${header.JMS_MSMQ_Label}: ${header.JMS_MSMQ_ClassName}")
                .to("seda:news");
    }

    public static void main(String[] arguments) throws Exception {
        try (var waybill = new WaybillConnectionFactory("waybill:mem:camel");
                CamelContext camel = new DefaultCamelContext()) {
            JmsComponent jms = JmsComponent.jmsComponent(new CachingConnectionFactory(waybill));
            camel.addComponent("jms", jms);
            camel.addRoutes(new OrderRoutes());
            camel.start();

            ConsumerTemplate results = camel.createConsumerTemplate();
            for (String item : List.of("anvil", "unicorn")) {
                camel.createProducerTemplate().sendBody("direct:place", item);
                System.out.println(results.receiveBody("seda:news", 60_000));
            }
            System.out.println("shipped " + results.receiveBody("jms:shipments", 60_000));
        }
    }
}
