package io.waybill.server.cli;

import io.waybill.Msmq;
import io.waybill.server.view.Json;
import io.waybill.server.view.MessageView;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.QueueBrowser;
import jakarta.jms.Session;
import java.io.IOException;
import java.time.Instant;
import java.util.Enumeration;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Shows a queue's messages and leaves them there. */
@Command(
        name = "browse",
        description = "Show the messages in a queue without taking them.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footerHeading = Main.EXAMPLES,
        footer = {
            "  waybill browse orders --selector \"region = 'north'\"",
            "  waybill browse 'SYSTEM$;DEADLETTER' --json"
        })
final class BrowseCommand extends MessageVerb {
    private static final long USUAL_ROWS = 100;
    private static final int ROWS_PER_TABLE = 1_000;
    private static final int PREVIEW_CHARACTERS = 40;

    @Parameters(paramLabel = "QUEUE", description = "The queue.")
    String name = "";

    @Option(
            names = {"-n", "--count"},
            paramLabel = "N",
            order = 1,
            description = "Show up to N messages. Default: 100, or all with --json.")
    @Nullable
    Long count;

    @Option(names = "--selector", paramLabel = "SQL", order = 2, description = "Show only messages that match.")
    @Nullable
    String selector;

    private final AtomicLong shown = new AtomicLong();

    @Override
    void check(Terminal terminal) {
        require(count == null || count > 0, "--count takes a number from 1.");
    }

    @Override
    Exit run(Terminal terminal, Connection connection) throws JMSException, IOException {
        long most = count != null ? count : json ? Long.MAX_VALUE : USUAL_ROWS;
        Session session = connection.createSession();
        try (Progress progress = new Progress(terminal, () -> "Found " + messages(shown.get()));
                QueueBrowser browser = session.createBrowser(session.createQueue(name), selector)) {
            Enumeration<?> messages = browser.getEnumeration();
            do {
                printSome(terminal, messages, Math.min(most, shown.get() + ROWS_PER_TABLE));
            } while (shown.get() < most && messages.hasMoreElements());
            if (count == null && messages.hasMoreElements()) {
                terminal.note("These are the first " + most + ". Use --count for more.");
            }
        }
        return Exit.DONE;
    }

    /** A table must be whole before its columns can be sized, so a long listing is several tables. */
    private void printSome(Terminal terminal, Enumeration<?> messages, long until) throws JMSException, IOException {
        Table table = new Table("ID", "SENT", "PRIORITY", "CLASS", "BODY");
        for (; shown.get() < until && messages.hasMoreElements(); shown.incrementAndGet()) {
            Message message = (Message) messages.nextElement();
            MessageView view = new MessageView(message);
            if (json) {
                terminal.print(Json.write(view.fields()));
            } else {
                table.add(
                        message.getJMSMessageID(),
                        Instant.ofEpochSecond(message.getJMSTimestamp() / 1_000),
                        message.getJMSPriority(),
                        message.getStringProperty(Msmq.CLASS_NAME),
                        preview(view.text()));
            }
        }
        if (!json) {
            table.print(terminal);
        }
    }

    private static String preview(String text) {
        int[] start = text.codePoints().limit(PREVIEW_CHARACTERS).toArray();
        String shortened = new String(start, 0, start.length);
        return shortened.replaceAll("\\s+", " ") + (shortened.length() < text.length() ? "..." : "");
    }
}
