package io.waybill.server.cli;

import io.waybill.WaybillConnectionFactory;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Adds a JMS session of the test's own, to fill queues and to see what commands did to them. */
abstract class TransferFixture extends CommandLineFixture {
    WaybillConnectionFactory factory;
    Connection connection;
    Session session;
    MessageProducer producer;

    @BeforeEach
    void connect() throws JMSException {
        factory = new WaybillConnectionFactory(url());
        connection = factory.createConnection();
        connection.start();
        session = connection.createSession();
        producer = session.createProducer(null);
    }

    @AfterEach
    void disconnect() {
        factory.close();
    }

    void send(String queue, Message message) throws JMSException {
        producer.send(session.createQueue(queue), message);
    }

    List<Message> messagesIn(String queue) throws JMSException {
        List<Message> messages = new ArrayList<>();
        Enumeration<?> all = session.createBrowser(session.createQueue(queue)).getEnumeration();
        all.asIterator().forEachRemaining(message -> messages.add((Message) message));
        return messages;
    }

    List<Object> bodiesIn(String queue) throws IOException {
        return browse(queue).stream().map(message -> message.get("body")).toList();
    }
}
