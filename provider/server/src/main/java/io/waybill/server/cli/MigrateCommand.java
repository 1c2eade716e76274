package io.waybill.server.cli;

import io.waybill.error.Text;
import io.waybill.server.transfer.Arrivals;
import io.waybill.server.transfer.Bookmarks;
import io.waybill.server.transfer.Migration;
import io.waybill.server.transfer.OtherProvider;
import io.waybill.server.transfer.Source;
import io.waybill.server.transfer.Translator;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Session;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Moves a queue's messages out of another JMS provider. */
@Command(
        name = "migrate",
        description = "Move a queue's messages here from another JMS provider, each once. If it stops, run it again.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footerHeading = Main.EXAMPLES,
        footer = {
            "  waybill migrate orders --jndi old.properties --class-path artemis/lib",
            "  waybill migrate DLQ old-dead --jndi old.properties --class-path artemis/lib"
        })
final class MigrateCommand extends TransferVerb {
    @Parameters(
            index = "0",
            paramLabel = "SOURCE",
            description = "The other provider's queue: a JNDI name, or else its own.")
    String from = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "QUEUE", description = "Waybill's queue. Default: SOURCE.")
    @Nullable
    String to;

    @Option(
            names = "--jndi",
            paramLabel = "FILE",
            required = true,
            order = 1,
            description = "The other provider's jndi.properties.")
    Path jndi = Path.of("");

    @Option(
            names = "--class-path",
            paramLabel = "PATH",
            order = 2,
            description = "Its client's jars, or directories of them, separated as for java.")
    String classPath = "";

    @Option(
            names = "--factory",
            paramLabel = "NAME",
            order = 3,
            description = "The JNDI name of its connection factory. Default: ConnectionFactory.")
    String factory = "ConnectionFactory";

    @Option(names = "--selector", paramLabel = "SQL", order = 4, description = "Move only messages that match.")
    @Nullable
    String selector;

    @Option(
            names = "--idle",
            paramLabel = "TIME",
            order = 5,
            description = "End when the source has given nothing for this long. Default: 5s.")
    Duration idle = Duration.ofSeconds(5);

    @Option(
            names = "--deserialise",
            order = 6,
            description = "Let the other provider deserialise an ObjectMessage, if its bytes cannot be had otherwise.")
    boolean deserialise;

    @Option(
            names = "--allow-duplicates",
            order = 7,
            description =
                    "Also move messages that have no JMSMessageID. A run that is killed may repeat up to 100 of those.")
    boolean allowDuplicates;

    private String queue() {
        return to != null ? to : from;
    }

    @Override
    String job() {
        return "migrate " + from + " into " + queue();
    }

    @Override
    Exit run(Terminal terminal, Connection connection) throws JMSException, IOException {
        try (OtherProvider provider = new OtherProvider(jndi, classPath)) {
            // All that Waybill might refuse comes first: a message that is taken and given back counts as redelivered.
            Session session = connection.createSession(Session.SESSION_TRANSACTED);
            Arrivals arrivals = arrivals(terminal, session, queue());
            Migration migration = new Migration(
                    new Translator(queue(), deserialise, terminal::note),
                    arrivals,
                    new Bookmarks(session, bookmarks, job()),
                    allowDuplicates);
            try (Source source = ConnectionOptions.connecting(
                            terminal, () -> new Source(provider, factory, from, selector));
                    Progress progress = new Progress(terminal, () -> "Moved " + messages(arrivals.sent()))) {
                move(migration, source);
                reportDone(terminal, migration, source.hasMore());
            }
            noteChanges(terminal, arrivals);
        }
        return Exit.DONE;
    }

    private void move(Migration migration, Source source) {
        try {
            migration.run(source, idle);
        } catch (JMSException | JMSRuntimeException stopped) {
            throw Failure.of(stopped)
                    .adding("This run moved " + messages(migration.moved())
                            + ", and none is lost. The same command goes on from there.");
        }
    }

    private void reportDone(Terminal terminal, Migration migration, boolean more) throws IOException {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("moved", migration.moved());
        fields.put("earlier", migration.recognised());
        fields.put("more", more);
        String earlier = migration.recognised() == 0
                ? ""
                : " It also took " + migration.recognised()
                        + " from the source that an earlier run had already brought over.";
        report(
                terminal,
                "Moved " + messages(migration.moved()) + " into " + Text.quote(queue()) + "." + earlier,
                fields);
        if (more) {
            terminal.note("The source still shows messages. Stop its senders and consumers, and run this again.");
        }
    }
}
