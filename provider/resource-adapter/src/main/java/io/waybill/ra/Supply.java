package io.waybill.ra;

import io.waybill.jms.WaybillConnection;
import io.waybill.settings.WaybillUrl;
import jakarta.jms.Connection;
import jakarta.jms.ConnectionConsumer;
import jakarta.jms.Destination;
import jakarta.jms.ExceptionListener;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.ServerSession;
import jakarta.jms.ServerSessionPool;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import jakarta.jms.XASession;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A bean's sessions and consumers on one connection. They ask for a thread whenever they have a message. */
final class Supply implements AutoCloseable, ServerSessionPool {
    private static final long CLOSE_CHECK_MS = 200;

    private final PhysicalConnection physical;
    private final List<AutoCloseable> parts = new ArrayList<>();
    private final List<Bean.Endpoint> endpoints = new ArrayList<>();
    private final BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();
    private final BlockingQueue<ServerSession> idle = new LinkedBlockingQueue<>();
    private final ExceptionListener onFailure = this::fail;
    private volatile @Nullable JMSException failure;
    private volatile boolean closed;

    Supply(PhysicalConnection physical) {
        this.physical = physical;
        physical.listen(onFailure);
    }

    /**
     * Gives each session a consumer of its own, which keeps message groups in order. An unshared subscription allows
     * only one consumer, which therefore lends its messages to the sessions.
     */
    void open(Bean bean, Intake intake, Destination source, Connections connections, WaybillUrl url)
            throws JMSException {
        Connection connection = physical.connection();
        boolean lent = source instanceof Topic && !intake.isShared(url);
        for (int i = 0; i < intake.sessions(); i++) {
            Session session = bean.isTransacted()
                    ? physical.connection().createXASession()
                    : connection.createSession(intake.mode());
            parts.add(session);
            Bean.Endpoint endpoint = bean.endpoint(
                    session,
                    session instanceof XASession xa
                            ? new BranchResource(() -> xa, connections, url, intake.timeoutSeconds())
                            : null);
            endpoints.add(endpoint);
            if (lent) {
                session.setMessageListener(endpoint);
                idle.add(new Borrower(session));
            } else {
                WaybillConnection.borrowListenerThreads(session, tasks::add);
                consumer(session, intake, source).setMessageListener(endpoint);
            }
        }
        if (lent) {
            ConnectionConsumer consumer = intake.durable()
                    ? connection.createDurableConnectionConsumer(
                            (Topic) source, intake.subscription(), intake.selector(), this, 1)
                    : connection.createConnectionConsumer(source, intake.selector(), this, 1);
            parts.add(0, consumer::close);
        }
        connection.start();
    }

    private static MessageConsumer consumer(Session session, Intake intake, Destination source) throws JMSException {
        if (!(source instanceof Topic topic)) {
            return session.createConsumer(source, intake.selector());
        }
        return intake.durable()
                ? session.createSharedDurableConsumer(topic, intake.subscription(), intake.selector())
                : session.createSharedConsumer(topic, intake.subscription(), intake.selector());
    }

    private void fail(JMSException cause) {
        failure = cause;
        tasks.add(() -> {});
    }

    /** Waits for something that needs a thread, or throws why nothing more will. */
    Runnable nextTask() throws JMSException, InterruptedException {
        Runnable task = tasks.take();
        JMSException cause = failure;
        if (cause != null) {
            throw cause;
        }
        return task;
    }

    @Override
    public ServerSession getServerSession() throws JMSException {
        try {
            while (!closed) {
                ServerSession free = idle.poll(CLOSE_CHECK_MS, TimeUnit.MILLISECONDS);
                if (free != null) {
                    return free;
                }
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
        throw new jakarta.jms.IllegalStateException("The bean has been stopped.");
    }

    private final class Borrower implements ServerSession {
        private final Session session;

        Borrower(Session session) {
            this.session = session;
        }

        @Override
        public Session getSession() {
            return session;
        }

        @Override
        public void start() {
            tasks.add(() -> {
                try {
                    session.run();
                } finally {
                    idle.add(this);
                }
            });
        }
    }

    void cut() {
        physical.cut();
    }

    /** Waits for the deliveries under way. */
    @Override
    public void close() {
        physical.release(onFailure, parts);
        closed = true;
        endpoints.forEach(Bean.Endpoint::release);
    }
}
