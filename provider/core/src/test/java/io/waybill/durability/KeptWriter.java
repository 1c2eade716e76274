package io.waybill.durability;

import io.waybill.Admin;
import io.waybill.Msmq;
import io.waybill.QueueSettings;
import io.waybill.WaybillConnectionFactory;
import io.waybill.manager.QueueManager;
import io.waybill.settings.WaybillUrl;
import jakarta.jms.BytesMessage;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.StreamMessage;
import jakarta.jms.XAConnection;
import jakarta.jms.XASession;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;

/**
 * Writes the data directory that {@link KeptDirectoryTest} opens: each kind of record once in H2 and once in the log
 * alone, as a crash leaves them. A directory that has been kept is never written again. A new kind gets a new one.
 */
class KeptWriter {
    static final Instant WRITTEN_AT = Instant.parse("2027-01-01T00:00:00Z");
    static final long HOUR_MS = 3_600_000;
    static final String LARGE = "large ".repeat(200_000);
    static final String SHARED = "shared ".repeat(100);
    static final Map<String, String> SETTINGS =
            Map.of("kind", "any", "maxMessages", "100", "journal", "true", "backoff", "1h", "immediateDeliveries", "1");

    String url;
    WaybillConnectionFactory factory;
    Admin admin;
    Session session;
    private XAConnection connection;

    /** Takes the name of the zip file to write. */
    public static void main(String[] arguments) throws Exception {
        new KeptWriter().write(Path.of(arguments[0]));
        System.exit(0);
    }

    String settings() {
        return "diskReserve=0";
    }

    final void write(Path zip) throws Exception {
        Path directory = Files.createTempDirectory("kept");
        QueueManager manager = QueueManager.open(
                WaybillUrl.parse("waybill:file:" + directory + "?listen=127.0.0.1:0&" + settings()), () -> WRITTEN_AT);
        url = "waybill://127.0.0.1:" + manager.listeningOn().getPort();
        factory = new WaybillConnectionFactory(url + "?prefetch=1");
        admin = factory.admin();
        writeEachKind("h2.");
        // Long enough for a checkpoint, and too short for the idle store to let go of its log.
        Thread.sleep(3_000);
        writeEachKind("log.");
        manager.crash();
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(zip))) {
            for (String name : new TreeSet<>(List.of(directory.toFile().list()))) {
                if (!name.equals("waybill.lock")) {
                    out.putNextEntry(new ZipEntry(name));
                    Files.copy(directory.resolve(name), out);
                }
            }
        }
        Specimen.empty(directory);
        Files.delete(directory);
    }

    void writeEachKind(String prefix) throws Exception {
        connection = factory.createXAConnection();
        connection.setClientID(prefix + "client");
        connection.start();
        session = connection.createSession();
        writeBodies(prefix + "bodies");
        writeTimers(prefix + "timers");
        writeFates(prefix + "fates", prefix + "acks");
        writeSubscriptions(prefix + "news");
        writeBranch(prefix + "xa", prefix + "deleted");
        writeUnsettled(prefix + "held");
    }

    final void send(String queue, String text) throws JMSException {
        session.createProducer(session.createQueue(queue)).send(session.createTextMessage(text));
    }

    static Message take(Session from, String queue) throws JMSException {
        return Objects.requireNonNull(
                from.createConsumer(from.createQueue(queue)).receive(60_000));
    }

    private void writeBodies(String queue) throws JMSException {
        send(queue, "purged");
        admin.purgeQueue(queue);
        Message text = session.createTextMessage("th\u00e9 \ud83c\udf75");
        text.setJMSCorrelationID("correlation");
        text.setJMSType("type");
        text.setJMSReplyTo(session.createTopic("replies"));
        for (Object value : List.of(true, (byte) 1, (short) 2, 3, 4L, 5f, 6d, "seven")) {
            text.setObjectProperty("a" + value.getClass().getSimpleName(), value);
        }
        text.setStringProperty("JMSXGroupID", "group");
        text.setStringProperty(Msmq.LABEL, "label");
        BytesMessage bytes = session.createBytesMessage();
        bytes.writeBytes(new byte[] {1, 2, 3});
        MapMessage map = session.createMapMessage();
        map.setLong("key", 8);
        StreamMessage stream = session.createStreamMessage();
        stream.writeDouble(9.5);
        int priority = 9;
        for (Message message : List.of(
                text,
                bytes,
                map,
                stream,
                session.createObjectMessage(10),
                session.createMessage(),
                session.createTextMessage(LARGE))) {
            session.createProducer(session.createQueue(queue)).send(message, DeliveryMode.PERSISTENT, priority--, 0);
        }
        session.createProducer(session.createQueue(queue))
                .send(session.createTextMessage("express"), DeliveryMode.NON_PERSISTENT, 0, 0);
    }

    private void writeTimers(String queue) throws JMSException {
        admin.createQueue(queue, QueueSettings.of(SETTINGS));
        send(queue, "backing off");
        try (Session failing = connection.createSession(Session.SESSION_TRANSACTED)) {
            take(failing, queue);
            failing.rollback();
        }
        MessageProducer producer = session.createProducer(session.createQueue(queue));
        producer.send(session.createTextMessage("expiring"), DeliveryMode.PERSISTENT, 4, HOUR_MS);
        producer.setDeliveryDelay(HOUR_MS);
        producer.send(session.createTextMessage("delayed"));
    }

    private void writeFates(String queue, String acks) throws JMSException {
        admin.createQueue(queue, QueueSettings.of(SETTINGS));
        admin.createQueue(acks);
        for (String text : List.of("consumed", "rejected", "waiting")) {
            Message message = session.createTextMessage(text);
            message.setIntProperty(Msmq.ACKNOWLEDGE, Msmq.ACK_FULL_RECEIVE);
            message.setStringProperty(Msmq.ADMIN_QUEUE, acks);
            message.setIntProperty(Msmq.JOURNAL, Msmq.DEADLETTER);
            session.createProducer(session.createQueue(queue)).send(message);
        }
        try (Session receiving = connection.createSession(Session.SESSION_TRANSACTED)) {
            MessageConsumer consumer = receiving.createConsumer(receiving.createQueue(queue));
            consumer.receive(60_000);
            Msmq.reject(consumer.receive(60_000), "out of stock");
            receiving.commit();
        }
    }

    private void writeSubscriptions(String topic) throws JMSException {
        session.createDurableConsumer(session.createTopic(topic), "own", "region = 'north'", false)
                .close();
        session.createDurableConsumer(session.createTopic(topic), "foreign", null, true)
                .close();
        session.createSharedDurableConsumer(session.createTopic(topic), "shared")
                .close();
        Message message = session.createTextMessage(SHARED);
        message.setStringProperty("region", "north");
        session.createProducer(session.createTopic(topic)).send(message);
    }

    /** The branch holds a message of a queue that is then deleted, and so keeps that queue's record. */
    private void writeBranch(String queue, String deleted) throws Exception {
        send(queue, "taken");
        send(deleted, "taken");
        XASession xa = connection.createXASession();
        Xid xid = new Named(queue);
        xa.getXAResource().start(xid, XAResource.TMNOFLAGS);
        take(xa, queue);
        take(xa, deleted);
        xa.createProducer(xa.createQueue(queue)).send(xa.createTextMessage("prepared"));
        xa.createProducer(xa.createQueue(queue)).send(xa.createTextMessage(LARGE));
        xa.getXAResource().end(xid, XAResource.TMSUCCESS);
        xa.getXAResource().prepare(xid);
        admin.deleteQueue(deleted);
    }

    private void writeUnsettled(String queue) throws JMSException {
        send(queue, "held");
        Session open = connection.createSession(Session.SESSION_TRANSACTED);
        take(open, queue);
        open.createProducer(open.createQueue(queue)).send(open.createTextMessage(LARGE));
        send(queue, "last");
    }

    record Named(String name) implements Xid {
        @Override
        public int getFormatId() {
            return 7;
        }

        @Override
        public byte[] getGlobalTransactionId() {
            return name.getBytes(StandardCharsets.UTF_8);
        }

        @Override
        public byte[] getBranchQualifier() {
            return new byte[] {1};
        }
    }
}
