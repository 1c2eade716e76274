package io.waybill.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.waybill.Admin;
import io.waybill.MessageClass;
import io.waybill.Msmq;
import io.waybill.WaybillConnectionFactory;
import io.waybill.error.ErrorCode;
import io.waybill.error.Refusal;
import io.waybill.manager.QueueManager;
import io.waybill.settings.WaybillUrl;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageListener;
import jakarta.jms.MessageProducer;
import jakarta.jms.Queue;
import jakarta.jms.QueueBrowser;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import jakarta.jms.Topic;
import jakarta.jms.XAConnection;
import jakarta.jms.XASession;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.transaction.xa.Xid;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/**
 * Gives each {@link Everywhere} test a queue manager of its own, whose clock moves only when told to. It starts on
 * first use, unless the test calls {@link #start} with settings first.
 */
public abstract class Behaviour {
    /** How long a test waits for something that must happen. */
    protected static final long PATIENCE_MS = 20_000;

    @TempDir
    protected Path directory;

    Everywhere.Run run;

    private final AtomicLong nowMs = new AtomicLong(System.currentTimeMillis());
    private final List<WaybillConnectionFactory> factories = new ArrayList<>();
    private String settings = "";
    private QueueManager manager;
    private Group group;
    private Connection connection;
    private Session session;
    private Admin admin;

    protected final Transport transport() {
        return run.transport();
    }

    /** Starts the queue manager with settings such as {@code autoCreate=false&name=hq}. */
    protected final void start(String given) {
        assertThat(manager).as("the queue manager that is running already").isNull();
        settings = given;
        InstantSource clock = () -> Instant.ofEpochMilli(nowMs.get());
        if (transport() == Transport.GROUP) {
            group = group == null ? Group.named() : group;
            manager = group.start(given, clock);
            return;
        }
        String listen = transport() == Transport.TCP ? "listen=127.0.0.1:0" : "";
        manager = QueueManager.open(WaybillUrl.parse(url(location(), listen, given)), clock);
    }

    protected final Path dataDirectory() {
        return group == null ? directory : group.directory();
    }

    /** Returns the embedded URL of the queue manager, without settings. */
    protected final String location() {
        return transport() == Transport.MEMORY ? "waybill:mem:" + directory.getFileName() : "waybill:file:" + directory;
    }

    private static String url(String base, String... settings) {
        String query = Stream.of(settings).filter(setting -> !setting.isEmpty()).collect(Collectors.joining("&"));
        return query.isEmpty() ? base : base + "?" + query;
    }

    protected final QueueManager manager() {
        if (manager == null) {
            start(settings);
        }
        return manager;
    }

    /** Returns a new factory with client settings such as {@code prefetch=1}. It is closed after the test. */
    protected final WaybillConnectionFactory factory(String given) {
        InetSocketAddress address = manager().listeningOn();
        String remote =
                group != null ? group.url() : address == null ? null : "waybill://127.0.0.1:" + address.getPort();
        // Each test that has several connections then tries both kinds of socket.
        String sockets = "ownSockets=1";
        WaybillConnectionFactory factory = new WaybillConnectionFactory(
                remote == null
                        ? url(location(), given)
                        : url(remote, run.restarts() ? "reconnect=false" : "", sockets, given));
        factories.add(factory);
        return factory;
    }

    protected final WaybillConnectionFactory factory() {
        return factories.isEmpty() ? factory("") : factories.get(0);
    }

    /** Returns a new connection that has been started. */
    protected final Connection connect() throws JMSException {
        return started(factory().createConnection());
    }

    protected final Connection connect(String clientId) throws JMSException {
        Connection made = factory().createConnection();
        made.setClientID(clientId);
        return started(made);
    }

    protected static <C extends Connection> C started(C connection) throws JMSException {
        connection.start();
        return connection;
    }

    /** Returns the connection that all else here shares, so that its steps take effect in order. */
    protected final Connection connection() throws JMSException {
        if (connection == null) {
            connection = started(factory().createXAConnection());
        }
        return connection;
    }

    /** Returns the shared {@code AUTO_ACKNOWLEDGE} session. */
    protected final Session session() throws JMSException {
        if (session == null) {
            session = session(Session.AUTO_ACKNOWLEDGE);
        }
        return session;
    }

    protected final Session session(int mode) throws JMSException {
        return connection().createSession(mode);
    }

    protected final Session transacted() throws JMSException {
        return session(Session.SESSION_TRANSACTED);
    }

    protected final XASession xaSession() throws JMSException {
        return ((XAConnection) connection()).createXASession();
    }

    /** Returns the administration interface, once the shared connection's work has reached the queue manager. */
    protected final Admin admin() throws JMSException {
        settle();
        if (admin == null) {
            admin = factory().admin();
        }
        return admin;
    }

    /** Two round trips: one for what was sent without waiting, and one for what the client answered to meanwhile. */
    private void settle() throws JMSException {
        if (connection != null) {
            connection.createSession().close();
        }
    }

    /** Moves the clock, and runs all that falls due. */
    protected final void advance(long ms) throws JMSException {
        QueueManager running = manager();
        settle();
        nowMs.addAndGet(ms);
        running.runTimers();
        settle();
    }

    /** Stops the queue manager cleanly. It starts again on its next use. */
    protected final void stop() {
        closeFactories();
        if (manager != null && group != null) {
            group.failOver();
        } else if (manager != null) {
            manager.close();
        }
        manager = null;
        connection = null;
        session = null;
        admin = null;
    }

    private void closeFactories() {
        factories.forEach(WaybillConnectionFactory::close);
        factories.clear();
    }

    /** Stops the queue manager as if it had been killed. It starts again on its next use. */
    protected final void crash() {
        manager().crash();
        stop();
    }

    /** Moves the clock and leaves the queue manager to notice, now or when it next starts. */
    protected final void jumpClock(long ms) {
        nowMs.addAndGet(ms);
    }

    @AfterEach
    final void queueManagerMetNoFault() {
        if (group != null) {
            closeFactories();
            group.end();
            return;
        }
        QueueManager last = manager;
        stop();
        if (last != null) {
            Refusal why =
                    last.stopped().orTimeout(PATIENCE_MS, TimeUnit.MILLISECONDS).join();
            if (why.code() == ErrorCode.STORE_FAILED) {
                throw why;
            }
        }
    }

    protected final Queue queue(String name) throws JMSException {
        return session().createQueue(name);
    }

    protected final Topic topic(String name) throws JMSException {
        return session().createTopic(name);
    }

    /** Begins a persistent text message. */
    protected final Draft message(String text) {
        return new Draft(this, text);
    }

    /** Sends plain persistent text messages in one transaction. */
    protected final void send(String queue, List<String> texts) throws JMSException {
        try (Session sending = transacted()) {
            MessageProducer producer = sending.createProducer(queue(queue));
            for (String text : texts) {
                producer.send(sending.createTextMessage(text));
            }
            sending.commit();
        }
    }

    protected final void send(String queue, String... texts) throws JMSException {
        send(queue, List.of(texts));
    }

    /** Consumes all that a queue has to give now. */
    protected final List<Message> drain(String queue) throws JMSException {
        return drain(queue, null);
    }

    protected final List<Message> drain(String queue, String selector) throws JMSException {
        try (Session receiving = transacted()) {
            List<Message> received = drain(receiving.createConsumer(queue(queue), selector));
            receiving.commit();
            return received;
        }
    }

    protected static List<Message> drain(MessageConsumer consumer) throws JMSException {
        List<Message> received = new ArrayList<>();
        for (Message message; (message = consumer.receiveNoWait()) != null; ) {
            received.add(message);
        }
        return received;
    }

    /** Consumes the one message that a queue must hold. */
    protected final Message only(String queue) throws JMSException {
        List<Message> all = drain(queue);
        assertThat(all).as("the messages in %s", queue).hasSize(1);
        return all.get(0);
    }

    protected static Message next(MessageConsumer consumer) throws JMSException {
        Message message = consumer.receive(PATIENCE_MS);
        assertThat(message).as("the next message").isNotNull();
        return message;
    }

    /** Receives the next message of a queue, rejects it and commits. */
    protected final void rejectNext(String queue, String reason) throws JMSException {
        try (Session receiving = transacted()) {
            Msmq.reject(next(receiving.createConsumer(queue(queue))), reason);
            receiving.commit();
        }
    }

    protected final List<Message> browse(String queue) throws JMSException {
        return browse(queue, null);
    }

    protected final List<Message> browse(String queue, String selector) throws JMSException {
        try (QueueBrowser browser = session().createBrowser(queue(queue), selector)) {
            Enumeration<?> all = browser.getEnumeration();
            return Collections.list(all).stream().map(Message.class::cast).toList();
        }
    }

    protected final long depth(String queue) throws JMSException {
        return admin().queue(queue).messages();
    }

    protected final void assertNoDeadLetters() throws JMSException {
        assertThat(browse(Msmq.SYSTEM_DEADLETTER)).isEmpty();
        assertThat(browse(Msmq.SYSTEM_DEADXACT)).isEmpty();
    }

    protected static String text(Message message) {
        try {
            return ((TextMessage) message).getText();
        } catch (JMSException unreadable) {
            throw new AssertionError(unreadable);
        }
    }

    protected static List<String> texts(Collection<Message> messages) {
        return messages.stream().map(Behaviour::text).toList();
    }

    protected static Object property(Message message, String name) {
        try {
            return message.getObjectProperty(name);
        } catch (JMSException unreadable) {
            throw new AssertionError(unreadable);
        }
    }

    protected static List<Object> properties(List<Message> messages, String name) {
        return messages.stream().map(message -> property(message, name)).toList();
    }

    protected static int deliveryCount(Message message) {
        return (Integer) property(message, "JMSXDeliveryCount");
    }

    protected static MessageClass classOf(Message message) {
        return MessageClass.of((Integer) property(message, Msmq.CLASS));
    }

    protected static List<MessageClass> classes(List<Message> messages) {
        return messages.stream().map(Behaviour::classOf).toList();
    }

    /** Returns "0", "1" and so on. */
    protected static List<String> numbers(int count) {
        return IntStream.range(0, count).mapToObj(Integer::toString).toList();
    }

    protected static Xid xid(int number) {
        return new NumberedXid(number);
    }

    private record NumberedXid(int number) implements Xid {
        @Override
        public int getFormatId() {
            return 1;
        }

        @Override
        public byte[] getGlobalTransactionId() {
            return ByteBuffer.allocate(4).putInt(number).array();
        }

        @Override
        public byte[] getBranchQualifier() {
            return new byte[] {1};
        }
    }

    /** Asserts that a call fails with this error code, and returns the exception. */
    protected static JMSException refused(String errorCode, ThrowingCallable call) {
        Throwable thrown = catchThrowable(call);
        assertThat(thrown).as("the refusal %s", errorCode).isInstanceOf(JMSException.class);
        assertThat(((JMSException) thrown).getErrorCode())
                .as("the code of %s", thrown)
                .isEqualTo(errorCode);
        return (JMSException) thrown;
    }

    protected static void eventually(ThrowingRunnable assertion) {
        Awaitility.await()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .atMost(Duration.ofMillis(PATIENCE_MS))
                .untilAsserted(assertion);
    }

    /** Waits for a latch, also inside a listener. */
    protected static void await(CountDownLatch latch) {
        try {
            assertThat(latch.await(PATIENCE_MS, TimeUnit.MILLISECONDS))
                    .as("the latch opened")
                    .isTrue();
        } catch (InterruptedException interrupted) {
            throw new AssertionError(interrupted);
        }
    }

    /** Starts a call on a thread of its own. */
    protected static <T> Future<T> inBackground(Callable<T> call) {
        FutureTask<T> task = new FutureTask<>(call);
        Thread thread = new Thread(task, "behaviour");
        thread.setDaemon(true);
        thread.start();
        return task;
    }

    protected static <T> T result(Future<T> future) throws Exception {
        return future.get(PATIENCE_MS, TimeUnit.MILLISECONDS);
    }

    /** A message listener that may throw. */
    protected interface Handler {
        void handle(Message message) throws Exception;
    }

    protected static MessageListener listener(Handler handler) {
        return message -> {
            try {
                handler.handle(message);
            } catch (Exception failed) {
                throw new IllegalStateException(failed);
            }
        };
    }
}
