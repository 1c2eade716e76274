package io.waybill.server.cli;

import io.waybill.Admin;
import io.waybill.error.Text;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The verbs over distribution lists. */
@Command(
        name = "list",
        description = "Show, define or remove distribution lists.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {ListCommands.Show.class, ListCommands.Set.class, ListCommands.Remove.class},
        footerHeading = Main.EXAMPLES,
        footer = {"  waybill list show", "  waybill list set --help"})
final class ListCommands {
    private ListCommands() {}

    @Command(
            name = "show",
            description = "Show the queues of each distribution list.",
            sortOptions = false,
            footerHeading = Main.EXAMPLES,
            footer = "  waybill list show")
    static final class Show extends QueueCommands.AdminVerb {
        @Override
        void run(Terminal terminal, Admin admin) throws JMSException, IOException {
            for (Map.Entry<String, List<String>> list : admin.links().lists().entrySet()) {
                report(
                        terminal,
                        "DL=" + list.getKey() + "\t" + String.join(",", list.getValue()),
                        Map.of("name", list.getKey(), "queues", list.getValue()));
            }
        }
    }

    @Command(
            name = "set",
            description = "Define the distribution list DL=NAME, or change its queues.",
            sortOptions = false,
            abbreviateSynopsis = true,
            footerHeading = Main.EXAMPLES,
            footer = {
                "  waybill list set prices queue://shop1/prices queue://shop2/prices",
                "  waybill list set prices --add queue://shop3/prices"
            })
    static final class Set extends QueueCommands.AdminVerb {
        @Parameters(index = "0", paramLabel = "NAME", description = "The list.")
        String name = "";

        @Parameters(
                index = "1..*",
                arity = "1..*",
                split = ",",
                paramLabel = "QUEUE",
                description = "Its queues, local or remote.")
        List<String> queues = new ArrayList<>();

        @Option(names = "--add", description = "Add these queues to those that it has.")
        boolean add;

        @Option(names = "--drop", description = "Take these queues out of it.")
        boolean drop;

        @Override
        void run(Terminal terminal, Admin admin) throws JMSException, IOException {
            MessageVerb.require(!add || !drop, "Give --add or --drop, not both.");
            List<String> given = queues.stream().map(String::strip).toList();
            LinkedHashSet<String> members = new LinkedHashSet<>(
                    add || drop
                            ? admin.links().lists().getOrDefault(name.strip().toLowerCase(Locale.ROOT), List.of())
                            : List.of());
            if (drop) {
                given.forEach(queue ->
                        MessageVerb.require(members.remove(queue), Text.quote(queue) + " is not in the list."));
            } else {
                members.addAll(given);
            }
            admin.links().setList(name, List.copyOf(members));
            report(
                    terminal,
                    "Set the list " + Text.quote(name) + ". Queues in it: " + members.size() + ".",
                    Map.of("set", name));
        }
    }

    @Command(
            name = "remove",
            description = "Remove a distribution list.",
            sortOptions = false,
            abbreviateSynopsis = true,
            footerHeading = Main.EXAMPLES,
            footer = "  waybill list remove prices")
    static final class Remove extends QueueCommands.AdminVerb {
        @Parameters(paramLabel = "NAME", description = "The list.")
        String name = "";

        @Override
        void run(Terminal terminal, Admin admin) throws JMSException, IOException {
            admin.links().removeList(name);
            report(terminal, "Removed the list " + Text.quote(name) + ".", Map.of("removed", name));
        }
    }
}
