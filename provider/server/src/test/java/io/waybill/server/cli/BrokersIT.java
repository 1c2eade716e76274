package io.waybill.server.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.waybill.Admin;
import io.waybill.server.transfer.OtherProvider;
import io.waybill.server.transfer.Translator;
import jakarta.jms.BytesMessage;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.StreamMessage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Migrates from real brokers with the built jar, which is killed again and again on the way. The brokers allow
 * few deliveries, so that these few kills show what many would do to the usual limits. */
@EnabledIfSystemProperty(named = "brokers", matches = ".+", disabledReason = "It needs the profile brokers")
@Timeout(600)
class BrokersIT extends TransferFixture {
    private static final int MESSAGES_PER_FILL = 750;
    private static final int KILLS = 3;
    private static final int SIGKILLED = 137;
    /** To make its ids unique, Classic would otherwise listen on every interface. */
    private static final String OPTIONS =
            "-XX:TieredStopAtLevel=1 -Dactivemq.idgenerator.hostname=localhost -Dactivemq.idgenerator.localport=$$";

    enum Broker {
        ARTEMIS("Artemis", "artemis/target/lib", "org.apache.activemq.artemis.jndi.ActiveMQInitialContextFactory", ""),
        CLASSIC(
                "Classic",
                "target/lib/classic",
                "org.apache.activemq.jndi.ActiveMQInitialContextFactory",
                "?jms.useCompression=true&jms.redeliveryPolicy.maximumRedeliveries=1");

        final String program;
        final String jars;
        final String names;
        final String options;

        Broker(String program, String jars, String names, String options) {
            this.program =
                    Path.of("src/brokers", program + ".java").toAbsolutePath().toString();
            this.jars = Path.of(System.getProperty("brokers", ""), jars)
                    .toAbsolutePath()
                    .toString();
            this.names = names;
            this.options = options;
        }
    }

    @BeforeAll
    static void keepClassicOffOtherInterfaces() {
        System.setProperty("activemq.idgenerator.hostname", "localhost");
        System.setProperty("activemq.idgenerator.localport", "1");
    }

    @Override
    String settings() {
        return "&queue.orders.kind=transactional";
    }

    @ParameterizedTest
    @EnumSource
    void eachMessageMovesOnceAndInOrderThoughTheCommandIsKilled(Broker broker) throws Exception {
        try (Shell shell = new Shell(directory);
                Admin admin = factory.admin()) {
            start(broker, shell);
            List<List<Object>> sent = new ArrayList<>();
            fill(broker, sent);

            for (String instant : List.of("before", "after")) {
                Outcome halted = shell.run(migrate(broker, instant));
                assertThat(halted.code()).as("%s", halted).isEqualTo(Halting.EXIT_CODE);
            }
            List<Long> leftAtEachKill = new ArrayList<>();
            for (int kill = 0; kill < KILLS; kill++) {
                fill(broker, sent);
                killOnceItHasMovedMore(shell.start(migrate(broker, "plain") + " --idle 5m"), admin);
                leftAtEachKill.add(sent.size() - admin.queue("orders").messages());
            }
            System.out.println(broker + ": left at each kill " + leftAtEachKill);
            assertThat(leftAtEachKill).anyMatch(left -> left > 0);
            Map<String, Object> last;
            do {
                last = shell.run(migrate(broker, "plain") + " --idle 1s")
                        .expect(Exit.DONE)
                        .json()
                        .get(0);
            } while (last.get("more").equals(true));

            List<List<Object>> arrived = new ArrayList<>();
            for (Message message : messagesIn("orders")) {
                arrived.add(describe(message));
            }
            assertThat(arrived.size()).isEqualTo(sent.size());
            assertThat(arrived).containsExactlyElementsOf(sent);
            assertThat(browse("orders").stream()
                            .flatMap(message -> ((Map<?, ?>) message.get("properties")).keySet().stream())
                            .map(Object::toString)
                            .distinct())
                    .isSubsetOf(
                            "number",
                            "cents",
                            "JMSXGroupID",
                            "JMSXGroupSeq",
                            "JMSXDeliveryCount",
                            Translator.ORIGINAL_ID);
        }
    }

    private void start(Broker broker, Shell shell) throws Exception {
        Shell.Job job = shell.start(
                "exec java " + OPTIONS + " -cp '" + broker.jars + "/*:" + Shell.JAR + "' '" + broker.program + "'");
        job.awaitOutput("\n");
        String url = "java.naming.provider.url=tcp://127.0.0.1:"
                + Files.readString(job.out()).strip() + broker.options + "\n";
        String key = "java.naming.factory.initial=";
        Files.writeString(directory.resolve("plain.properties"), url + key + broker.names);
        for (String instant : List.of("before", "after")) {
            Files.writeString(
                    directory.resolve(instant + ".properties"),
                    url + key + Halting.class.getName() + "\nreal=" + broker.names + "\nhalt=" + instant);
        }
    }

    private String migrate(Broker broker, String settings) {
        String classPath = broker.jars
                + (settings.equals("plain")
                        ? ""
                        : ":" + Path.of("target/test-classes").toAbsolutePath());
        return "exec java " + OPTIONS + " -jar '" + Shell.JAR + "' migrate orders --json --url " + url() + " --jndi "
                + settings + ".properties --class-path '" + classPath + "'";
    }

    private static void killOnceItHasMovedMore(Shell.Job job, Admin admin) throws Exception {
        long before = admin.queue("orders").messages();
        await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(5))
                .until(() -> !job.process().isAlive() || admin.queue("orders").messages() > before);
        job.process().destroyForcibly();
        Outcome killed = job.finish();
        assertThat(killed.code()).as("%s", killed).isEqualTo(SIGKILLED);
    }

    private void fill(Broker broker, List<List<Object>> sent) throws Exception {
        try (OtherProvider provider = new OtherProvider(directory.resolve("plain.properties"), broker.jars);
                Connection source = provider.connect("ConnectionFactory")) {
            fill(source.createSession(true, Session.SESSION_TRANSACTED), sent);
        }
    }

    private static void fill(Session source, List<List<Object>> sent) throws JMSException {
        MessageProducer producer = source.createProducer(source.createQueue("orders"));
        for (int i = sent.size(), end = i + MESSAGES_PER_FILL; i < end; i++) {
            Message message = withBody(source, i);
            message.setIntProperty("number", i);
            message.setLongProperty("cents", i);
            message.setStringProperty("JMSXGroupID", "group " + i % 7);
            message.setIntProperty("JMSXGroupSeq", i + 1);
            message.setJMSCorrelationID("order " + i);
            message.setJMSType("order");
            message.setJMSReplyTo(source.createQueue("replies"));
            producer.send(message, DeliveryMode.PERSISTENT, 6, i % 2 * 3_600_000L);
            sent.add(headers(message, message.getJMSMessageID(), expectedBody(i)));
        }
        source.commit();
    }

    private static Object expectedBody(int i) {
        return switch (i % 5) {
            // The first is large enough for Artemis to stream it and for Waybill to store it in pieces.
            case 0 -> "thé ".repeat(i == 0 ? 300_000 : 1) + i;
            case 1 -> (byte) i;
            case 2 -> Map.of("crates", (short) i);
            case 3 -> (double) i;
            // Classic would refuse to deserialise it, as it trusts only java.lang and its own packages.
            default -> new UUID(i, i);
        };
    }

    private static Message withBody(Session source, int i) throws JMSException {
        Object body = expectedBody(i);
        if (body instanceof Byte value) {
            BytesMessage bytes = source.createBytesMessage();
            bytes.writeByte(value);
            return bytes;
        } else if (body instanceof Map<?, ?> entries) {
            MapMessage map = source.createMapMessage();
            map.setObject("crates", entries.get("crates"));
            return map;
        } else if (body instanceof Double value) {
            StreamMessage stream = source.createStreamMessage();
            stream.writeDouble(value);
            return stream;
        }
        return body instanceof String text ? source.createTextMessage(text) : source.createObjectMessage((UUID) body);
    }

    private static List<Object> describe(Message message) throws JMSException {
        Object body;
        if (message instanceof BytesMessage bytes) {
            body = bytes.readByte();
        } else {
            body = message instanceof StreamMessage stream ? stream.readObject() : message.getBody(Object.class);
        }
        String id = Objects.requireNonNullElse(
                message.getStringProperty(Translator.ORIGINAL_ID), message.getJMSMessageID());
        return headers(message, id, body);
    }

    private static List<Object> headers(Message message, String id, Object body) throws JMSException {
        return Arrays.asList(
                id,
                body,
                message.getObjectProperty("number"),
                message.getObjectProperty("cents"),
                message.getStringProperty("JMSXGroupID"),
                message.getIntProperty("JMSXGroupSeq"),
                message.getJMSCorrelationID(),
                message.getJMSType(),
                ((jakarta.jms.Queue) message.getJMSReplyTo()).getQueueName(),
                message.getJMSPriority(),
                message.getJMSDeliveryMode(),
                message.getJMSTimestamp(),
                message.getJMSExpiration());
    }
}
