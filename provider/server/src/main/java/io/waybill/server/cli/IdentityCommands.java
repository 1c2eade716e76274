package io.waybill.server.cli;

import io.waybill.Admin;
import io.waybill.admin.IdentityInfo;
import io.waybill.server.view.Fields;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The verbs over what other queue managers know this one by. */
@Command(
        name = "identity",
        description = "Show the queue manager's name and GUID, or give a copy a GUID of its own.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {IdentityCommands.Show.class, IdentityCommands.Reset.class},
        footerHeading = Main.EXAMPLES,
        footer = "  waybill identity show")
final class IdentityCommands {
    private IdentityCommands() {}

    @Command(
            name = "show",
            description = "Show the name, the GUID and the ids of the keys.",
            sortOptions = false,
            footerHeading = Main.EXAMPLES,
            footer = "  waybill identity show")
    static final class Show extends QueueCommands.AdminVerb {
        @Override
        void run(Terminal terminal, Admin admin) throws JMSException, IOException {
            IdentityInfo identity = admin.links().identity();
            terminal.print(
                    json
                            ? Fields.lines(List.of(identity))
                            : List.of(
                                    "Name  " + (identity.name().isEmpty() ? "-" : identity.name()),
                                    "GUID  " + identity.guid(),
                                    "Keys  "
                                            + (identity.keys().isEmpty()
                                                    ? "-"
                                                    : String.join(
                                                            " ", identity.keys().keySet()))));
        }
    }

    @Command(
            name = "reset",
            description = {
                "Give the queue manager a new GUID, as a copy of a data directory needs.",
                "Transactional messages that wait to leave fail with NACK_SOURCE_COMPUTER_GUID_CHANGED."
            },
            sortOptions = false,
            footerHeading = Main.EXAMPLES,
            footer = "  waybill identity reset --url waybill:file:copied-data")
    static final class Reset extends QueueCommands.AdminVerb {
        @Option(
                names = {"-y", "--yes"},
                description = "Do not ask, even on a terminal.")
        boolean yes;

        @Override
        void run(Terminal terminal, Admin admin) throws JMSException, IOException {
            if (!yes) {
                terminal.confirm("Replace the GUID, and fail the transactional messages that wait to leave?");
            }
            String guid = admin.links().resetIdentity().guid().toString();
            report(terminal, "The GUID is now " + guid + ".", Map.of("guid", guid));
        }
    }
}
