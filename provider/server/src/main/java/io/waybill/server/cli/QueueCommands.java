package io.waybill.server.cli;

import io.waybill.Admin;
import io.waybill.WaybillConnectionFactory;
import io.waybill.admin.QueueStatus;
import io.waybill.admin.Traffic;
import io.waybill.error.Text;
import io.waybill.server.view.Fields;
import io.waybill.server.view.Json;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The verbs over {@link Admin}'s queues. */
@Command(
        name = "queue",
        description = "Inspect, create, configure, pause, empty or delete queues.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            QueueCommands.ListAll.class,
            FlowCommands.Show.class,
            QueueCommands.Create.class,
            QueueCommands.Configure.class,
            FlowCommands.Pause.class,
            FlowCommands.Resume.class,
            FlowCommands.DropConsumer.class,
            DeadLetterCommands.Move.class,
            DeadLetterCommands.Discard.class,
            QueueCommands.Purge.class,
            QueueCommands.Delete.class
        },
        footerHeading = Main.EXAMPLES,
        footer = {"  waybill queue list", "  waybill queue create --help"})
final class QueueCommands {
    private QueueCommands() {}

    private static Map<String, @Nullable Object> fields(QueueStatus queue) {
        Map<String, @Nullable Object> fields = Fields.of(queue);
        fields.put("kind", kind(queue));
        return fields;
    }

    private static String kind(QueueStatus queue) {
        return queue.settings().kind().name().toLowerCase(Locale.ROOT);
    }

    abstract static class AdminVerb extends Verb {
        @Mixin
        ConnectionOptions connection = new ConnectionOptions();

        abstract void run(Terminal terminal, Admin admin) throws JMSException, IOException;

        @Override
        final Exit run(Terminal terminal) throws JMSException, IOException {
            try (WaybillConnectionFactory factory = connection.factory(terminal);
                    Admin admin = ConnectionOptions.connecting(terminal, factory::admin)) {
                run(terminal, admin);
                return Exit.DONE;
            }
        }
    }

    @Command(
            name = "list",
            description = "List queues, journals, system queues and durable subscriptions.",
            sortOptions = false,
            footerHeading = Main.EXAMPLES,
            footer = {"  waybill queue list", "  waybill queue list --json --url waybill:file:waybill-data"})
    static final class ListAll extends AdminVerb {
        @Override
        void run(Terminal terminal, Admin admin) throws JMSException, IOException {
            List<QueueStatus> queues = admin.queueStatuses();
            if (json) {
                terminal.print(
                        queues.stream().map(queue -> Json.write(fields(queue))).toList());
                return;
            }
            Table table = new Table(
                    "NAME",
                    "KIND",
                    "MESSAGES",
                    "BYTES",
                    "OLDEST",
                    "IN/MIN",
                    "OUT/MIN",
                    "CONSUMERS",
                    "STUCK",
                    "SETTINGS");
            for (QueueStatus queue : queues) {
                String settings = queue.settings().toMap().entrySet().stream()
                        .filter(setting -> !setting.getKey().equals("kind"))
                        .map(setting -> setting.getKey() + "=" + setting.getValue())
                        .collect(Collectors.joining(" "));
                Traffic minute = queue.lastMinute();
                String stuck =
                        queue.stall() != null ? Words.of(queue.stall().cause()) : queue.paused() ? "paused" : "-";
                table.add(
                        queue.name(),
                        kind(queue),
                        queue.messages(),
                        queue.bytes(),
                        Words.age(queue.oldestAge()),
                        minute.arrived(),
                        minute.consumed() + minute.removed(),
                        queue.consumers(),
                        stuck,
                        settings);
            }
            table.print(terminal);
        }
    }

    @Command(
            name = "create",
            description = "Create a queue.",
            sortOptions = false,
            abbreviateSynopsis = true,
            footerHeading = Main.EXAMPLES,
            footer = {
                "  waybill queue create payments --kind transactional --max-bytes 1GiB",
                "  waybill queue create audit --set journal=true --set maxDeliveries=3"
            })
    static final class Create extends AdminVerb {
        @Parameters(paramLabel = "NAME", description = "The new queue.")
        String name = "";

        @Mixin
        QueueOptions options = new QueueOptions();

        @Override
        void run(Terminal terminal, Admin admin) throws JMSException, IOException {
            admin.createQueue(name, options.settings());
            report(terminal, "Created " + Text.quote(name) + ".", Map.of("created", name));
        }
    }

    @Command(
            name = "configure",
            description = "Change some of a queue's settings, and keep the rest.",
            sortOptions = false,
            abbreviateSynopsis = true,
            footerHeading = Main.EXAMPLES,
            footer = "  waybill queue configure payments --max-messages 100000")
    static final class Configure extends AdminVerb {
        @Parameters(paramLabel = "NAME", description = "The queue.")
        String name = "";

        @Mixin
        QueueOptions options = new QueueOptions();

        @Override
        void run(Terminal terminal, Admin admin) throws JMSException, IOException {
            admin.configureQueue(name, options.over(admin.queue(name).settings()));
            report(terminal, "Configured " + Text.quote(name) + ".", Map.of("configured", name));
        }
    }

    /** A verb that discards a queue's messages, which can take long and cannot be undone. */
    abstract static class Discarding extends AdminVerb {
        @Parameters(paramLabel = "NAME", description = "The queue.")
        String name = "";

        @Option(
                names = {"-y", "--yes"},
                description = "Do not ask, even on a terminal.")
        boolean yes;

        final Progress begin(Terminal terminal, Admin admin, String action) throws JMSException {
            if (!yes && terminal.isInteractive()) {
                long messages = admin.queue(name).messages();
                terminal.confirm(action + " " + Text.quote(name) + " and discard its " + messages(messages) + "?");
            }
            return new Progress(terminal, () -> remaining(admin));
        }

        private String remaining(Admin admin) {
            try {
                return "Discarding: " + messages(admin.queue(name).messages()) + " left";
            } catch (JMSException alreadyUnlisted) {
                return "Discarding";
            }
        }
    }

    @Command(
            name = "purge",
            description = "Discard a queue's messages. Senders who asked get NACK_Q_PURGED.",
            sortOptions = false,
            abbreviateSynopsis = true,
            footerHeading = Main.EXAMPLES,
            footer = {"  waybill queue purge orders", "  waybill queue purge --yes 'SYSTEM$;DEADLETTER'"})
    static final class Purge extends Discarding {
        @Override
        void run(Terminal terminal, Admin admin) throws JMSException, IOException {
            long count;
            try (Progress progress = begin(terminal, admin, "Purge")) {
                count = admin.purgeQueue(name);
            }
            report(terminal, "Purged " + messages(count) + " from " + Text.quote(name) + ".", Map.of("purged", count));
        }
    }

    @Command(
            name = "delete",
            description = "Delete a queue, its journal and their messages. Senders who asked get NACK_Q_DELETED.",
            sortOptions = false,
            abbreviateSynopsis = true,
            footerHeading = Main.EXAMPLES,
            footer = "  waybill queue delete orders")
    static final class Delete extends Discarding {
        @Override
        void run(Terminal terminal, Admin admin) throws JMSException, IOException {
            try (Progress progress = begin(terminal, admin, "Delete")) {
                admin.deleteQueue(name);
            }
            report(terminal, "Deleted " + Text.quote(name) + ".", Map.of("deleted", name));
        }
    }
}
