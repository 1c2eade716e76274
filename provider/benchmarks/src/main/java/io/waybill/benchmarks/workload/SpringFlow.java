package io.waybill.benchmarks.workload;

import jakarta.jms.ConnectionFactory;
import jakarta.jms.Message;
import jakarta.transaction.TransactionManager;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.jms.XAConnectionFactoryWrapper;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.jms.annotation.JmsListener;
import org.springframework.jms.connection.CachingConnectionFactory;
import org.springframework.jms.core.JmsTemplate;

/** A Boot application in which one thread sends with a {@code JmsTemplate} and one {@code @JmsListener} receives. */
@EnableAutoConfiguration
final class SpringFlow {
    private static final String QUEUE = "spring";
    /** Small, so that a slow listener has caught up soon after the time is over. */
    private static final int MOST_AHEAD = 1_000;

    private final Trial trial;
    private final @Nullable TransactionManager transactions;
    private final Ledger ledger = new Ledger(1);
    private final Payload received;

    SpringFlow(Trial trial, ObjectProvider<TransactionManager> transactions) {
        this.trial = trial;
        this.transactions = transactions.getIfAvailable();
        received = new Payload(trial);
    }

    /** Wraps a peer's factory as Boot's starter for Artemis does. Waybill's starter does that for Waybill. */
    static final class Peer {
        @Bean
        ConnectionFactory jmsConnectionFactory(Trial trial, ObjectProvider<XAConnectionFactoryWrapper> jta)
                throws Exception {
            XAConnectionFactoryWrapper wrapper = jta.getIfAvailable();
            return wrapper == null
                    ? new CachingConnectionFactory(trial.factory())
                    : wrapper.wrapConnectionFactory(trial.xaFactory());
        }
    }

    static Outcome withDefaults(Trial trial) throws Exception {
        return run(trial, Map.of("spring.jta.enabled", false));
    }

    static Outcome underJta(Trial trial) throws Exception {
        return run(
                trial,
                Map.of(
                        "narayana.log-dir",
                        trial.job().directory().resolve("narayana").toString(),
                        "narayana.node-identifier",
                        "benchmark",
                        "narayana.messaginghub.enabled",
                        true));
    }

    private static Outcome run(Trial trial, Map<String, Object> given) throws Exception {
        ConnectionFactory factory = trial.factory();
        boolean ours = factory.getClass().getName().startsWith("io.waybill.");
        Map<String, Object> properties = new HashMap<>(given);
        SpringApplication application = new SpringApplication(SpringFlow.class);
        if (!ours) {
            application.addPrimarySources(List.of(Peer.class));
            properties.put("spring.autoconfigure.exclude", "io.waybill.spring.WaybillAutoConfiguration");
        }
        application.setDefaultProperties(properties);
        application.setRegisterShutdownHook(false);
        application.addInitializers(context -> {
            context.getBeanFactory().registerSingleton("trial", trial);
            if (ours) {
                context.getBeanFactory().registerSingleton("waybill", factory);
            }
        });
        ConfigurableApplicationContext context = trial.own(application.run());
        return context.getBean(SpringFlow.class).measure(context.getBean(JmsTemplate.class));
    }

    private Outcome measure(JmsTemplate template) throws Exception {
        Ledger.Account account = ledger.account(0);
        Payload payload = new Payload(trial);
        Thread sender = trial.spawn("sender", () -> {
            while (trial.isRunning()) {
                if (transactions != null) {
                    transactions.begin();
                }
                template.send(QUEUE, session -> payload.create(session, account.issue(0, 1)));
                if (transactions != null) {
                    joinDatabase(transactions);
                    transactions.commit();
                }
                account.awaitRoom(Math.min(MOST_AHEAD, trial.effort().window()), trial);
            }
        });
        double rate = trial.rate(ledger::arrivals, List.of(sender));
        ledger.awaitArrivals(trial);
        ledger.audit();
        return Outcome.of(rate);
    }

    @JmsListener(destination = QUEUE)
    void receive(Message message) {
        trial.attempt(() -> {
            if (transactions != null) {
                joinDatabase(transactions);
            }
            ledger.arrived(received.read(message), 0);
        });
    }

    private static void joinDatabase(TransactionManager manager) throws Exception {
        if (!manager.getTransaction().enlistResource(new NarayanaCoordinator.AgreeingResource())) {
            throw new IllegalStateException("Narayana could not enlist the second branch");
        }
    }
}
