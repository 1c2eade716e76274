package io.waybill.server.cli;

import io.waybill.Msmq;
import io.waybill.error.Text;
import jakarta.jms.BytesMessage;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Sends messages, and can wait for the fate of one. */
@Command(
        name = "send",
        description = "Send a message: TEXT, a file, or standard input.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footerHeading = Main.EXAMPLES,
        footer = {
            "  waybill send orders \"two crates of tea\" --property region=north",
            "  waybill send orders --file orders.txt --lines --transacted",
            "  waybill send orders \"one crate\" --ttl 5s --ack full-receive --wait"
        })
final class SendCommand extends MessageVerb {
    @Parameters(index = "0", paramLabel = "DESTINATION", description = "A queue, or several joined by commas.")
    String destination = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "TEXT", description = "The body.")
    @Nullable
    String text;

    @Option(names = "--topic", order = 1, description = "DESTINATION is a topic.")
    boolean topic;

    @Option(names = "--file", paramLabel = "FILE", order = 2, description = "Read the body from a file.")
    @Nullable
    Path file;

    @Option(names = "--lines", order = 3, description = "Send each line that is not blank as a message.")
    boolean lines;

    @Option(
            names = "--bytes",
            order = 4,
            description = "Send the input as it is, in a BytesMessage. Default: UTF-8 text.")
    boolean bytes;

    @Option(
            names = {"-n", "--count"},
            paramLabel = "N",
            order = 5,
            description = "Send each message N times.")
    long count = 1;

    @Option(names = "--transacted", order = 6, description = "Send all or nothing, in one transaction.")
    boolean transacted;

    @Mixin
    MessageOptions options = new MessageOptions();

    @Mixin
    FateOptions fate = new FateOptions();

    private final AtomicLong sent = new AtomicLong();
    private int copies;
    private String lastId = "";

    @Override
    void check(Terminal terminal) {
        require(text == null || file == null, "Give TEXT or --file, not both.");
        require(count > 0, "--count takes a number from 1.");
        require(options.priority >= 0 && options.priority <= 9, "--priority takes a number from 0 to 9.");
        require(transacted || options.deadLetterQueue == null, "--dead-letter-queue needs --transacted.");
        require(!fate.waits || (count == 1 && !lines), "--wait follows one message: leave out --count and --lines.");
        fate.check();
        copies = fate.waits ? fate.copies(destination, topic) : 0;
    }

    @Override
    Exit run(Terminal terminal, Connection connection) throws JMSException, IOException {
        Session session = connection.createSession(transacted ? Session.SESSION_TRANSACTED : Session.AUTO_ACKNOWLEDGE);
        if (!fate.waits) {
            send(terminal, session, fate.adminQueue);
            return Exit.DONE;
        }
        FateWatch watch = new FateWatch(connection, fate, this);
        send(terminal, session, watch.adminQueue());
        return watch.await(terminal, lastId, copies);
    }

    private void send(Terminal terminal, Session session, @Nullable String adminQueue)
            throws JMSException, IOException {
        try (BodySource source = source(terminal);
                Progress progress = new Progress(terminal, () -> "Sent " + messages(sent.get()));
                MessageProducer producer = session.createProducer(
                        topic ? session.createTopic(destination) : session.createQueue(destination))) {
            options.applyTo(producer);
            for (byte[] body = source.next(); body != null; body = source.next()) {
                repeat(producer, message(session, source, body, adminQueue));
            }
            if (transacted) {
                session.commit();
            }
        } catch (JMSException | IOException | Failure thrown) {
            Failure failure = Failure.of(thrown);
            throw transacted || sent.get() == 0
                    ? failure
                    : failure.adding("Sent before that: " + messages(sent.get()) + ".");
        }
        String to = " to " + Text.quote(destination) + ".";
        if (sent.get() == 1) {
            report(terminal, "Sent " + lastId + to, new TreeMap<>(Map.of("sent", 1, "id", lastId)));
        } else {
            report(terminal, "Sent " + messages(sent.get()) + to, Map.of("sent", sent.get()));
        }
    }

    private void repeat(MessageProducer producer, Message message) throws JMSException {
        for (long i = 0; i < count; i++) {
            producer.send(message);
            sent.incrementAndGet();
        }
        lastId = message.getJMSMessageID();
    }

    private BodySource source(Terminal terminal) throws IOException {
        if (text != null) {
            return BodySource.of(text, lines);
        } else if (file != null) {
            return BodySource.of(file, lines);
        }
        require(!terminal.isInteractive(), "There is nothing to send. Give TEXT or --file, or pipe the body in.");
        return BodySource.of(terminal.in(), lines);
    }

    private Message message(Session session, BodySource source, byte[] body, @Nullable String adminQueue)
            throws JMSException {
        Message message = bytes ? session.createBytesMessage() : session.createTextMessage(source.text(body));
        if (message instanceof BytesMessage binary) {
            binary.writeBytes(body);
        }
        if (adminQueue != null) {
            message.setStringProperty(Msmq.ADMIN_QUEUE, adminQueue);
            message.setIntProperty(Msmq.ACKNOWLEDGE, fate.flags());
        }
        options.applyTo(message, session);
        return message;
    }
}
