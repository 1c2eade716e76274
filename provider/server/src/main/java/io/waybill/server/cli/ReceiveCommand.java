package io.waybill.server.cli;

import io.waybill.Msmq;
import io.waybill.error.Text;
import io.waybill.server.view.Json;
import io.waybill.server.view.MessageView;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.Session;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Consumes messages one at a time, each only after it has been written out. */
@Command(
        name = "receive",
        description = "Take a message and print its body. One that cannot be written out stays in its queue.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footerHeading = Main.EXAMPLES,
        footer = {
            "  waybill receive orders",
            "  waybill receive orders --all --json >> orders.jsonl",
            "  waybill receive prices --topic --follow"
        })
final class ReceiveCommand extends MessageVerb {
    private static final Duration USUAL_TIMEOUT = Duration.ofSeconds(5);

    @Parameters(paramLabel = "QUEUE", description = "The queue.")
    String name = "";

    @Option(
            names = {"-n", "--count"},
            paramLabel = "N",
            order = 1,
            description = "Take up to N messages. Default: 1.")
    @Nullable
    Long count;

    @Option(names = "--all", order = 2, description = "Take messages until none is waiting.")
    boolean all;

    @Option(
            names = {"-f", "--follow"},
            order = 3,
            description = "Take messages until interrupted.")
    boolean follow;

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            order = 4,
            description = "How long to wait for each. Default: 5s; 0 with --all; no limit with --follow.")
    @Nullable
    Duration timeout;

    @Option(names = "--selector", paramLabel = "SQL", order = 5, description = "Take only messages that match.")
    @Nullable
    String selector;

    @Option(names = "--topic", order = 6, description = "QUEUE is a topic.")
    boolean topic;

    @Option(
            names = "--subscription",
            paramLabel = "NAME",
            order = 7,
            description = "With --topic: use, or create, this shared durable subscription.")
    @Nullable
    String subscription;

    @Option(names = "--reject", paramLabel = "REASON", order = 8, description = "Reject each message, for this reason.")
    @Nullable
    String rejection;

    @Option(names = "--raw", order = 9, description = "Write exactly the body, with no line end, even to a terminal.")
    boolean raw;

    private final AtomicLong received = new AtomicLong();

    @Override
    void check(Terminal terminal) {
        require(count == null || count > 0, "--count takes a number from 1.");
        require(!all || !follow, "Give --all or --follow, not both.");
        require(!raw || !json, "Give --raw or --json, not both.");
        require(topic || subscription == null, "--subscription needs --topic.");
    }

    @Override
    Exit run(Terminal terminal, Connection connection) throws JMSException {
        long wanted = count != null ? count : all || follow ? Long.MAX_VALUE : 1;
        Duration patience = timeout != null || follow ? timeout : all ? Duration.ZERO : USUAL_TIMEOUT;
        try (Progress progress = new Progress(terminal, () -> "Received " + messages(received.get()));
                MessageConsumer consumer = consumer(connection.createSession(Session.CLIENT_ACKNOWLEDGE))) {
            for (Message message; received.get() < wanted && (message = next(consumer, patience)) != null; ) {
                take(terminal, message);
            }
        }
        if (received.get() == wanted || all || follow) {
            return Exit.DONE;
        }
        String came = received.get() == 0 ? "No message" : "Only " + received + " of " + messages(wanted);
        throw new Failure(Exit.NOTHING, came + " came from " + Text.quote(name) + " in time.");
    }

    private MessageConsumer consumer(Session session) throws JMSException {
        return subscription != null
                ? session.createSharedDurableConsumer(session.createTopic(name), subscription, selector)
                : session.createConsumer(topic ? session.createTopic(name) : session.createQueue(name), selector);
    }

    private void take(Terminal terminal, Message message) throws JMSException {
        try {
            write(terminal, new MessageView(message));
            terminal.sync();
        } catch (IOException unwritten) {
            throw Failure.of(unwritten).adding("The message " + message.getJMSMessageID() + " was not consumed.");
        }
        if (rejection != null) {
            Msmq.reject(message, rejection);
        }
        message.acknowledge();
        received.incrementAndGet();
    }

    private void write(Terminal terminal, MessageView view) throws JMSException, IOException {
        if (json) {
            terminal.print(Json.write(view.fields()));
        } else if (raw) {
            terminal.write(view.bytes());
        } else if (terminal.outSink() == Sink.SCREEN) {
            terminal.print(
                    view.text().isEmpty() ? List.of("") : view.text().lines().toList());
        } else {
            terminal.write(view.bytes());
            if (!view.isBinary() && !view.text().endsWith("\n")) {
                terminal.print("");
            }
        }
    }
}
