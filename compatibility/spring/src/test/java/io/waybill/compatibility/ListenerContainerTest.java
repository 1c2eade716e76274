package io.waybill.compatibility;

import static io.waybill.compatibility.Site.Transport.NETWORK;
import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.Msmq;
import io.waybill.WaybillConnectionFactory;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.MessageListener;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import jakarta.jms.TemporaryQueue;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.jms.annotation.JmsListener;
import org.springframework.jms.config.JmsListenerEndpointRegistry;
import org.springframework.jms.connection.CachingConnectionFactory;
import org.springframework.jms.connection.DelegatingConnectionFactory;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.jms.listener.DefaultMessageListenerContainer;

class ListenerContainerTest extends Site {
    static class Orders {
        final ConcurrentLinkedQueue<String> processed = new ConcurrentLinkedQueue<>();
        volatile Runnable atEach500 = () -> {};
        private final AtomicInteger count = new AtomicInteger();

        @JmsListener(destination = "orders", concurrency = "4")
        void process(String order) {
            processed.add(order);
            if (count.incrementAndGet() % 500 == 0) {
                atEach500.run();
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aTransactedListenerThatIsStoppedTwentyTimesProcessesEachMessageOnce(Transport transport) throws Exception {
        var context = run(Orders.class, at(transport), "spring.jms.listener.auto-startup=false");
        var container = context.getBean(JmsListenerEndpointRegistry.class)
                .getListenerContainers()
                .iterator()
                .next();
        Orders orders = context.getBean(Orders.class);
        send("orders", 10_000);

        for (int stops = 0; stops < 20; stops++) {
            CountDownLatch stopped = new CountDownLatch(1);
            orders.atEach500 = () -> container.stop(stopped::countDown);
            container.start();
            stopped.await();
        }

        assertThat(depth("orders")).isZero();
        assertThat(orders.processed).hasSize(10_000).doesNotHaveDuplicates();
        assertThat(depth(Msmq.SYSTEM_DEADXACT)).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void consumersThatWereCachedWhenTheContainerScaledDownStrandNothing(Transport transport) throws Exception {
        CachingConnectionFactory caching = caching(transport);
        caching.setSessionCacheSize(20);
        AtomicReference<CountDownLatch> crowd = new AtomicReference<>();
        var container = listen(
                caching,
                message -> {
                    crowd.get().countDown();
                    until(() -> crowd.get().getCount() == 0);
                },
                elastic -> {
                    elastic.setConcurrency("1-20");
                    elastic.setCacheLevel(DefaultMessageListenerContainer.CACHE_CONSUMER);
                    elastic.setMaxMessagesPerTask(3);
                });

        for (int burst = 0; burst < 3; burst++) {
            // The first listeners wait for each other, so that the container must grow.
            crowd.set(new CountDownLatch(8));
            send("orders", 60);
            until(() -> depth("orders") == 0);
            until(() -> container.getScheduledConsumerCount() == 1);
        }
    }

    @Test
    void withReconnectOffTheContainerHearsOfARestartOnceAndRecovers() throws Exception {
        List<JMSException> heard = new CopyOnWriteArrayList<>();
        var factory = own(new WaybillConnectionFactory(url(NETWORK) + "?reconnect=false"));
        // The container's own exception listener would also be told of each attempt to connect.
        ConnectionFactory listening = new DelegatingConnectionFactory() {
            @Override
            public Connection createConnection() throws JMSException {
                Connection connection = factory.createConnection();
                connection.setExceptionListener(heard::add);
                return connection;
            }
        };
        var container = listen(listening, message -> {}, plain -> plain.setRecoveryInterval(50));
        until(container::isRegisteredWithDestination);

        restartServer();
        send("orders", 3);

        until(() -> depth("orders") == 0 && !heard.isEmpty());
        assertThat(heard).hasSize(1);
    }

    @ParameterizedTest
    @EnumSource
    void aThousandSendsThroughTheCacheUseOneProducerForEachDestination(Transport transport) throws Exception {
        Set<String> producers = new HashSet<>();
        JmsTemplate template = new JmsTemplate(caching(transport)) {
            @Override
            protected void doSend(MessageProducer producer, jakarta.jms.Message message) throws JMSException {
                producers.add(producer.toString());
                super.doSend(producer, message);
            }
        };

        for (int sent = 0; sent < 1_000; sent++) {
            template.convertAndSend("orders", "anvil");
        }
        assertThat(producers).hasSize(1).allMatch(name -> name.matches("Cached .*@\\p{XDigit}+"));

        template.convertAndSend("Orders", "another queue");
        template.convertAndSend(template.execute((Session session) -> session.createTopic("orders")), "a topic");
        assertThat(producers).hasSize(3);
        assertThat(depth("orders")).isEqualTo(1_000);
        Queue queue = template.execute((Session session) -> session.createQueue("orders"));
        assertThat(queue).isNotInstanceOf(TemporaryQueue.class);
    }

    private CachingConnectionFactory caching(Transport transport) {
        CachingConnectionFactory caching = new CachingConnectionFactory(factory(transport));
        own(caching::destroy);
        return caching;
    }

    private DefaultMessageListenerContainer listen(
            ConnectionFactory factory, MessageListener listener, Consumer<DefaultMessageListenerContainer> settings) {
        var container = new DefaultMessageListenerContainer();
        container.setConnectionFactory(factory);
        container.setDestinationName("orders");
        container.setMessageListener(listener);
        container.setSessionTransacted(true);
        container.setReceiveTimeout(20);
        settings.accept(container);
        container.afterPropertiesSet();
        container.start();
        own(container::destroy);
        return container;
    }
}
