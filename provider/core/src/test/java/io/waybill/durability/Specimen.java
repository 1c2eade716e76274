package io.waybill.durability;

import static org.assertj.core.api.Assertions.assertThat;

import io.waybill.Admin;
import io.waybill.QueueInfo;
import io.waybill.WaybillConnectionFactory;
import io.waybill.manager.QueueManager;
import io.waybill.settings.WaybillUrl;
import jakarta.jms.Connection;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import jakarta.jms.Topic;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A small data directory with known messages, whose files a test can spoil and put back. */
final class Specimen {

    final Path directory;
    final Map<String, byte[]> files;

    /** Every file as it was at an earlier stop. */
    final Map<String, byte[]> staleFiles;

    final List<String> messages;

    /** Makes it in three runs, of which the last ends in a crash or a clean stop. */
    Specimen(Path directory, boolean crashed) throws Exception {
        this.directory = directory;
        work(0, false);
        staleFiles = read();
        work(1, false);
        work(2, crashed);
        files = read();
        messages = messagesIn(directory);
        restore();
    }

    private void work(int run, boolean crash) throws JMSException {
        try (QueueManager manager = QueueManager.open(WaybillUrl.parse(url(directory)))) {
            WaybillConnectionFactory factory = new WaybillConnectionFactory(url(directory));
            Connection connection = factory.createConnection();
            connection.start();
            Session session = connection.createSession();
            Topic news = session.createTopic("news");
            session.createSharedDurableConsumer(news, "a").close();
            session.createSharedDurableConsumer(news, "b").close();
            MessageProducer producer = session.createProducer(null);
            producer.setTimeToLive(TimeUnit.DAYS.toMillis(1));
            for (int i = 0; i < 24; i++) {
                Destination to = i % 6 == 0 ? news : session.createQueue(i % 6 == 1 ? "invoices" : "orders");
                producer.send(to, session.createTextMessage((run + "." + i + " ").repeat(80)));
            }
            try (MessageConsumer consumer = session.createConsumer(session.createQueue("orders"))) {
                assertThat(consumer.receive(60_000)).isNotNull();
            }
            session.close();
            // The last commit is one whose loss would not show.
            factory.admin().createQueue("unused" + run);
            if (crash) {
                manager.crash();
            }
            factory.close();
        }
    }

    static String url(Path directory) {
        return "waybill:file:" + directory + "?diskReserve=0";
    }

    /** Returns each message as its queue and its text. */
    static List<String> messagesIn(Path directory) throws JMSException {
        List<String> messages = new ArrayList<>();
        try (WaybillConnectionFactory factory = new WaybillConnectionFactory(url(directory));
                Admin admin = factory.admin();
                Connection connection = factory.createConnection()) {
            Session session = connection.createSession();
            for (QueueInfo queue : admin.listQueues()) {
                Enumeration<?> all =
                        session.createBrowser(session.createQueue(queue.name())).getEnumeration();
                int before = messages.size();
                while (all.hasMoreElements()) {
                    messages.add(queue.name() + ": " + ((TextMessage) all.nextElement()).getText());
                }
                assertThat(queue.messages()).as("the depth of %s", queue.name()).isEqualTo(messages.size() - before);
            }
        }
        return messages;
    }

    Map<String, byte[]> read() throws IOException {
        Map<String, byte[]> all = new TreeMap<>();
        for (File file : directory.toFile().listFiles()) {
            all.put(file.getName(), Files.readAllBytes(file.toPath()));
        }
        return all;
    }

    void restore() throws IOException {
        empty(directory);
        for (Map.Entry<String, byte[]> file : files.entrySet()) {
            Files.write(directory.resolve(file.getKey()), file.getValue());
        }
    }

    static void empty(Path directory) throws IOException {
        for (File file : Files.createDirectories(directory).toFile().listFiles()) {
            Files.delete(file.toPath());
        }
    }

    void flip(String name, int position, int bit) throws IOException {
        byte[] bytes = files.get(name).clone();
        bytes[position] ^= (byte) (1 << bit);
        Files.write(directory.resolve(name), bytes);
    }

    /** Returns every position at which a file has {@code text}. */
    List<Integer> find(String name, String text) {
        return Pattern.compile(Pattern.quote(text))
                .matcher(new String(files.get(name), StandardCharsets.ISO_8859_1))
                .results()
                .map(MatchResult::start)
                .toList();
    }
}
