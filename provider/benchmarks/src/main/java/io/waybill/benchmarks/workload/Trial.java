package io.waybill.benchmarks.workload;

import jakarta.jms.Connection;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Queue;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import jakarta.jms.XAConnection;
import jakarta.jms.XAConnectionFactory;
import jakarta.jms.XASession;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import javax.naming.Context;
import javax.naming.NamingException;
import org.jspecify.annotations.Nullable;

/**
 * The connections, threads and clock of one run. A failure on any of its threads ends every wait. Nothing is closed:
 * the JVM is killed once it has reported.
 */
@SuppressWarnings("BanJNDI") // The names are constants, and the context is the provider's own.
public final class Trial {
    /** Work for a thread or a callback. */
    interface Task {
        void run() throws Exception;
    }

    private static final long PULSE_MS = 500;

    private final Job job;
    private final Context names;
    private final Runnable pulse;
    private Context source;
    private String remotePrefix = "";
    private final List<Object> opened = new ArrayList<>();
    private final CountDownLatch failed = new CountDownLatch(1);
    private volatile @Nullable Throwable failure;
    private volatile boolean timeIsUp;
    private long pulsedNs = System.nanoTime();

    /** Runs {@code pulse} now and then, for as long as the main thread makes progress. */
    public Trial(Job job, Context names, Runnable pulse) {
        this.job = job;
        this.names = names;
        this.pulse = pulse;
        this.source = names;
    }

    /** Makes a flow's producers use another broker, at which each queue's name has a prefix. */
    public void sendThrough(Context otherNames, String prefix) {
        source = otherNames;
        remotePrefix = prefix;
    }

    /** Returns a session for a flow's producer, on a connection of its own. */
    Session producerSession(int mode) throws JMSException, NamingException {
        return session(own(((ConnectionFactory) source.lookup("ConnectionFactory")).createConnection()), mode);
    }

    /** Returns a destination as a flow's producers name it. */
    Destination fromProducer(Destination destination) throws JMSException, NamingException {
        return remotePrefix.isEmpty()
                ? destination
                : (Queue) source.lookup("dynamicQueues/" + remotePrefix + ((Queue) destination).getQueueName());
    }

    void progressed() {
        if (secondsSince(pulsedNs) * 1e3 > PULSE_MS) {
            pulsedNs = System.nanoTime();
            pulse.run();
        }
    }

    Job job() {
        return job;
    }

    Effort effort() {
        return job.effort();
    }

    ConnectionFactory factory() throws NamingException {
        return (ConnectionFactory) names.lookup("ConnectionFactory");
    }

    XAConnectionFactory xaFactory() throws NamingException {
        return (XAConnectionFactory) names.lookup("XAConnectionFactory");
    }

    Queue queue(String name) throws NamingException {
        return (Queue) names.lookup("dynamicQueues/" + name);
    }

    Topic topic(String name) throws NamingException {
        return (Topic) names.lookup("dynamicTopics/" + name);
    }

    Connection connect(@Nullable String clientId) throws JMSException, NamingException {
        Connection connection = own(factory().createConnection());
        if (clientId != null) {
            connection.setClientID(clientId);
        }
        return connection;
    }

    /** Returns a session on a started connection of its own. */
    Session session(int mode) throws JMSException, NamingException {
        Connection connection = connect(null);
        connection.start();
        return session(connection, mode);
    }

    static Session session(Connection connection, int mode) throws JMSException {
        return connection.createSession(mode == Session.SESSION_TRANSACTED, mode);
    }

    XASession xaSession() throws JMSException, NamingException {
        XAConnection connection = own(xaFactory().createXAConnection());
        connection.start();
        return connection.createXASession();
    }

    /** Keeps a connection from the garbage collector, which some providers let close it. */
    <T> T own(T resource) {
        opened.add(resource);
        progressed();
        return resource;
    }

    /** Receives a message that is due. */
    Message receive(MessageConsumer consumer) throws JMSException {
        Message message = consumer.receive(effort().patienceMs());
        if (message == null) {
            throw new IllegalStateException("a message that was sent did not arrive");
        }
        return message;
    }

    Thread spawn(String name, Task task) {
        Thread thread = new Thread(() -> attempt(task), name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    void attempt(Task task) {
        try {
            task.run();
        } catch (Exception | Error thrown) {
            fail(thrown);
        }
    }

    synchronized void fail(Throwable cause) {
        if (failure == null) {
            failure = cause;
            failed.countDown();
        }
    }

    boolean isRunning() {
        return !timeIsUp;
    }

    /** Warms up, returns how fast {@code count} grows each second, and then waits for {@code workers} to stop. */
    double rate(LongSupplier count, List<Thread> workers) throws InterruptedException, ExecutionException {
        pause(effort().warmUpMs());
        long startNs = System.nanoTime();
        long before = count.getAsLong();
        pause(effort().measureMs());
        await("any message to arrive", () -> count.getAsLong() > before);
        double rate = (count.getAsLong() - before) / secondsSince(startNs);
        timeIsUp = true;
        join(workers);
        return rate;
    }

    void join(List<Thread> workers) throws InterruptedException, ExecutionException {
        for (Thread worker : workers) {
            await(worker.getName() + " to finish", () -> !worker.isAlive());
        }
    }

    void await(String what, BooleanSupplier condition) throws InterruptedException, ExecutionException {
        if (!holdsInTime(condition)) {
            throw new IllegalStateException("hung waiting for " + what);
        }
    }

    boolean holdsInTime(BooleanSupplier condition) throws InterruptedException, ExecutionException {
        long startNs = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (secondsSince(startNs) * 1e3 > effort().patienceMs()) {
                return false;
            }
            pause(5);
        }
        pause(0);
        return true;
    }

    void pause(long ms) throws InterruptedException, ExecutionException {
        for (long leftMs = ms; leftMs >= 0; leftMs -= 2 * PULSE_MS) {
            if (failed.await(Math.min(leftMs, 2 * PULSE_MS), TimeUnit.MILLISECONDS)) {
                throw new ExecutionException(failure);
            }
            progressed();
        }
    }

    static double secondsSince(long startNs) {
        return (System.nanoTime() - startNs) / 1e9;
    }
}
