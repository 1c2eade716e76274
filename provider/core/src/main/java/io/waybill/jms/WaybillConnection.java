package io.waybill.jms;

import io.waybill.error.Refusal;
import io.waybill.jms.destination.Destinations;
import io.waybill.jms.errors.JmsErrors;
import io.waybill.jms.message.Messages;
import io.waybill.message.Address;
import io.waybill.message.MessageIds;
import io.waybill.protocol.Channel;
import io.waybill.protocol.Connector;
import io.waybill.protocol.Reply;
import io.waybill.protocol.Request;
import io.waybill.protocol.Subscription;
import jakarta.jms.ConnectionConsumer;
import jakarta.jms.ConnectionMetaData;
import jakarta.jms.Destination;
import jakarta.jms.ExceptionListener;
import jakarta.jms.InvalidClientIDException;
import jakarta.jms.JMSException;
import jakarta.jms.QueueSession;
import jakarta.jms.ServerSessionPool;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import jakarta.jms.TopicSession;
import jakarta.jms.XAQueueConnection;
import jakarta.jms.XAQueueSession;
import jakarta.jms.XASession;
import jakarta.jms.XATopicConnection;
import jakarta.jms.XATopicSession;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A connection of any of JMS's kinds. */
public final class WaybillConnection implements XAQueueConnection, XATopicConnection {
    private final ClientOptions options;
    private final Domain domain;
    private final Link link;
    private final Consumer<AutoCloseable> onClose;
    private final MessageIds messageIds = new MessageIds(UUID.randomUUID());
    private final @Nullable ClassLoader loader = Thread.currentThread().getContextClassLoader();
    private final Set<WaybillSession> sessions = ConcurrentHashMap.newKeySet();
    private final Set<WaybillConnectionConsumer> connectionConsumers = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean closing = new AtomicBoolean();
    private final CompletableFuture<Void> closed = new CompletableFuture<>();
    private volatile @Nullable String clientId;
    private volatile boolean used;

    /** A container closes as soon as a call fails, and its listener must still hear why. */
    private volatile boolean lostBeforeClosing;

    private volatile @Nullable ExceptionListener exceptionListener;

    /** Connects. {@code onClose} is told when the connection has closed. */
    public WaybillConnection(
            Connector connector,
            @Nullable String user,
            @Nullable String password,
            ClientOptions options,
            Domain domain,
            Consumer<AutoCloseable> onClose)
            throws JMSException {
        this.options = options;
        this.domain = domain;
        this.onClose = onClose;
        link = new Link(connector, user, password, this::report);
        try {
            link.throwIfLost();
            if (options.clientId() != null) {
                claim(options.clientId());
            }
        } catch (JMSException refused) {
            link.close(CompletableFuture.completedFuture(null));
            throw refused;
        }
    }

    /** Returns whether the connection has failed for good. The exception listener hears of that a little later. */
    public boolean isLost() {
        return link.isLost();
    }

    /** Drops the connection as a failure would. Calls that wait for the server fail at once. */
    public void cut() {
        link.cut();
    }

    /**
     * Has the listeners of {@code session} called on threads from {@code lender}, each kept while messages flow and for
     * about a second at most. The lender must neither block nor run a task on its caller's thread.
     */
    public static void borrowListenerThreads(Session session, Executor lender) {
        ((WaybillSession) session).listeners().borrowFrom(lender);
    }

    boolean isEmbedded() {
        return options.embedded();
    }

    int prefetch() {
        return options.prefetch();
    }

    Messages messages() {
        return options.messages();
    }

    UUID nextMessageId() {
        return messageIds.next();
    }

    /** Tells the exception listener of a problem that no call can throw. */
    void report(Refusal why) {
        ExceptionListener listener = exceptionListener;
        if (listener != null && (!closing.get() || lostBeforeClosing)) {
            Callbacks.run(loader, () -> listener.onException(JmsErrors.translate(why)));
        }
    }

    @Override
    public Session createSession() throws JMSException {
        return open(Domain.ANY, Session.AUTO_ACKNOWLEDGE);
    }

    @Override
    public Session createSession(int mode) throws JMSException {
        return open(Domain.ANY, mode);
    }

    @Override
    public Session createSession(boolean transacted, int mode) throws JMSException {
        return open(Domain.ANY, modeOf(transacted, mode));
    }

    @Override
    public QueueSession createQueueSession(boolean transacted, int mode) throws JMSException {
        return open(Domain.QUEUES, modeOf(transacted, mode));
    }

    @Override
    public TopicSession createTopicSession(boolean transacted, int mode) throws JMSException {
        return open(Domain.TOPICS, modeOf(transacted, mode));
    }

    /** Programs written for containers pass (false, 0), which can only mean the default mode. */
    private static int modeOf(boolean transacted, int mode) {
        return transacted
                ? Session.SESSION_TRANSACTED
                : mode == Session.SESSION_TRANSACTED ? Session.AUTO_ACKNOWLEDGE : mode;
    }

    private WaybillSession open(Domain sessionDomain, int mode) throws JMSException {
        if (mode < Session.SESSION_TRANSACTED || mode > Session.DUPS_OK_ACKNOWLEDGE) {
            throw Rules.badArgument(mode + " is not a session mode. Use one of the four constants of Session.");
        }
        return register(new WaybillSession(this, openLine(), sessionDomain, mode));
    }

    @Override
    public XASession createXASession() throws JMSException {
        return register(new WaybillXaSession(this, openLine(), Domain.ANY));
    }

    @Override
    public XAQueueSession createXAQueueSession() throws JMSException {
        return register(new WaybillXaSession(this, openLine(), Domain.QUEUES));
    }

    @Override
    public XATopicSession createXATopicSession() throws JMSException {
        return register(new WaybillXaSession(this, openLine(), Domain.TOPICS));
    }

    private Line openLine() throws JMSException {
        use();
        int id = link.nextNumber();
        link.await(link.ask(id, new Request.OpenSession()));
        return new Line(link, id);
    }

    private <S extends WaybillSession> S register(S session) throws JMSException {
        sessions.add(session);
        if (closing.get()) {
            session.close();
            throw Rules.closed("connection");
        }
        return session;
    }

    void forget(WaybillSession session) {
        sessions.remove(session);
    }

    void forget(WaybillConnectionConsumer consumer) {
        connectionConsumers.remove(consumer);
    }

    Destination createTemporary(Address.Kind kind) throws JMSException {
        Address address = new Address(kind, Address.TEMPORARY_PREFIX + UUID.randomUUID());
        link.call(new Request.CreateTemporary(address));
        return Destinations.temporary(address, deleted -> {
            if (!closed.isDone()) {
                link.call(new Request.DeleteTemporary(deleted));
            }
        });
    }

    @Override
    public @Nullable String getClientID() throws JMSException {
        checkOpen();
        return clientId;
    }

    @Override
    public void setClientID(@Nullable String id) throws JMSException {
        checkOpen();
        if (clientId != null || used) {
            throw Rules.illegal(
                    clientId != null
                            ? "The connection has a client id already."
                            : "The client id must be set before the connection is used.");
        }
        if (id == null) {
            throw new InvalidClientIDException("The client id is null.");
        }
        claim(id);
    }

    private void claim(String id) throws JMSException {
        link.call(new Request.ClaimClientId(id));
        clientId = id;
    }

    @Override
    public ConnectionMetaData getMetaData() throws JMSException {
        checkOpen();
        return new WaybillMetaData();
    }

    @Override
    public @Nullable ExceptionListener getExceptionListener() throws JMSException {
        checkOpen();
        return exceptionListener;
    }

    @Override
    public void setExceptionListener(@Nullable ExceptionListener listener) throws JMSException {
        // Not a use: a pool listens to each new connection before its first borrower can set a client id.
        checkOpen();
        exceptionListener = listener;
    }

    @Override
    public void start() throws JMSException {
        use();
        link.throwIfLost();
        if (!link.isStarted()) {
            link.setStarted(true);
        }
    }

    @Override
    public void stop() throws JMSException {
        use();
        for (WaybillSession session : sessions) {
            if (session.listeners().isCurrentThread()) {
                throw Rules.illegal("A message listener cannot stop its own connection. Do it from another thread.");
            }
        }
        link.setStarted(false);
        sessions.forEach(session -> session.listeners().awaitIdle());
    }

    /** Refuses if this thread is in a listener that closing would wait for. */
    public void checkMayClose() throws JMSException {
        for (WaybillSession session : sessions) {
            session.checkMayClose();
        }
    }

    @Override
    public void close() throws JMSException {
        checkMayClose();
        if (!closing.get() && link.hasEnded()) {
            lostBeforeClosing = true;
        }
        if (!closing.compareAndSet(false, true)) {
            closed.join();
            return;
        }
        try {
            List<CompletableFuture<Reply>> answers = new ArrayList<>();
            connectionConsumers.forEach(consumer -> answers.add(consumer.beginClose()));
            sessions.forEach(WaybillSession::stopDelivering);
            // A listener may use any session of its connection until it returns.
            sessions.forEach(session -> session.listeners().awaitIdle());
            sessions.forEach(session -> answers.add(session.finishClosing()));
            link.close(CompletableFuture.allOf(answers.toArray(new CompletableFuture<?>[0])));
        } finally {
            closed.complete(null);
            onClose.accept(this);
        }
    }

    @Override
    public ConnectionConsumer createConnectionConsumer(
            Destination destination, @Nullable String selector, ServerSessionPool pool, int maxMessages)
            throws JMSException {
        use();
        return consume(
                destination, SessionFactories.plainSubscription(destination, false), selector, pool, maxMessages);
    }

    @Override
    public ConnectionConsumer createConnectionConsumer(
            jakarta.jms.Queue queue, @Nullable String selector, ServerSessionPool pool, int maxMessages)
            throws JMSException {
        return createConnectionConsumer((Destination) queue, selector, pool, maxMessages);
    }

    @Override
    public ConnectionConsumer createConnectionConsumer(
            Topic topic, @Nullable String selector, ServerSessionPool pool, int maxMessages) throws JMSException {
        return createConnectionConsumer((Destination) topic, selector, pool, maxMessages);
    }

    @Override
    public ConnectionConsumer createSharedConnectionConsumer(
            Topic topic, String name, @Nullable String selector, ServerSessionPool pool, int maxMessages)
            throws JMSException {
        return consume(topic, subscription(name, false, true), selector, pool, maxMessages);
    }

    @Override
    public ConnectionConsumer createDurableConnectionConsumer(
            Topic topic, String name, @Nullable String selector, ServerSessionPool pool, int maxMessages)
            throws JMSException {
        return consume(topic, subscription(name, true, false), selector, pool, maxMessages);
    }

    @Override
    public ConnectionConsumer createSharedDurableConnectionConsumer(
            Topic topic, String name, @Nullable String selector, ServerSessionPool pool, int maxMessages)
            throws JMSException {
        return consume(topic, subscription(name, true, true), selector, pool, maxMessages);
    }

    private Subscription subscription(String name, boolean durable, boolean shared) throws JMSException {
        use();
        domain.require(Domain.TOPICS);
        return new Subscription(SessionFactories.name(name, "subscription"), durable, shared, false);
    }

    private ConnectionConsumer consume(
            Destination destination,
            @Nullable Subscription subscription,
            @Nullable String selector,
            @Nullable ServerSessionPool pool,
            int maxMessages)
            throws JMSException {
        Address address = Destinations.addressOf(destination);
        if (pool == null) {
            throw Rules.badArgument("The ServerSessionPool is null.");
        }
        Line line = new Line(link, Channel.CONNECTION);
        try {
            Inbox inbox = Inbox.open(line, address, selector, subscription, prefetch());
            WaybillConnectionConsumer consumer = new WaybillConnectionConsumer(this, line, inbox, pool, maxMessages);
            connectionConsumers.add(consumer);
            consumer.start();
            return consumer;
        } catch (JMSException refused) {
            line.release();
            throw refused;
        }
    }

    private void use() throws JMSException {
        checkOpen();
        used = true;
    }

    private void checkOpen() throws JMSException {
        if (closed.isDone()) {
            throw Rules.closed("connection");
        }
    }
}
