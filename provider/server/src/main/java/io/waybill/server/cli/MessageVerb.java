package io.waybill.server.cli;

import io.waybill.WaybillConnectionFactory;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;

/** A verb that works on messages, through a started connection. */
abstract class MessageVerb extends Verb {
    @Mixin
    ConnectionOptions connectionOptions = new ConnectionOptions();

    /** Rejects options that do not go together, before anything is opened. */
    void check(Terminal terminal) throws IOException {}

    /** Has the connection before anything else is done with it. */
    void prepare(Connection connection) throws JMSException {}

    abstract Exit run(Terminal terminal, Connection connection) throws JMSException, IOException;

    @Override
    final Exit run(Terminal terminal) throws JMSException, IOException {
        check(terminal);
        try (WaybillConnectionFactory factory = connectionOptions.factory(terminal);
                Connection connection = ConnectionOptions.connecting(terminal, factory::createConnection)) {
            prepare(connection);
            connection.start();
            return run(terminal, connection);
        }
    }

    static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new Failure(Exit.USAGE, otherwise);
        }
    }

    /** Returns the next message, or null if none comes in time. A null {@code timeout} is no limit. */
    static @Nullable Message next(MessageConsumer consumer, @Nullable Duration timeout) throws JMSException {
        if (timeout == null) {
            return consumer.receive();
        }
        // A short timeout can pass before a message that is waiting has crossed the network.
        Message message = timeout.toMillis() > 0 ? consumer.receive(timeout.toMillis()) : null;
        return message != null ? message : consumer.receiveNoWait();
    }
}
