package io.waybill.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.waybill.MessageClass;
import io.waybill.Msmq;
import io.waybill.jms.Verbatim;
import io.waybill.jms.message.Messages;
import io.waybill.jms.message.Origin;
import io.waybill.jms.message.WaybillMessage;
import io.waybill.message.Envelope;
import io.waybill.message.Seal;
import io.waybill.message.Transit;
import io.waybill.server.transfer.LineWriter;
import jakarta.jms.BytesMessage;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import jakarta.jms.StreamMessage;
import java.io.ObjectInputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** What goes out through {@code export} comes back through {@code import} as it was. */
class ExportAndImportTest extends TransferFixture {
    private static final String AWKWARD = "é\"\\\r\n\0\u001b[31m\u2028\uD83D\uDE00 half \uD83D";
    private static final List<Object> PROPERTY_VALUES = Arrays.asList(
            null,
            true,
            "",
            "7",
            AWKWARD,
            Byte.MIN_VALUE,
            Short.MIN_VALUE,
            Integer.MIN_VALUE,
            7L,
            Long.MAX_VALUE,
            0.1f,
            -0.0f,
            Float.NaN,
            Float.MIN_VALUE,
            1.0,
            -0.0,
            Double.NaN,
            Double.NEGATIVE_INFINITY,
            Double.MIN_VALUE,
            Double.MAX_VALUE);

    static final class Tripwire implements Serializable {
        private static final long serialVersionUID = 1L;
        static final AtomicBoolean READ = new AtomicBoolean();

        private void readObject(ObjectInputStream in) {
            READ.set(true);
        }
    }

    /** Returns each message's encoded headers, its stamp and its body. */
    private List<List<Object>> stored(String queue) throws JMSException {
        List<List<Object>> stored = new ArrayList<>();
        new Verbatim(session).browse(queue, null, message -> {
            Envelope envelope = message.envelope();
            byte[] body = envelope.body().bytes() != null ? envelope.body().bytes() : message.getBody(byte[].class);
            stored.add(Arrays.asList(
                    HexFormat.of().formatHex(envelope.head().bytes()),
                    envelope.stamp(),
                    HexFormat.of().formatHex(body)));
        });
        return stored;
    }

    private Outcome copy(String from, String to, String... options) {
        input = output("export", from).getBytes(UTF_8);
        List<String> command = new ArrayList<>(List.of("import", to));
        command.addAll(List.of(options));
        return run(command.toArray(String[]::new));
    }

    private void assertCopiedExactly(String queue, int count) throws JMSException {
        copy(queue, "copy").expect(Exit.DONE);
        assertThat(stored("copy")).hasSize(count).isEqualTo(stored(queue));
    }

    @Test
    void everyBodyComesBackByteForByteAndNoObjectIsDeserialised() throws Exception {
        List<Object> values = new ArrayList<>(PROPERTY_VALUES);
        values.addAll(List.of('c', '\uD83D', new byte[0], new byte[] {0, -1}));
        MapMessage map = session.createMapMessage();
        StreamMessage stream = session.createStreamMessage();
        for (int i = values.size() - 1; i >= 0; i--) {
            map.setObject(AWKWARD + i, values.get(i));
            stream.writeObject(values.get(i));
        }
        byte[] large = new byte[(1 << 20) + 17];
        new Random(1).nextBytes(large);
        BytesMessage bytes = session.createBytesMessage();
        bytes.writeBytes(large);
        List<Message> all = List.of(
                session.createMessage(),
                session.createTextMessage(),
                session.createTextMessage(""),
                session.createTextMessage(AWKWARD),
                session.createBytesMessage(),
                bytes,
                session.createMapMessage(),
                map,
                session.createStreamMessage(),
                stream,
                session.createObjectMessage(),
                session.createObjectMessage(new Tripwire()));
        for (Message message : all) {
            send("orders", message);
        }

        assertCopiedExactly("orders", all.size());
        assertThat(Tripwire.READ).isFalse();
        assertThat(new String(input, UTF_8).lines()).hasSize(all.size()).allMatch(line -> line.matches("[ -~]+"));
    }

    @Test
    void everyHeaderPropertyAndRequestComesBack() throws Exception {
        Message properties = session.createMessage();
        for (int i = PROPERTY_VALUES.size() - 1; i >= 0; i--) {
            properties.setObjectProperty(AWKWARD + i, PROPERTY_VALUES.get(i));
        }
        properties.setStringProperty("JMSXGroupID", "north");
        properties.setJMSCorrelationIDAsBytes(new byte[] {-1, 0});
        properties.setJMSReplyTo(session.createTopic("replies"));
        properties.setJMSType(AWKWARD);
        producer.send(session.createQueue("orders,spare"), properties, DeliveryMode.NON_PERSISTENT, 9, Long.MAX_VALUE);
        Message requests = session.createMessage();
        requests.setJMSCorrelationID(AWKWARD);
        requests.setJMSReplyTo(session.createTemporaryQueue());
        requests.setStringProperty(Msmq.ACKNOWLEDGE, "FULL_RECEIVE");
        requests.setStringProperty(Msmq.ADMIN_QUEUE, "acks");
        requests.setIntProperty(Msmq.JOURNAL, Msmq.DEADLETTER);
        requests.setStringProperty(Msmq.DEAD_LETTER_QUEUE, "dead");
        requests.setLongProperty(Msmq.TIME_TO_REACH_QUEUE, 3_600_000);
        requests.setStringProperty(Msmq.LABEL, "a label");
        requests.setIntProperty(Msmq.APP_SPECIFIC, -7);
        requests.setBooleanProperty(Msmq.TRACE, true);
        Message connector = session.createMessage();
        connector.setStringProperty(Msmq.CONNECTOR_TYPE, "6f1c2a90-3b5e-4d7a-9c41-0e8b7d52a6f3");
        connector.setStringProperty(Msmq.CLASS, "NACK_Q_PURGED");
        connector.setStringProperty(Msmq.RESPONSE_FORMAT_NAME, "far");
        send("orders", connector);
        Session transacted = connection.createSession(Session.SESSION_TRANSACTED);
        transacted
                .createProducer(null)
                .send(session.createQueue("orders"), requests, DeliveryMode.PERSISTENT, 0, 3_600_000);
        transacted.commit();

        assertCopiedExactly("orders", 3);
    }

    @Test
    void aDelayedMessageIsExportedAndWaitsAgain() throws Exception {
        send("orders", session.createTextMessage("now"));
        producer.setDeliveryDelay(3_600_000);
        send("orders", session.createTextMessage("later"));

        assertCopiedExactly("orders", 2);
        assertThat(bodiesIn("copy")).containsExactly("now");
    }

    @Test
    void timersGoOnFromTheOriginalSendAndRequestsStillWork() throws Exception {
        long nowMs = System.currentTimeMillis();
        String line = """
                {"timestamp": %d, "expiration": %d, "deliveryTime": %d, "body": "%s", "properties": \
                {"JMS_MSMQ_Acknowledge": 14, "JMS_MSMQ_AdminQueue": "acks", "JMS_MSMQ_TimeToReachQueue": 1000}}
                """;
        long sentMs = nowMs - 7_200_000;
        input = (line.formatted(sentMs, nowMs - 1, sentMs, "expired")
                        + line.formatted(sentMs, nowMs + 3_600_000, nowMs - 1, "due"))
                .getBytes(UTF_8);

        assertThat(run("import", "orders").expect(Exit.DONE).err()).contains("1 message had no time to live left");
        assertThat(output("receive", "orders", "--all")).isEqualTo("due\n");
        await().atMost(Duration.ofMinutes(1)).until(() -> messagesIn("acks").size() == 2);
        assertThat(messagesIn("acks"))
                .extracting(ack -> ack.getStringProperty(Msmq.CLASS_NAME))
                .containsExactlyInAnyOrder("NACK_RECEIVE_TIMEOUT", "ACK_RECEIVE");
    }

    private Message expireIntoADeadLetterAndANack() throws JMSException {
        Message message = session.createTextMessage("tea");
        message.setIntProperty(Msmq.JOURNAL, Msmq.DEADLETTER);
        message.setIntProperty(Msmq.ACKNOWLEDGE, Msmq.ACK_FULL_RECEIVE);
        message.setStringProperty(Msmq.ADMIN_QUEUE, "acks");
        producer.send(session.createQueue("orders"), message, DeliveryMode.PERSISTENT, 4, 1);
        await().atMost(Duration.ofMinutes(1))
                .until(() -> messagesIn(Msmq.SYSTEM_DEADLETTER).size() == 1);
        return message;
    }

    @Test
    void aDeadLetterKeepsItsFateAndItsTimersAndRequestsStaySpent() throws Exception {
        Message sent = expireIntoADeadLetterAndANack();

        assertCopiedExactly(Msmq.SYSTEM_DEADLETTER, 1);
        Message dead = session.createConsumer(session.createQueue("copy")).receiveNoWait();
        assertThat(dead.getJMSMessageID()).isEqualTo(sent.getJMSMessageID());
        assertThat(dead.getStringProperty(Msmq.CLASS_NAME)).isEqualTo("NACK_RECEIVE_TIMEOUT");
        assertThat(dead.getStringProperty(Msmq.DESTINATION_QUEUE)).isEqualTo("orders");
        assertThat(messagesIn("acks")).hasSize(1);
    }

    @Test
    void anAcknowledgmentStaysOne() throws Exception {
        expireIntoADeadLetterAndANack();

        assertCopiedExactly("acks", 1);
    }

    @Test
    void anImportedCopyThatDiesIsNotReplayedToTheOriginalsQueue() throws Exception {
        output("send", "orders", "tea");
        input = """
                {"destination": "orders", "body": "tea"}""".getBytes(UTF_8);
        output("import", "orders-copy");
        output("receive", "orders-copy", "--reject", "no");

        output("dead-letters", "replay", Msmq.SYSTEM_DEADXACT);

        assertThat(bodiesIn("orders")).containsExactly("tea");
        assertThat(bodiesIn("orders-copy")).containsExactly("tea");
    }

    @Test
    void asNewMakesALiveMessageOfADeadLetter() throws Exception {
        input = """
                {"id": "ID:6f1c2a90-3b5e-4d7a-9c41-0e8b7d52a6f3", "timestamp": 1000, "expiration": 3601000, \
                "fate": {"class": "NACK_RECEIVE_TIMEOUT", "spent": true}, "body": "tea"}""".getBytes(UTF_8);
        long beforeMs = System.currentTimeMillis();

        output("import", "orders", "--as-new");

        Message message = messagesIn("orders").get(0);
        assertThat(message.getJMSMessageID()).doesNotContain("6f1c2a90");
        assertThat(message.getJMSTimestamp()).isGreaterThanOrEqualTo(beforeMs);
        assertThat(message.getJMSExpiration() - message.getJMSTimestamp()).isEqualTo(3_600_000);
        assertThat(message.getIntProperty(Msmq.CLASS)).isEqualTo(MessageClass.NORMAL.value());
    }

    @Test
    void anExportSaysWhatItCouldNotSee() throws Exception {
        send("orders", session.createTextMessage("held"));
        send("orders", session.createTextMessage("waiting"));
        MessageConsumer holder =
                connection.createSession(Session.SESSION_TRANSACTED).createConsumer(session.createQueue("orders"));
        assertThat(holder.receive()).isNotNull();

        Outcome outcome = run("export", "orders").expect(Exit.DONE);

        assertThat(outcome.out()).contains("waiting").doesNotContain("held");
        assertThat(outcome.err()).contains("held 2 messages", "1 could be read");
    }

    @Test
    void anExportNeitherReplacesAFileNorLeavesHalfOfOne() throws Exception {
        Path file = directory.resolve("orders.jsonl");
        run("export", "ordres", "--file", file.toString()).expect(Exit.NOT_FOUND);
        send("orders", session.createTextMessage("tea"));
        run("export", "orders", "--selector", "=", "--file", file.toString()).expect(Exit.USAGE);
        assertThat(directory).isEmptyDirectory();

        assertThat(output("export", "orders", "--file", file.toString())).startsWith("Exported 1 message to");
        assertThat(run("export", "orders", "--file", file.toString())
                        .expect(Exit.USAGE)
                        .err())
                .contains("exists");
        assertThat(Files.readAllLines(file)).singleElement().asString().contains("\"body\":\"tea\"");
    }

    @Test
    void aBodyThatIsEncryptedOrDamagedIsNamedAndNeverWrittenAsIfItWereRead() throws Exception {
        send("orders", session.createMapMessage());
        Envelope plain = ((WaybillMessage) messagesIn("orders").get(0)).envelope();
        Seal seal = new Seal(List.of("wrapping"), List.of());
        Envelope relayed = plain.withTransit(
                new Transit("a", "c", "orders", List.of("a"), Transit.Times.NONE, 0, 0, null, null, seal));

        Map.of("encrypted", relayed, "cannot be read", plain).forEach((cause, envelope) -> {
            WaybillMessage message = new Messages(List.of()).received(envelope, new byte[] {9}, 1, Origin.BROWSED);
            assertThatThrownBy(() -> LineWriter.write(message, OutputStream.nullOutputStream()))
                    .hasMessageContainingAll(message.getJMSMessageID(), cause);
        });
    }

    @Test
    void aDataDirectoryKeepsWhatWasNotPersistent() {
        String url = "waybill:file:" + directory.resolve("data");
        input = "{\"persistent\": false, \"body\": \"tea\"}".getBytes(UTF_8);

        assertThat(run("import", "orders", "--url", url).expect(Exit.DONE).err())
                .contains("became persistent");
        assertThat(output("receive", "orders", "--all", "--url", url)).isEqualTo("tea\n");
    }
}
