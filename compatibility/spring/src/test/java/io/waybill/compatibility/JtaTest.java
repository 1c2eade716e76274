package io.waybill.compatibility;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.arjuna.ats.arjuna.coordinator.TxControl;
import com.arjuna.ats.jta.common.jtaPropertyManager;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.transaction.Status;
import jakarta.transaction.Transaction;
import jakarta.transaction.TransactionManager;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jms.JmsException;
import org.springframework.jms.annotation.JmsListener;
import org.springframework.jms.config.JmsListenerEndpointRegistry;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.jms.listener.DefaultMessageListenerContainer;
import org.springframework.transaction.TransactionException;
import org.springframework.transaction.support.TransactionTemplate;

class JtaTest extends Site {
    private ConfigurableApplicationContext runWithJta(Class<?> beans, String... properties) {
        return run(
                beans,
                Stream.concat(Stream.of("spring.jta.enabled=true"), Stream.of(properties))
                        .toArray(String[]::new));
    }

    @Test
    void eachContextRecoversAsTheLogsOwnNodeAndNeverAsTheSharedOne() {
        for (int context = 0; context < 2; context++) {
            runWithJta(Defaults.class, at(Transport.EMBEDDED)).close();

            assertThat(TxControl.getXANodeName()).startsWith("waybill-");
            assertThat(jtaPropertyManager.getJTAEnvironmentBean().getXaRecoveryNodes())
                    .containsExactly(TxControl.getXANodeName());
        }
    }

    static class Slow {
        final List<Class<?>> refusals = new CopyOnWriteArrayList<>();
        private final AtomicBoolean first = new AtomicBoolean(true);

        @Autowired
        JmsTemplate template;

        @Autowired
        TransactionManager transactions;

        @JmsListener(destination = "orders")
        void process(Message order) throws Exception {
            if (first.getAndSet(false)) {
                Transaction transaction = transactions.getTransaction();
                until(() -> transaction.getStatus() == Status.STATUS_ROLLEDBACK);
                try {
                    template.convertAndSend("shipments", "late");
                } catch (JmsException refused) {
                    refusals.add(refused.getClass());
                }
            } else {
                template.convertAndSend("shipments", "redelivered " + order.getJMSRedelivered());
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aListenerThatOutlastsItsTransactionSendsNothingAndGetsTheMessageAgain(Transport transport) throws Exception {
        send("orders", 1);
        Slow listener = runWithJta(Slow.class, at(transport), "spring.transaction.default-timeout=1s")
                .getBean(Slow.class);

        until(() -> depth("orders") == 0);

        assertThat(listener.refusals).hasSize(1);
        assertThat(bodies("shipments")).containsExactly("redelivered true");
    }

    @ParameterizedTest
    @EnumSource
    void aPoolOfOneSurvivesAHundredTransactionsThatEndAroundEnlistment(Transport transport) throws Exception {
        var context = runWithJta(Defaults.class, at(transport), "waybill.pool-size=1");
        JmsTemplate template = context.getBean(JmsTemplate.class);
        TransactionTemplate transactions = context.getBean(TransactionTemplate.class);

        for (int round = 0; round < 100; round++) {
            int timing = round % 3;
            assertThatThrownBy(() -> transactions.executeWithoutResult(status -> {
                        CompletableFuture<Void> timeout = new CompletableFuture<>();
                        CompletableFuture<Void> reaped = timeout.thenRunAsync(reaper());
                        try {
                            if (timing < 2) {
                                timeout.complete(null);
                            }
                            if (timing == 0) {
                                reaped.join();
                            }
                            template.convertAndSend("orders", "doomed");
                        } finally {
                            timeout.complete(null);
                            reaped.join();
                        }
                    }))
                    .isInstanceOfAny(JmsException.class, TransactionException.class);
        }
        transactions.executeWithoutResult(status -> template.convertAndSend("orders", "good"));

        assertThat(bodies("orders")).containsExactly("good");
    }

    /** Returns what Narayana's timeout would do to this thread's transaction, which takes it a second at least. */
    private static Runnable reaper() {
        var action = (com.arjuna.ats.arjuna.AtomicAction) com.arjuna.ats.arjuna.coordinator.BasicAction.Current();
        return action::cancel;
    }

    static class Subscriber {
        final List<JMSException> failures = new CopyOnWriteArrayList<>();
        final List<String> prices = new CopyOnWriteArrayList<>();

        @Bean
        jakarta.jms.ExceptionListener failures() {
            return failures::add;
        }

        @JmsListener(id = "prices", destination = "prices", subscription = "till")
        void hear(String price) {
            prices.add(price);
        }
    }

    private ConfigurableApplicationContext subscribe(Transport transport, String clientId) {
        return runWithJta(
                Subscriber.class,
                at(transport),
                "waybill.client-id=" + clientId,
                "spring.jms.pub-sub-domain=true",
                "spring.jms.subscription-durable=true");
    }

    @ParameterizedTest
    @EnumSource
    void anUnsharedDurableListenerNeedsTheFactorysClientId(Transport transport) throws Exception {
        try (var anonymous = subscribe(transport, "")) {
            List<JMSException> failures = anonymous.getBean(Subscriber.class).failures;
            until(() -> !failures.isEmpty());
            assertThat(failures.get(0)).isInstanceOf(jakarta.jms.IllegalStateException.class);
        }

        var context = subscribe(transport, "shop");
        var container = (DefaultMessageListenerContainer)
                context.getBean(JmsListenerEndpointRegistry.class).getListenerContainer("prices");
        try (JMSContext jms = factory(transport).createContext();
                var admin = factory(transport).admin()) {
            until(() ->
                    admin.listQueues().stream().anyMatch(queue -> queue.name().endsWith(";shop;till")));
            container.stop();
            jms.createProducer().send(jms.createTopic("prices"), "while stopped");
            container.start();
            context.getBean(JmsTemplate.class).convertAndSend("prices", "through the same pool");
        }

        List<String> prices = context.getBean(Subscriber.class).prices;
        until(() -> prices.size() >= 2);
        assertThat(prices).containsExactly("while stopped", "through the same pool");
    }
}
