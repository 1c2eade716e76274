package io.waybill.server.cli;

import io.waybill.Admin;
import io.waybill.admin.ClusterInfo;
import io.waybill.cluster.Node;
import io.waybill.error.Text;
import io.waybill.server.view.Fields;
import io.waybill.server.view.Json;
import io.waybill.settings.Settings;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The verbs over a replicated group. */
@Command(
        name = "cluster",
        description = "Inspect a replicated group, and change its nodes or its leader.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            ClusterCommands.Status.class,
            ClusterCommands.HandOver.class,
            ClusterCommands.Add.class,
            ClusterCommands.Remove.class,
            ClusterCommands.Detach.class
        },
        footerHeading = Main.EXAMPLES,
        footer = {"  waybill cluster status --url waybill://mq1,mq2,mq3", "  waybill cluster add --help"})
final class ClusterCommands {
    private ClusterCommands() {}

    @Command(
            name = "status",
            description = "Show each node's role, and how far it is behind the leader.",
            sortOptions = false,
            abbreviateSynopsis = true,
            footerHeading = Main.EXAMPLES,
            footer = {"  waybill cluster status --url waybill://mq1,mq2,mq3", "  waybill cluster status --json"})
    static final class Status extends QueueCommands.AdminVerb {
        @Override
        void run(Terminal terminal, Admin admin) throws JMSException, IOException {
            ClusterInfo cluster = admin.cluster();
            if (cluster.nodes().isEmpty()) {
                throw new Failure(Exit.FAILED, "This queue manager is not a replicated group.");
            } else if (json) {
                terminal.print(Json.write(Fields.of(cluster)));
                return;
            }
            Table table = new Table("NODE", "ADDRESS", "ROLE", "BEHIND", "SILENT MS");
            for (ClusterInfo.Node node : cluster.nodes()) {
                table.add(
                        node.name(),
                        node.address(),
                        node.role().name().toLowerCase(Locale.ROOT),
                        node.entriesBehind(),
                        node.silentMs());
            }
            table.print(terminal);
        }
    }

    @Command(
            name = "hand-over",
            description = "Make another node the leader. A leader that is stopped does this by itself.",
            sortOptions = false,
            abbreviateSynopsis = true,
            footerHeading = Main.EXAMPLES,
            footer = {"  waybill cluster hand-over", "  waybill cluster hand-over b"})
    static final class HandOver extends QueueCommands.AdminVerb {
        @Parameters(paramLabel = "NODE", arity = "0..1", description = "Default: the one that has most of the log.")
        @Nullable
        String node;

        @Override
        void run(Terminal terminal, Admin admin) throws JMSException, IOException {
            String leader = admin.handOver(node);
            report(terminal, "The leader is " + Text.quote(leader) + ".", Map.of("leader", leader));
        }
    }

    @Command(
            name = "add",
            description =
                    "Take in a running node whose data directory is empty, and wait until it has the data and a vote.",
            sortOptions = false,
            abbreviateSynopsis = true,
            footerHeading = Main.EXAMPLES,
            footer = "  waybill cluster add d mq4:7811")
    static final class Add extends QueueCommands.AdminVerb {
        @Parameters(index = "0", paramLabel = "NODE", description = "Its setting 'node'.")
        String node = "";

        @Parameters(index = "1", paramLabel = "HOST:PORT", description = "Its setting 'node.NAME'.")
        String address = "";

        @Override
        void run(Terminal terminal, Admin admin) throws JMSException, IOException {
            try (Progress progress = new Progress(terminal, () -> "Sending the data to " + Text.quote(node))) {
                admin.addNode(node, address);
            }
            report(terminal, "Added " + Text.quote(node) + ".", Map.of("added", node));
        }
    }

    @Command(
            name = "remove",
            description = "Take a node other than the leader out of the group. If it is running, it stops.",
            sortOptions = false,
            abbreviateSynopsis = true,
            footerHeading = Main.EXAMPLES,
            footer = "  waybill cluster remove c")
    static final class Remove extends QueueCommands.AdminVerb {
        @Parameters(paramLabel = "NODE", description = "As 'cluster status' names it.")
        String node = "";

        @Override
        void run(Terminal terminal, Admin admin) throws JMSException, IOException {
            admin.removeNode(node);
            report(terminal, "Removed " + Text.quote(node) + ".", Map.of("removed", node));
        }
    }

    @Command(
            name = "detach",
            description =
                    "Make a stopped node's data directory a single queue manager's, for good. Use it when the majority"
                            + " is lost or the group is no longer wanted. It may lack the last commits, if that node was behind.",
            sortOptions = false,
            abbreviateSynopsis = true,
            footerHeading = Main.EXAMPLES,
            footer = "  waybill cluster detach --data waybill-data")
    static final class Detach extends Verb {
        @Option(
                names = "--data",
                paramLabel = "DIR",
                required = true,
                order = 1,
                description = "The node's data directory.")
        Path data = Path.of("");

        @Override
        Exit run(Terminal terminal) throws IOException {
            try (Progress progress = new Progress(terminal, () -> "Applying the log")) {
                Node.detach(data, Settings.DEFAULTS);
            }
            report(
                    terminal,
                    "Detached " + Text.quote(data.toString())
                            + ". Empty the directories of the other nodes, or they may go on as a second copy.",
                    Map.of("detached", data.toString()));
            return Exit.DONE;
        }
    }
}
