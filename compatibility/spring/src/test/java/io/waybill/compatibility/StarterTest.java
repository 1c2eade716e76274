package io.waybill.compatibility;

import static io.waybill.compatibility.Site.Transport.EMBEDDED;
import static io.waybill.compatibility.Site.Transport.NETWORK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.MeterRegistry;
import io.waybill.Admin;
import io.waybill.Msmq;
import io.waybill.WaybillConnectionFactory;
import io.waybill.metrics.WaybillMetrics;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import org.apache.camel.component.jms.JmsComponent;
import org.apache.camel.spring.SpringCamelContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.messaginghub.pooled.jms.JmsPoolConnectionFactory;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.jms.XAConnectionFactoryWrapper;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.expression.spel.standard.SpelExpressionParser;
import org.springframework.jms.annotation.JmsListener;
import org.springframework.jms.connection.CachingConnectionFactory;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.transaction.jta.JtaTransactionManager;

@ExtendWith(OutputCaptureExtension.class)
class StarterTest extends Site {
    @Test
    void anApplicationWithNoUrlFailsAndSaysWhatToSet(CapturedOutput output) {
        assertThatThrownBy(() -> run(Defaults.class)).isNotNull();

        assertThat(output).contains("APPLICATION FAILED TO START", "Set the property waybill.url");
    }

    @Test
    void anEmbeddedQueueManagerThatCannotOpenStopsTheApplication(CapturedOutput output) throws Exception {
        var notADirectory = Files.createFile(directory.resolve("file"));

        assertThatThrownBy(() -> run(Defaults.class, "waybill.url=waybill:file:" + notADirectory))
                .isNotNull();

        assertThat(output).contains("APPLICATION FAILED TO START", "change waybill.url");
    }

    @Test
    void propertiesReachTheFactoryAndTheCacheIsAsLargeAsThePool() {
        var context = run(Defaults.class, at(NETWORK), "waybill.pool-size=7");

        assertThat(context.getBean(WaybillConnectionFactory.class).toUrl()).endsWith("?poolSize=7");
        assertThat(templatesFactory(context))
                .isInstanceOfSatisfying(
                        CachingConnectionFactory.class,
                        cache -> assertThat(cache.getSessionCacheSize()).isEqualTo(7));
    }

    @Test
    void bootsSwitchesForTheCacheAndForHealthAreObeyed() {
        var context = run(
                Defaults.class, at(EMBEDDED), "spring.jms.cache.enabled=false", "management.health.jms.enabled=false");

        assertThat(templatesFactory(context)).isInstanceOf(WaybillConnectionFactory.class);
        assertThat(context.containsBean("jmsHealthIndicator")).isFalse();
    }

    static class Relay {
        @Autowired
        JmsTemplate template;

        @JmsListener(destination = "orders")
        void ship(Message order) throws JMSException {
            template.convertAndSend("shipments", "redelivered " + order.getJMSRedelivered());
            if (!order.getJMSRedelivered()) {
                throw new IllegalStateException("The first try fails after its send.");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void whatAListenerSendsThroughTheTemplateRollsBackWithItsMessage(boolean cached) throws Exception {
        send("orders", 1);
        run(Relay.class, at(NETWORK), "spring.jms.cache.enabled=" + cached);

        until(() -> depth("orders") == 0);

        assertThat(bodies("shipments")).containsExactly("redelivered true");
    }

    static class Asker {
        @Autowired
        JmsTemplate template;

        @JmsListener(destination = "orders")
        void ship(String order) throws JMSException {
            Message price = template.sendAndReceive("prices", session -> session.createTextMessage(order));
            template.convertAndSend("shipments", price.getBody(String.class), shipment -> {
                shipment.setIntProperty(Msmq.JOURNAL, Msmq.DEADLETTER);
                shipment.setStringProperty(Msmq.DEAD_LETTER_QUEUE, "dead");
                return shipment;
            });
        }

        @JmsListener(destination = "prices")
        String price(String order) {
            return order + " at 40.00";
        }
    }

    @Test
    void aListenerCanWaitForAReplyAndNameADeadLetterQueue() throws Exception {
        try (Admin admin = factory(EMBEDDED).admin()) {
            admin.createQueue("dead");
        }
        send("orders", 1);
        run(Asker.class, at(NETWORK));

        until(() -> depth("orders") == 0);

        assertThat(bodies("shipments")).containsExactly("0 at 40.00");
    }

    static class OwnPool {
        @Bean(destroyMethod = "stop")
        JmsPoolConnectionFactory pool(WaybillConnectionFactory waybill) {
            JmsPoolConnectionFactory pool = new JmsPoolConnectionFactory();
            pool.setConnectionFactory(waybill);
            return pool;
        }
    }

    @Test
    void anApplicationsOwnPoolIsUsed() throws Exception {
        var context = run(OwnPool.class, at(NETWORK));

        context.getBean(JmsTemplate.class).convertAndSend("orders", "one anvil");

        assertThat(templatesFactory(context)).isInstanceOf(JmsPoolConnectionFactory.class);
        assertThat(bodies("orders")).containsExactly("one anvil");
    }

    static class SecondQueueManager {
        @Bean(defaultCandidate = false)
        WaybillConnectionFactory archive() {
            return new WaybillConnectionFactory("waybill:mem:archive");
        }
    }

    @Test
    void aSecondFactoryThatIsNoDefaultLeavesTheFirstInPlace() throws Exception {
        run(SecondQueueManager.class, at(EMBEDDED)).getBean(JmsTemplate.class).convertAndSend("orders", "one anvil");

        assertThat(bodies("orders")).containsExactly("one anvil");
    }

    @Test
    void camelGetsTheSameFactoryAsTheTemplate() {
        var context = run(Defaults.class, at(EMBEDDED));
        SpringCamelContext camel = own(new SpringCamelContext(context));
        camel.start();

        assertThat(camel.getComponent("jms", JmsComponent.class).getConnectionFactory())
                .isSameAs(templatesFactory(context));
    }

    static class OtherJta {
        @Bean
        JtaTransactionManager transactionManager() {
            return new JtaTransactionManager() {
                @Override
                public void afterPropertiesSet() {}
            };
        }
    }

    static class OtherJtaWithWrapper extends OtherJta {
        @Bean
        XAConnectionFactoryWrapper wrapper() {
            return factory -> new OwnPool().pool((WaybillConnectionFactory) factory);
        }
    }

    @Test
    void anotherTransactionManagerWrapsTheFactoryOrTheApplicationIsRefused(CapturedOutput output) {
        assertThat(templatesFactory(run(OtherJtaWithWrapper.class, at(EMBEDDED))))
                .isInstanceOf(JmsPoolConnectionFactory.class);

        assertThatThrownBy(() -> run(OtherJta.class, at(EMBEDDED))).isNotNull();
        assertThat(output).contains("nothing to enlist Waybill");
    }

    @Test
    void healthFollowsAnOutageThatTheApplicationsConnectionWaitsOutAndShowsNoSecret() {
        var context = run(Defaults.class, at(NETWORK), "waybill.client-id=shop", "waybill.password=hunter2");
        context.getBean(JmsTemplate.class).convertAndSend("orders", "opens the cached connection");
        assertThat(health(context)).contains("UP", url(NETWORK)).doesNotContain("hunter2");

        crashServer();
        assertThat(health(context)).startsWith("DOWN").doesNotContain("hunter2");

        startServer();
        assertThat(health(context)).startsWith("UP");
    }

    @Test
    void healthIsDownWhenTheServerIsSilent() throws Exception {
        ServerSocket silent = own(new ServerSocket(0, 5, InetAddress.getLoopbackAddress()));
        var context = run(
                Defaults.class,
                "waybill.url=waybill://127.0.0.1:" + silent.getLocalPort(),
                "waybill.connect-timeout=1h");

        assertThat(health(context)).startsWith("DOWN");
    }

    @Test
    void metricsShowAQueuesDepth() {
        send("orders", 3);
        var context = run(Defaults.class, at(NETWORK));
        MeterRegistry registry = context.getBean(MeterRegistry.class);

        context.getBean(WaybillMetrics.class).refresh();
        assertThat(registry.get("waybill.queue.depth")
                        .tag("queue", "orders")
                        .gauge()
                        .value())
                .isEqualTo(3);
        assertThat(registry.get("waybill.up").gauge().value()).isOne();
    }

    /** The endpoint's classes differ between versions of Boot, so this goes by names. */
    private static String health(ApplicationContext context) {
        return new SpelExpressionParser()
                .parseExpression("{getBean('healthEndpoint').healthForPath('jms')}.![status.code + ' ' + details][0]")
                .getValue(context, String.class);
    }

    private static ConnectionFactory templatesFactory(ApplicationContext context) {
        return context.getBean(JmsTemplate.class).getConnectionFactory();
    }
}
