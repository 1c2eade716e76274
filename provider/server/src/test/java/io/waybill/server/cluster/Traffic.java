package io.waybill.server.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.Admin;
import io.waybill.MessageClass;
import io.waybill.Msmq;
import io.waybill.QueueSettings;
import io.waybill.WaybillConnectionFactory;
import io.waybill.history.Checker;
import io.waybill.history.History;
import io.waybill.history.Item;
import io.waybill.history.Mail;
import io.waybill.history.Reader;
import io.waybill.history.Unit;
import io.waybill.history.Violation;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.TransactionRolledBackException;
import jakarta.jms.XAConnection;
import jakarta.jms.XASession;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;

/**
 * Applications that note all they do in a history. One sends plainly, one sends orders in transactions, one turns orders
 * into shipments under XA, and others consume all that comes of it.
 */
final class Traffic {
    private static final String PLAIN = "plain";
    private static final String ORDERS = "orders";
    private static final String SHIPPED = "shipped";
    private static final String NEWS = "news";
    private static final List<String> QUEUES = List.of(PLAIN, ORDERS, SHIPPED, NEWS);
    private static final int ASKED = Msmq.ACK_POS_ARRIVAL | Msmq.ACK_POS_RECEIVE;
    private static final QueueSettings ENDLESS =
            QueueSettings.of(Map.of("maxDeliveries", "0", "immediateDeliveries", "1000000"));

    /** Keeps the backlog, and so the time that the last drain takes, from growing with the run. */
    private static final int MOST_UNSHIPPED = 200;

    private static final long PACE_NS = 10_000_000;

    private final History history = new History();
    private final WaybillConnectionFactory factory;
    private final Map<Integer, String> addressed = new ConcurrentHashMap<>();
    private final AtomicInteger ids = new AtomicInteger();
    private final AtomicLong plainSends = new AtomicLong();
    private final AtomicLong orders = new AtomicLong();
    private final AtomicLong commits = new AtomicLong();
    private final AtomicLong branches = new AtomicLong();
    private final AtomicLong rollbacks = new AtomicLong();
    private final List<Future<?>> senders = new ArrayList<>();
    private final List<Future<?>> consumers = new ArrayList<>();
    private volatile boolean sending = true;
    private volatile boolean consuming = true;

    private record Branch(long number) implements Xid {
        @Override
        public int getFormatId() {
            return 1;
        }

        @Override
        public byte[] getGlobalTransactionId() {
            return ByteBuffer.allocate(Long.BYTES).putLong(number).array();
        }

        @Override
        public byte[] getBranchQualifier() {
            return new byte[] {1};
        }
    }

    private interface Application {
        void run(XAConnection connection) throws Exception;
    }

    Traffic(WaybillConnectionFactory factory) throws JMSException {
        this.factory = factory;
        try (Admin admin = factory.admin()) {
            for (String queue : QUEUES) {
                admin.createQueue(queue, ENDLESS);
                history.declare(queue, ENDLESS);
            }
        }
        senders.add(run(this::sendPlainly));
        senders.add(run(this::sendOrders));
        consumers.add(run(this::ship));
        for (String queue : List.of(PLAIN, SHIPPED, NEWS)) {
            consumers.add(run(connection -> consume(connection, queue)));
        }
    }

    private Future<?> run(Application application) throws JMSException {
        XAConnection connection = factory.createXAConnection();
        connection.start();
        FutureTask<Void> task = new FutureTask<>(() -> {
            try (connection) {
                application.run(connection);
                return null;
            }
        });
        Thread thread = new Thread(task, "traffic");
        thread.setDaemon(true);
        thread.start();
        return task;
    }

    /** Any exception here fails the test. */
    private void sendPlainly(XAConnection connection) throws JMSException {
        Session session = connection.createSession();
        MessageProducer producer = session.createProducer(null);
        while (sending) {
            Unit unit = history.begin(false);
            send(session, producer, unit, PLAIN, 1_000);
            unit.confirm();
            plainSends.incrementAndGet();
            LockSupport.parkNanos(PACE_NS);
        }
    }

    private void sendOrders(XAConnection connection) throws JMSException {
        Session session = connection.createSession(Session.SESSION_TRANSACTED);
        MessageProducer producer = session.createProducer(null);
        Random random = new Random(1);
        while (sending) {
            Unit unit = history.begin(true);
            try {
                for (int i = random.nextInt(4); i >= 0; i--) {
                    orders.incrementAndGet();
                    send(session, producer, unit, ORDERS, random.nextInt(60) == 0 ? 1_500_000 : random.nextInt(20_000));
                }
                commit(session, unit);
            } catch (TransactionRolledBackException cutOff) {
                session.rollback();
                unit.refuse();
            }
            do {
                LockSupport.parkNanos(5 * PACE_NS);
            } while (sending && orders.get() - branches.get() > MOST_UNSHIPPED + rollbacks.get());
        }
    }

    private void commit(Session session, Unit unit) throws JMSException {
        try {
            session.commit();
            unit.confirm();
            commits.incrementAndGet();
        } catch (TransactionRolledBackException cutOff) {
            unit.refuse();
            rollbacks.incrementAndGet();
        }
    }

    private void ship(XAConnection connection) throws JMSException, XAException {
        XASession session = connection.createXASession();
        XAResource resource = session.getXAResource();
        Reader reader = history.read(ORDERS);
        MessageConsumer waiting = session.createConsumer(session.createQueue(ORDERS));
        MessageProducer producer = session.createProducer(null);
        for (long number = 0; consuming; number++) {
            Xid branch = new Branch(number);
            Unit unit = history.begin(true);
            resource.start(branch, XAResource.TMNOFLAGS);
            try {
                Message order = receive(waiting, reader, unit);
                if (order != null) {
                    send(session, producer, unit, SHIPPED, 100);
                }
                resource.end(branch, XAResource.TMSUCCESS);
                if (resource.prepare(branch) == XAResource.XA_RDONLY) {
                    continue;
                }
            } catch (XAException | TransactionRolledBackException failure) {
                abandon(resource, branch, failure);
                unit.refuse();
                continue;
            }
            // Gives faults a prepared branch to hit. After a prepare, a commit has no right to fail.
            LockSupport.parkNanos(PACE_NS / 2);
            resource.commit(branch, false);
            unit.confirm();
            branches.incrementAndGet();
        }
    }

    private void abandon(XAResource resource, Xid branch, Exception failure) throws XAException {
        if (failure instanceof XAException xa
                && (xa.errorCode < XAException.XA_RBBASE || xa.errorCode > XAException.XA_RBEND)) {
            throw xa;
        }
        rollbacks.incrementAndGet();
        try {
            resource.rollback(branch);
        } catch (XAException gone) {
            if (gone.errorCode != XAException.XAER_NOTA) {
                throw gone;
            }
        }
    }

    private void consume(XAConnection connection, String queue) throws JMSException {
        Session session = connection.createSession(Session.SESSION_TRANSACTED);
        Reader reader = history.read(queue);
        MessageConsumer consumer = session.createConsumer(session.createQueue(queue));
        while (consuming) {
            Unit unit = history.begin(true);
            int count = 0;
            while (count < 20 && receive(consumer, reader, unit) != null) {
                count++;
            }
            if (count > 0) {
                commit(session, unit);
            }
        }
    }

    private void send(Session session, MessageProducer producer, Unit unit, String queue, int length)
            throws JMSException {
        int id = ids.incrementAndGet();
        byte[] body = new byte[length + 1];
        new Random(id).nextBytes(body);
        BytesMessage message = session.createBytesMessage();
        message.writeBytes(body);
        message.setIntProperty(Msmq.APP_SPECIFIC, id);
        message.setIntProperty(Msmq.ACKNOWLEDGE, ASKED);
        message.setStringProperty(Msmq.ADMIN_QUEUE, NEWS);
        addressed.put(id, queue);
        unit.send(Mail.plain(id, queue, queue, checksum(body)).asking(ASKED, Mail.UNSET));
        producer.send(session.createQueue(queue), message);
    }

    private Message receive(MessageConsumer consumer, Reader reader, Unit unit) throws JMSException {
        Message message = consumer.receive(50);
        if (message != null) {
            int id = message.getIntProperty(Msmq.APP_SPECIFIC);
            MessageClass what = message.propertyExists(Msmq.CLASS)
                    ? MessageClass.of(message.getIntProperty(Msmq.CLASS))
                    : MessageClass.NORMAL;
            boolean news = what != MessageClass.NORMAL;
            Item item = new Item(news ? Item.Kind.ACKNOWLEDGMENT : Item.Kind.MESSAGE, id, addressed.get(id), what);
            unit.consume(reader.saw(
                    item,
                    message.getIntProperty("JMSXDeliveryCount"),
                    news ? 0 : checksum(message.getBody(byte[].class))));
        }
        return message;
    }

    private static int checksum(byte[] body) {
        CRC32 crc = new CRC32();
        crc.update(body);
        return (int) crc.getValue();
    }

    /** Returns how long it takes until a plain send that begins after this call has returned. */
    Duration awaitSend() {
        long startNs = System.nanoTime();
        await(plainSends, 2);
        return Duration.ofNanos(System.nanoTime() - startNs);
    }

    /** Waits until every kind of application has done some more. */
    void awaitProgress() {
        await(plainSends, 10);
        await(branches, 10);
    }

    private void await(AtomicLong count, int more) {
        long before = count.get();
        Servers.patiently().until(() -> {
            for (Future<?> application : Stream.concat(senders.stream(), consumers.stream())
                    .filter(Future::isDone)
                    .toList()) {
                application.get();
            }
            return count.get() >= before + more;
        });
    }

    /** Stops sending, lets the consumers empty the queues, and returns the promises that were broken. */
    List<Violation> finish() throws Exception {
        sending = false;
        for (Future<?> sender : senders) {
            sender.get();
        }
        try (Admin admin = factory.admin()) {
            Servers.patiently()
                    .until(() -> admin.listQueues().stream()
                            .filter(queue -> QUEUES.contains(queue.name()))
                            .allMatch(queue -> queue.messages() == 0));
            assertThat(admin.queue(Msmq.SYSTEM_DEADLETTER).messages()
                            + admin.queue(Msmq.SYSTEM_DEADXACT).messages())
                    .isZero();
        }
        consuming = false;
        for (Future<?> consumer : consumers) {
            consumer.get();
        }
        return Checker.violations(history);
    }

    @Override
    public String toString() {
        return ids + " messages, " + plainSends + " plain sends, " + commits + " commits, " + branches
                + " XA branches, " + rollbacks + " rollbacks";
    }
}
