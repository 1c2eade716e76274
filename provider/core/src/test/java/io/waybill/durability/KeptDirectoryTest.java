package io.waybill.durability;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.waybill.Admin;
import io.waybill.MessageClass;
import io.waybill.Msmq;
import io.waybill.QueueSettings;
import io.waybill.WaybillConnectionFactory;
import io.waybill.admin.LinkAdmin;
import io.waybill.manager.DataDirectories;
import io.waybill.manager.QueueManager;
import io.waybill.manager.StoreReport;
import io.waybill.settings.WaybillUrl;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import jakarta.jms.StreamMessage;
import jakarta.jms.Topic;
import jakarta.jms.XAConnection;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Data directories that earlier versions wrote, which every later one must open whole. {@link KeptWriter} made them. */
class KeptDirectoryTest {
    @TempDir
    Path root;

    private final AtomicReference<Instant> now = new AtomicReference<>(KeptWriter.WRITTEN_AT);
    private QueueManager manager;
    private WaybillConnectionFactory factory;
    private Admin admin;
    private XAConnection connection;
    private Session session;

    private Path unpack(String name) throws IOException {
        Path directory = Files.createDirectory(root.resolve("data"));
        try (ZipInputStream in = new ZipInputStream(getClass().getResourceAsStream("/kept/" + name + ".zip"))) {
            for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
                Files.copy(in, directory.resolve(entry.getName()));
            }
        }
        return directory;
    }

    private void open(Path directory, String settings) throws JMSException {
        manager = QueueManager.open(WaybillUrl.parse("waybill:file:" + directory + "?" + settings), now::get);
        factory = new WaybillConnectionFactory("waybill:file:" + directory);
        admin = factory.admin();
    }

    @AfterEach
    void close() {
        if (manager != null) {
            factory.close();
            manager.close();
        }
    }

    @Test
    void theFirstReleasesDirectoryOpensWhole() throws Exception {
        open(unpack("format-1"), "diskReserve=0");
        checkFirstKinds();
    }

    @Test
    void itsCheckFindsNothingAndItsSalvageHasEverything() throws Exception {
        StoreReport report = DataDirectories.salvage(unpack("format-1"), root.resolve("copy"));
        assertThat(report.damage()).isEmpty();
        assertThat(report.notes()).isEmpty();
        open(root.resolve("copy"), "diskReserve=0");
        checkFirstKinds();
    }

    @Test
    void itsBackupHasEverything() throws Exception {
        open(unpack("format-1"), "diskReserve=0");
        ByteArrayOutputStream backup = new ByteArrayOutputStream();
        admin.backup(backup);
        close();
        DataDirectories.restore(new ByteArrayInputStream(backup.toByteArray()), root.resolve("copy"));
        open(root.resolve("copy"), "diskReserve=0");
        checkFirstKinds();
    }

    @Test
    void aBranchWhoseMessagesAreLostIsSalvagedWithTheRest() throws Exception {
        Path directory = unpack("format-1");
        Path h2 = directory.resolve("waybill.mv.db");
        String content = Files.readString(h2, StandardCharsets.ISO_8859_1);
        Files.writeString(
                h2, content.replace("taken", "token").replace("large l", "lorge l"), StandardCharsets.ISO_8859_1);
        assertThat(DataDirectories.salvage(directory, root.resolve("copy")).damage())
                .anySatisfy(finding -> assertThat(finding).contains("prepared branch", "has lost 3 of its messages"));
        open(root.resolve("copy"), "diskReserve=0");
        connect("h2.");
        connection.createXASession().getXAResource().commit(new KeptWriter.Named("h2.xa"), false);
        assertThat(texts("h2.xa")).containsExactly("prepared");
    }

    @Test
    void aDirectoryWithLinksAndOperatorsRecordsOpensWhole() throws Exception {
        Path directory = unpack("format-1-links");
        assertThat(DataDirectories.check(directory).damage()).isEmpty();
        open(directory, KeptLinksWriter.HQ + "&listen=127.0.0.1:0");
        assertThat(admin.auditLog())
                .anyMatch(entry -> entry.action().equals("pause 'h2.paused'"))
                .anyMatch(entry -> entry.action().equals("pause 'log.paused'"));
        assertThat(admin.links().identity().keys()).hasSize(2);
        assertThat(admin.links().lists())
                .containsOnlyKeys("h2.list", "log.list")
                .containsValue(List.of("orders", "invoices"));
        for (String prefix : List.of("h2.", "log.")) {
            connect(prefix);
            assertThat(texts(prefix + "paused")).isEmpty();
            admin.resumeQueue(prefix + "paused");
            assertThat(texts(prefix + "paused")).containsExactly("paused");
            XAResource xa = connection.createXASession().getXAResource();
            assertThatThrownBy(() -> xa.rollback(new KeptWriter.Named(prefix + "decided")))
                    .isInstanceOfSatisfying(
                            XAException.class,
                            told -> assertThat(told.errorCode).isEqualTo(XAException.XA_HEURCOM));
            xa.commit(new KeptWriter.Named(prefix + "remote"), false);
            checkLinks(prefix, KeptLinksWriter.peer(prefix, "shop"), KeptLinksWriter.peer(prefix, "far"));
            connection.close();
        }
        checkFirstKinds();
    }

    private void checkLinks(String prefix, String shop, String far) throws JMSException {
        assertThat(admin.links().peers())
                .filteredOn(peer -> peer.name().equals(shop))
                .singleElement()
                .satisfies(peer -> {
                    assertThat(peer.guid()).isNotNull();
                    assertThat(peer.awaiting()).isOne();
                });
        Message key = drain(prefix + "key").get(0);
        try (WaybillConnectionFactory other =
                        new WaybillConnectionFactory("waybill:mem:" + UUID.randomUUID() + "?name=" + far);
                JMSContext there = other.createContext()) {
            LinkAdmin links = other.admin().links();
            links.setPeer("hq", Map.of());
            links.setPeer(shop, Map.of("via", "hq", "keys", key.getBody(String.class)));
            links.setPeer(
                    "hq",
                    Map.of("url", "waybill://127.0.0.1:" + manager.listeningOn().getPort()));
            JMSConsumer inbox = there.createConsumer(there.createQueue("inbox"));
            for (String text : List.of("waiting", "relayed", "prepared")) {
                Message message = inbox.receive(60_000);
                assertThat(message.getBody(String.class)).isEqualTo(text);
                assertThat(message.getBooleanProperty(Msmq.AUTHENTICATED)).isEqualTo(text.equals("relayed"));
            }
        }
    }

    private void connect(String prefix) throws JMSException {
        connection = factory.createXAConnection();
        connection.setClientID(prefix + "client");
        connection.start();
        session = connection.createSession();
    }

    private void checkFirstKinds() throws Exception {
        for (String prefix : List.of("h2.", "log.")) {
            connect(prefix);
            checkBodies(drain(prefix + "bodies"));
            checkFates(prefix);
            checkSubscriptions(prefix + "news");
            checkBranch(prefix);
            List<Message> held = drain(prefix + "held");
            assertThat(held)
                    .extracting(message -> message.getBody(String.class))
                    .containsExactly("held", "last");
            assertThat(held.get(0).getIntProperty("JMSXDeliveryCount")).isEqualTo(2);
            assertThat(admin.queue(prefix + "timers").settings()).isEqualTo(QueueSettings.of(KeptWriter.SETTINGS));
            assertThat(admin.queue(prefix + "timers").messages()).isEqualTo(3);
            assertThat(drain(prefix + "timers", "JMSXDeliveryCount > 1")).isEmpty();
        }
        assertThat(drain(Msmq.SYSTEM_DEADLETTER, "JMS_MSMQ_Reason = 'out of stock'"))
                .hasSize(2);
        now.set(KeptWriter.WRITTEN_AT.plusMillis(2 * KeptWriter.HOUR_MS));
        manager.runTimers();
        assertThat(texts("h2.timers")).containsExactly("backing off", "delayed");
        assertThat(texts("log.timers")).containsExactly("backing off", "delayed");
    }

    private static void checkBodies(List<Message> all) throws JMSException {
        assertThat(all).extracting(Message::getJMSPriority).containsExactly(9, 8, 7, 6, 5, 4, 3);
        Message text = all.get(0);
        assertThat(text.getBody(String.class)).isEqualTo("th\u00e9 \ud83c\udf75");
        assertThat(List.of(
                        text.getJMSCorrelationID(),
                        text.getJMSType(),
                        ((Topic) text.getJMSReplyTo()).getTopicName(),
                        text.getStringProperty("JMSXGroupID"),
                        text.getStringProperty(Msmq.LABEL)))
                .containsExactly("correlation", "type", "replies", "group", "label");
        for (Object value : List.of(true, (byte) 1, (short) 2, 3, 4L, 5f, 6d, "seven")) {
            assertThat(text.getObjectProperty("a" + value.getClass().getSimpleName()))
                    .isEqualTo(value);
        }
        assertThat(all.get(1).getBody(byte[].class)).containsExactly(1, 2, 3);
        assertThat(((MapMessage) all.get(2)).getObject("key")).isEqualTo(8L);
        assertThat(((StreamMessage) all.get(3)).readObject()).isEqualTo(9.5);
        assertThat(all.get(4).getBody(Integer.class)).isEqualTo(10);
        assertThat(all.get(5).getBody(Object.class)).isNull();
        assertThat(all.get(6).getBody(String.class).equals(KeptWriter.LARGE)).isTrue();
    }

    private void checkFates(String prefix) throws JMSException {
        assertThat(texts(prefix + "fates")).containsExactly("waiting");
        assertThat(texts(prefix + "fates;JOURNAL")).containsExactly("consumed", "waiting");
        assertThat(drain(prefix + "acks"))
                .extracting(ack -> MessageClass.of(ack.getIntProperty(Msmq.CLASS)))
                .containsExactly(
                        MessageClass.ACK_RECEIVE, MessageClass.NACK_RECEIVE_REJECTED, MessageClass.ACK_RECEIVE);
    }

    private void checkSubscriptions(String name) throws JMSException {
        Topic topic = session.createTopic(name);
        session.createProducer(topic).send(session.createTextMessage("from nowhere"));
        assertThat(texts(session.createDurableConsumer(topic, "own", "region = 'north'", false)))
                .containsExactly(KeptWriter.SHARED);
        assertThat(texts(session.createDurableConsumer(topic, "foreign", null, true)))
                .isEmpty();
        assertThat(texts(session.createSharedDurableConsumer(topic, "shared")))
                .containsExactly(KeptWriter.SHARED, "from nowhere");
    }

    private void checkBranch(String prefix) throws Exception {
        assertThat(texts(prefix + "xa")).isEmpty();
        assertThat(admin.listQueues()).noneMatch(queue -> queue.name().equals(prefix + "deleted"));
        connection.createXASession().getXAResource().commit(new KeptWriter.Named(prefix + "xa"), false);
        assertThat(texts(prefix + "xa").equals(List.of("prepared", KeptWriter.LARGE)))
                .isTrue();
    }

    private List<Message> drain(String queue) throws JMSException {
        return drain(queue, null);
    }

    private List<Message> drain(String queue, String selector) throws JMSException {
        return drain(session.createConsumer(session.createQueue(queue), selector));
    }

    private static List<Message> drain(MessageConsumer consumer) throws JMSException {
        List<Message> all = new ArrayList<>();
        try (consumer) {
            for (Message message; (message = consumer.receiveNoWait()) != null; ) {
                all.add(message);
            }
        }
        return all;
    }

    private List<String> texts(String queue) throws JMSException {
        return texts(session.createConsumer(session.createQueue(queue)));
    }

    private static List<String> texts(MessageConsumer consumer) throws JMSException {
        List<String> texts = new ArrayList<>();
        for (Message message : drain(consumer)) {
            texts.add(message.getBody(String.class));
        }
        return texts;
    }
}
