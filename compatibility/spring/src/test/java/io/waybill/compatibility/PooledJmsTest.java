package io.waybill.compatibility;

import static io.waybill.compatibility.Site.Transport.NETWORK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.waybill.WaybillConnectionFactory;
import jakarta.jms.CompletionListener;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.ExceptionListener;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageListener;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import jakarta.jms.ServerSessionPool;
import jakarta.jms.Session;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.messaginghub.pooled.jms.JmsPoolConnectionFactory;
import org.springframework.jms.core.JmsTemplate;

class PooledJmsTest extends Site {
    @ParameterizedTest
    @EnumSource
    void aDelayDoesNotReachTheNextBorrowerOfAProducer(Transport transport) throws Exception {
        ConnectionFactory pool = pool(factory(transport), 1);

        for (long delayMs : new long[] {3_600_000, 0}) {
            try (Connection connection = pool.createConnection();
                    Session session = connection.createSession();
                    MessageProducer producer = session.createProducer(session.createQueue("orders"))) {
                if (delayMs > 0) {
                    producer.setDeliveryDelay(delayMs);
                }
                producer.send(session.createTextMessage("after " + delayMs));
            }
        }

        assertThat(bodies("orders")).containsExactly("after 0");
        assertThat(depth("orders")).isOne();
    }

    @Test
    void aListenerResumesAfterARestartAndHearsNoException() throws Exception {
        List<JMSException> heard = new CopyOnWriteArrayList<>();
        Connection connection = own(pool(factory(NETWORK), 1).createConnection());
        connection.setExceptionListener(heard::add);
        Session session = connection.createSession();
        session.createConsumer(session.createQueue("orders")).setMessageListener(message -> {});
        connection.start();

        restartServer();
        send("orders", 3);

        until(() -> depth("orders") == 0);
        assertThat(heard).isEmpty();
    }

    @Test
    void aFullPoolOfConnectionsThatDoNotReconnectReplacesThemAfterARestart() throws Exception {
        JmsPoolConnectionFactory pool = pool(own(new WaybillConnectionFactory(url(NETWORK) + "?reconnect=false")), 4);
        JmsTemplate template = new JmsTemplate(pool);
        for (int sent = 0; sent < 4; sent++) {
            template.convertAndSend("orders", "before");
        }
        assertThat(pool.getNumConnections()).isEqualTo(4);

        restartServer();

        // The pool hears of each loss a moment later, and until then may lend a dead connection.
        await().atMost(PATIENCE).ignoreExceptions().untilAsserted(() -> {
            for (int sent = 0; sent < 4; sent++) {
                template.convertAndSend("orders", "after");
            }
        });
        assertThat(depth("orders")).isGreaterThanOrEqualTo(8);
    }

    @ParameterizedTest
    @EnumSource
    void everyMethodWorksButTheSixThatThePoolsOwnContextLacks(Transport transport) throws Exception {
        assertThat(failures(transport, true)).isEmpty();

        assertThat(failures(transport, false))
                .hasSizeLessThanOrEqualTo(6)
                .allSatisfy((method, message) ->
                        assertThat(message).matches("Pooled JMS(Producer cannot|Consumer does not support) .*"));
    }

    /** Calls each method on fresh objects, and returns what each that failed said. */
    private Map<String, String> failures(Transport transport, boolean waybillsContexts) throws Exception {
        Map<String, String> failures = new TreeMap<>();
        WaybillConnectionFactory waybill = factory(transport);
        int calls = 0;
        for (Class<?> type : List.of(
                Connection.class,
                Session.class,
                MessageProducer.class,
                MessageConsumer.class,
                QueueBrowser.class,
                JMSContext.class,
                JMSProducer.class,
                JMSConsumer.class)) {
            for (Method method : type.getMethods()) {
                JmsPoolConnectionFactory pool = pool(waybill, 2);
                pool.setUseProviderJMSContext(waybillsContexts);
                try (Call call = new Call(pool, method, "name" + waybillsContexts + calls++)) {
                    call.make(type);
                } catch (InvocationTargetException failed) {
                    failures.put(method.toString(), failed.getCause().getMessage());
                }
                pool.stop();
            }
        }
        return failures;
    }

    /** One method, with an object in a state that allows it, and sensible arguments. */
    private static final class Call implements AutoCloseable, CompletionListener, MessageListener {
        private final ConnectionFactory factory;
        private final Method method;
        private final String name;
        private final List<AutoCloseable> opened = new ArrayList<>();
        private final Session session;
        private final Queue queue;

        Call(ConnectionFactory factory, Method method, String name) throws JMSException {
            this.factory = factory;
            this.method = method;
            this.name = name;
            Connection connection = own(factory.createConnection());
            session = connection.createSession(mode());
            queue = session.createQueue(name);
            connection.start();
        }

        private int mode() {
            return method.getName().matches("commit|rollback") ? Session.SESSION_TRANSACTED : Session.AUTO_ACKNOWLEDGE;
        }

        private <T extends AutoCloseable> T own(T resource) {
            opened.add(resource);
            return resource;
        }

        void make(Class<?> type) throws Exception {
            if (method.getName().startsWith("receive")) {
                session.createProducer(queue).send(session.createTextMessage("1"));
            }
            if (method.getName().equals("unsubscribe")) {
                session.createSharedDurableConsumer(session.createTopic(name), name)
                        .close();
            }
            Object target = target(type);
            Class<?>[] types = method.getParameterTypes();
            Object[] arguments = new Object[types.length];
            for (int i = 0; i < types.length; i++) {
                arguments[i] = argument(types[i], i);
            }
            method.invoke(target, arguments);
        }

        private Object target(Class<?> type) throws JMSException {
            boolean needsId = method.getName().matches("createDurable.*");
            boolean namesDestination = List.of(method.getParameterTypes()).contains(Destination.class);
            return switch (type.getSimpleName()) {
                case "Connection" -> connection(needsId);
                case "Session" -> needsId ? connection(true).createSession() : session;
                case "MessageProducer" -> session.createProducer(namesDestination ? null : queue);
                case "MessageConsumer" -> session.createConsumer(queue);
                case "QueueBrowser" -> session.createBrowser(queue);
                case "JMSContext" -> context(needsId);
                case "JMSProducer" -> producerWithProperty();
                default -> context(false).createConsumer(queue);
            };
        }

        private JMSProducer producerWithProperty() {
            return context(false).createProducer().setProperty(name, "1");
        }

        private Connection connection(boolean withId) throws JMSException {
            Connection connection = own(factory.createConnection());
            if (withId) {
                connection.setClientID(name);
            }
            return connection;
        }

        private JMSContext context(boolean withId) {
            JMSContext context = own(factory.createContext(mode()));
            if (withId) {
                context.setClientID(name);
            }
            return context;
        }

        private Object argument(Class<?> type, int position) throws JMSException {
            boolean subscribes = method.getName().matches(".*(Durable|Shared).*");
            boolean isSelector = method.getName().startsWith("create") && position > (subscribes ? 1 : 0);
            return switch (type.getSimpleName()) {
                case "String" -> isSelector ? "colour = 'red'" : name;
                case "Destination", "Queue" -> queue;
                case "Topic" -> session.createTopic(name);
                case "Message" -> session.createTextMessage("1");
                case "int" -> DeliveryMode.PERSISTENT;
                case "long" -> PATIENCE.toMillis();
                case "boolean" -> false;
                case "byte" -> (byte) 1;
                case "short" -> (short) 1;
                case "float" -> 1f;
                case "double" -> 1d;
                case "byte[]" -> new byte[] {1};
                case "Map" -> Map.of("one", 1);
                case "Class" -> String.class;
                case "Object", "Serializable" -> "1";
                case "CompletionListener", "MessageListener" -> this;
                case "ExceptionListener" -> (ExceptionListener) failure -> {};
                case "ServerSessionPool" -> (ServerSessionPool) () -> null;
                default -> throw new AssertionError(type);
            };
        }

        @Override
        public void onMessage(Message message) {}

        @Override
        public void onCompletion(Message message) {}

        @Override
        public void onException(Message message, Exception failure) {}

        @Override
        public void close() throws Exception {
            for (AutoCloseable resource : opened) {
                resource.close();
            }
        }
    }

    private JmsPoolConnectionFactory pool(WaybillConnectionFactory factory, int connections) {
        JmsPoolConnectionFactory pool = new JmsPoolConnectionFactory();
        pool.setConnectionFactory(factory);
        pool.setMaxConnections(connections);
        own(pool::stop);
        return pool;
    }
}
