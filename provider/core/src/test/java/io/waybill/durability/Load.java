package io.waybill.durability;

import io.waybill.Msmq;
import io.waybill.WaybillConnectionFactory;
import jakarta.jms.BytesMessage;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * A program that sends and receives until it is killed, and prints what it saw: {@code sent ID} and {@code consumed ID}
 * once Waybill has confirmed it, and {@code got ID REDELIVERED} for each delivery.
 */
public final class Load {
    static final String ORDERS = "orders";
    static final String ACKNOWLEDGMENTS = "acknowledgments";

    /** Ids with this bit are sent in transactions, each of {@link #TRANSACTION} ids from a multiple of that. */
    static final int TRANSACTED = 1 << 22;

    static final int TRANSACTION = 8;
    private static final int IDS_PER_RUN = 1 << 24;
    private static final int IDS_PER_SENDER = 1 << 21;

    private interface Worker {
        void run() throws JMSException;
    }

    private final Connection connection;

    private Load(Connection connection) {
        this.connection = connection;
    }

    static Process start(String url, int run, Path errors) throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String classPath = System.getProperty("java.class.path");
        return new ProcessBuilder(
                        java,
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-Xmx128m",
                        "-cp",
                        classPath,
                        Load.class.getName(),
                        url,
                        Integer.toString(run))
                .redirectError(ProcessBuilder.Redirect.appendTo(errors.toFile()))
                .start();
    }

    public static void main(String[] arguments) throws JMSException, IOException {
        Load load = new Load(new WaybillConnectionFactory(arguments[0]).createConnection());
        int firstId = Integer.parseInt(arguments[1]) * IDS_PER_RUN;
        load.connection.start();
        spawn(() -> load.send(firstId));
        spawn(() -> load.send(firstId + IDS_PER_SENDER));
        spawn(() -> load.send(firstId + TRANSACTED));
        spawn(() -> load.receive(Session.CLIENT_ACKNOWLEDGE));
        spawn(() -> load.receive(Session.SESSION_TRANSACTED));
        // Ends with the test, should that die first.
        System.in.transferTo(OutputStream.nullOutputStream());
        Runtime.getRuntime().halt(0);
    }

    private static void spawn(Worker worker) {
        new Thread(() -> {
                    try {
                        worker.run();
                    } catch (JMSException | RuntimeException failure) {
                        report("failed " + failure);
                    }
                })
                .start();
    }

    /** Most bodies are small; one in 200 is stored in pieces. */
    static byte[] body(int id) {
        byte[] body = new byte[id % 200 == 199 ? 1_200_000 : 1_024];
        new SplittableRandom(id).nextBytes(body);
        return body;
    }

    private void send(int firstId) throws JMSException {
        boolean transacted = (firstId & TRANSACTED) != 0;
        Session session = connection.createSession(transacted, Session.AUTO_ACKNOWLEDGE);
        MessageProducer producer = session.createProducer(session.createQueue(ORDERS));
        int count = transacted ? TRANSACTION : 1;
        for (int first = firstId; first < firstId + IDS_PER_SENDER; first += count) {
            for (int id = first; id < first + count; id++) {
                BytesMessage message = session.createBytesMessage();
                message.writeBytes(body(id));
                message.setIntProperty(Msmq.APP_SPECIFIC, id);
                message.setIntProperty(Msmq.ACKNOWLEDGE, Msmq.ACK_FULL_REACH_QUEUE | Msmq.ACK_FULL_RECEIVE);
                message.setStringProperty(Msmq.ADMIN_QUEUE, ACKNOWLEDGMENTS);
                producer.send(message);
            }
            if (transacted) {
                session.commit();
            }
            IntStream.range(first, first + count).forEach(id -> report("sent " + id));
        }
    }

    private void receive(int mode) throws JMSException {
        Session session = connection.createSession(mode);
        MessageConsumer consumer = session.createConsumer(session.createQueue(ORDERS));
        List<Integer> ids = new ArrayList<>();
        for (Message message; (message = consumer.receive()) != null; ) {
            ids.add(message.getIntProperty(Msmq.APP_SPECIFIC));
            report(describeDelivery(message));
            if (mode == Session.CLIENT_ACKNOWLEDGE) {
                message.acknowledge();
            } else if (ids.size() == 5) {
                session.commit();
            } else {
                continue;
            }
            ids.forEach(id -> report("consumed " + id));
            ids.clear();
        }
    }

    static String describeDelivery(Message message) throws JMSException {
        int id = message.getIntProperty(Msmq.APP_SPECIFIC);
        return Arrays.equals(message.getBody(byte[].class), body(id))
                ? "got " + id + " " + message.getJMSRedelivered()
                : "failed because of a wrong body in " + id;
    }

    /** One short write to a pipe arrives whole or not at all. */
    private static void report(String line) {
        System.out.print(line + "\n");
    }
}
