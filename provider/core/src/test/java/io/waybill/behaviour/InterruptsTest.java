package io.waybill.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.Admin;
import io.waybill.QueueSettings;
import io.waybill.WaybillConnectionFactory;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import jakarta.jms.Session;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.XAConnection;
import jakarta.jms.XAConnectionFactory;
import jakarta.jms.XASession;
import java.io.OutputStream;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import javax.transaction.xa.XAResource;

/** Containers interrupt their threads at any moment. Only a wait with no bound of its own may end because of that. */
class InterruptsTest extends Behaviour {
    private static final String NAME = "orders";
    private static final long LULL_NS = 3_000_000;

    private volatile long lullNs = LULL_NS;

    /** One object of each kind, on a connection of their own. */
    private final class Cast implements AutoCloseable {
        final WaybillConnectionFactory factory = factory();
        final Connection connection = started(factory.createConnection());
        final Session session = connection.createSession(Session.SESSION_TRANSACTED);
        final Queue queue = session.createQueue(NAME);
        final List<AutoCloseable> opened = new ArrayList<>(List.of(connection));

        Cast() throws JMSException {}

        <T> T closing(T made) {
            if (made instanceof Connection || made instanceof JMSContext || made instanceof Admin) {
                opened.add((AutoCloseable) made);
            }
            return made;
        }

        Object target(Class<?> type) throws JMSException {
            return switch (type.getSimpleName()) {
                case "ConnectionFactory", "XAConnectionFactory" -> factory;
                case "Connection" -> connection;
                case "Session" -> session;
                case "MessageProducer" -> session.createProducer(queue);
                case "MessageConsumer" -> session.createConsumer(filled());
                case "QueueBrowser" -> session.createBrowser(filled());
                case "TemporaryQueue" -> session.createTemporaryQueue();
                case "XAResource" ->
                    closing(factory.createXAConnection()).createXASession().getXAResource();
                case "JMSContext" -> closing(factory.createContext(JMSContext.SESSION_TRANSACTED));
                case "JMSProducer" -> closing(factory.createContext()).createProducer();
                case "JMSConsumer" -> closing(factory.createContext()).createConsumer(filled());
                default -> closing(factory.admin());
            };
        }

        private Queue filled() throws JMSException {
            send(NAME, "waiting");
            return queue;
        }

        Object argument(Class<?> type) throws JMSException {
            List<Object> candidates = List.of(
                    NAME,
                    queue,
                    session.createTopic("news"),
                    session.createTextMessage("sent"),
                    new byte[] {1},
                    xid(1),
                    String.class,
                    Map.of(),
                    QueueSettings.DEFAULTS,
                    OutputStream.nullOutputStream());
            if (type.isPrimitive()) {
                return Array.get(Array.newInstance(type, 1), 0);
            } else if (type.getSimpleName().endsWith("Listener")) {
                return Proxy.newProxyInstance(
                        type.getClassLoader(), new Class<?>[] {type}, (self, method, arguments) -> null);
            }
            return candidates.stream().filter(type::isInstance).findFirst().orElse(null);
        }

        @Override
        public void close() throws Exception {
            for (AutoCloseable each : opened) {
                each.close();
            }
        }
    }

    /** Returns "done", or what the call threw. */
    private String outcome(Class<?> type, Method method, boolean interrupted) throws Exception {
        try (Cast cast = new Cast()) {
            Object target = cast.target(type);
            Object[] arguments = new Object[method.getParameterCount()];
            for (int i = 0; i < arguments.length; i++) {
                arguments[i] = cast.argument(method.getParameterTypes()[i]);
            }
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
            try {
                cast.closing(method.invoke(target, arguments));
                return "done";
            } catch (InvocationTargetException thrown) {
                return isInterrupt(thrown.getCause())
                        ? "interrupted"
                        : thrown.getCause().getClass().getName();
            } finally {
                assertThat(Thread.interrupted())
                        .as("the interrupt after %s", method)
                        .isEqualTo(interrupted);
            }
        }
    }

    private static boolean isInterrupt(Throwable thrown) {
        return String.valueOf(thrown.getMessage()).toLowerCase(Locale.ROOT).contains("interrupted");
    }

    private Map<String, String> callEverything(boolean interrupted) throws Exception {
        Map<String, String> outcomes = new TreeMap<>();
        for (Class<?> type : List.of(
                ConnectionFactory.class,
                XAConnectionFactory.class,
                Connection.class,
                Session.class,
                MessageProducer.class,
                MessageConsumer.class,
                QueueBrowser.class,
                TemporaryQueue.class,
                XAResource.class,
                JMSContext.class,
                JMSProducer.class,
                JMSConsumer.class,
                Admin.class)) {
            for (Method method : Stream.of(type.getMethods())
                    .sorted(Comparator.comparing(Method::toString))
                    .toList()) {
                outcomes.put(
                        type.getSimpleName() + "." + method.getName() + List.of(method.getParameterTypes()),
                        outcome(type, method, interrupted));
            }
        }
        return outcomes;
    }

    @Everywhere(restarts = true)
    void everyCallOnAnInterruptedThreadEndsAsItOtherwiseWouldAndKeepsTheInterrupt() throws Exception {
        Map<String, String> calm = callEverything(false);
        stop();
        directory = Files.createDirectory(directory.resolve("again"));
        Map<String, String> interrupted = callEverything(true);
        assertThat(Collections.frequency(calm.values(), "done")).isGreaterThan(150);
        // A connection over the network may wait for a server to appear, and an operator's long task goes in steps.
        String mayEnd = ".*Consumer.receive.*|Admin.*" + (transport().isRemote() ? "|.*ConnectionFactory.*" : "");
        interrupted.forEach((call, outcome) -> {
            if (!(outcome.equals("interrupted") && call.matches(mayEnd))) {
                assertThat(outcome).as(call).isEqualTo(calm.get(call));
            }
        });
    }

    /** The storm's lulls lengthen with each failure, or a call that is slower than they are would never end. */
    private <T> T untilNotInterrupted(Callable<T> call) throws Exception {
        for (int failures = 0; ; failures++) {
            lullNs = LULL_NS * (1 + failures / 4);
            try {
                Thread.interrupted();
                T result = call.call();
                lullNs = LULL_NS;
                return result;
            } catch (JMSException thrown) {
                if (!isInterrupt(thrown)) {
                    throw thrown;
                }
            }
        }
    }

    /** Sends three messages in three ways and receives two, so that one more is prefetched at each close. */
    private void round(WaybillConnectionFactory factory, int round, List<Message> received) throws Exception {
        try (XAConnection connection = untilNotInterrupted(factory::createXAConnection)) {
            // The id is free only if the last close ran to its end.
            connection.setClientID("worker");
            connection.start();
            Session plain = connection.createSession(Session.DUPS_OK_ACKNOWLEDGE);
            Session local = connection.createSession(Session.SESSION_TRANSACTED);
            XASession xa = connection.createXASession();
            Queue queue = plain.createQueue(NAME);
            plain.createProducer(queue).send(plain.createTextMessage(Integer.toString(3 * round)));
            local.createProducer(queue).send(local.createTextMessage(Integer.toString(3 * round + 1)));
            local.commit();
            xa.getXAResource().start(xid(round), XAResource.TMNOFLAGS);
            xa.createProducer(queue).send(xa.createTextMessage(Integer.toString(3 * round + 2)));
            xa.getXAResource().end(xid(round), XAResource.TMSUCCESS);
            xa.getXAResource().prepare(xid(round));
            xa.getXAResource().commit(xid(round), false);
            MessageConsumer consumer = plain.createConsumer(queue);
            received.add(untilNotInterrupted(() -> next(consumer)));
            received.add(untilNotInterrupted(() -> next(consumer)));
        }
    }

    @Everywhere
    void aStormOfInterruptsLosesRepeatsAndFlagsNothing() throws Exception {
        int rounds = 40;
        WaybillConnectionFactory factory = factory();
        List<Message> received = new ArrayList<>();
        FutureTask<Void> work = new FutureTask<>(() -> {
            for (int round = 0; round < rounds; round++) {
                round(factory, round, received);
            }
            return null;
        });
        Thread worker = new Thread(work);
        worker.start();
        Random random = new Random(1);
        while (!work.isDone()) {
            worker.interrupt();
            LockSupport.parkNanos(random.nextInt(8) == 0 ? lullNs : 50_000);
        }
        result(work);
        received.addAll(drain(NAME));
        assertThat(texts(received)).isEqualTo(numbers(3 * rounds));
        assertThat(received).allMatch(message -> deliveryCount(message) == 1);
    }

    @Everywhere
    void anInterruptThatOneListenerLeavesSetDoesNotReachTheNextMessage() throws Exception {
        send(NAME, "first", "second");
        List<Boolean> found = new CopyOnWriteArrayList<>();
        session(Session.AUTO_ACKNOWLEDGE).createConsumer(queue(NAME)).setMessageListener(message -> {
            found.add(Thread.currentThread().isInterrupted());
            Thread.currentThread().interrupt();
        });
        eventually(() -> assertThat(found).containsExactly(false, false));
        eventually(() -> assertThat(depth(NAME)).isZero());
    }
}
