package io.waybill.server.cli;

import io.waybill.Admin;
import io.waybill.admin.PeerInfo;
import io.waybill.error.Text;
import io.waybill.server.view.Fields;
import io.waybill.settings.Secrets;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The verbs over a queue manager's peers and routes. */
@Command(
        name = "peer",
        description = "List, add, change or revoke the queue managers that this one forwards to.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {PeerCommands.ListAll.class, PeerCommands.Set.class, PeerCommands.Remove.class},
        footerHeading = Main.EXAMPLES,
        footer = {"  waybill peer list", "  waybill peer set --help"})
final class PeerCommands {
    private PeerCommands() {}

    @Command(
            name = "list",
            description = "List the peers and routes, and how each link is doing.",
            sortOptions = false,
            footerHeading = Main.EXAMPLES,
            footer = "  waybill peer list")
    static final class ListAll extends QueueCommands.AdminVerb {
        @Override
        void run(Terminal terminal, Admin admin) throws JMSException, IOException {
            List<PeerInfo> peers = admin.links().peers();
            if (json) {
                terminal.print(Fields.lines(peers));
                return;
            }
            Table table =
                    new Table("NAME", "WAY", "STATE", "SINCE", "OUTGOING", "AWAITING", "ROLES", "KEYS", "LAST ERROR");
            for (PeerInfo peer : peers) {
                Map<String, String> settings = peer.settings();
                table.add(
                        peer.name(),
                        settings.containsKey("via")
                                ? "via " + settings.get("via")
                                : settings.getOrDefault("url", "dials in"),
                        Words.of(peer.state()),
                        peer.since() == null ? "-" : Words.time(peer.since()),
                        peer.outgoing(),
                        peer.awaiting(),
                        settings.getOrDefault("roles", "-"),
                        String.join(",", KeyCommands.trusted(peer).keySet()),
                        Words.orDash(peer.lastError()));
            }
            table.print(terminal);
        }
    }

    @Command(
            name = "set",
            description = {
                "Add a peer or a route, or change some of its settings, with no restart.",
                "An empty value takes a setting away."
            },
            sortOptions = false,
            abbreviateSynopsis = true,
            footerHeading = Main.EXAMPLES,
            footer = {
                "  waybill peer set shop17 --role shop --link-password-file shop17.password",
                "  waybill peer set hq --dial waybills://hq.example.com --link-password-file shop17.password",
                "  waybill peer set '*' --via hq"
            })
    static final class Set extends QueueCommands.AdminVerb {
        @Parameters(paramLabel = "NAME", description = "The other queue manager's name, or * for the default route.")
        String name = "";

        @Option(
                names = "--dial",
                paramLabel = "URL",
                description = "Where it listens. Without this or --via, it dials in.")
        @Nullable
        String dial;

        @Option(names = "--via", paramLabel = "PEER", description = "The peer through which it is reached.")
        @Nullable
        String via;

        @Option(
                names = "--link-password-file",
                paramLabel = "FILE",
                description = "A file whose first line is the password that the dialler shows.")
        @Nullable
        Path linkPassword;

        @Option(
                names = "--role",
                paramLabel = "ROLE",
                split = ",",
                description = "A role that its senders have here. Repeatable.")
        @Nullable
        List<String> roles;

        @Option(
                names = "--tls-trust",
                paramLabel = "FILE",
                description = "Certificates to trust when dialling it, on the queue manager's machine.")
        @Nullable
        String tlsTrust;

        @Override
        void run(Terminal terminal, Admin admin) throws JMSException, IOException {
            Map<String, @Nullable String> given = new HashMap<>();
            given.put("url", dial);
            given.put("via", via);
            given.put(
                    "password",
                    linkPassword == null ? null : Secrets.resolve("password", Secrets.inFile(linkPassword)));
            given.put("roles", roles == null ? null : String.join(",", roles));
            given.put("tlsTrust", tlsTrust);
            given.values().removeIf(Objects::isNull);
            admin.links().setPeer(name, given);
            report(terminal, "Set the peer " + Text.quote(name) + ".", Map.of("set", name));
        }
    }

    @Command(
            name = "remove",
            description = "Revoke a peer or a route, and cut its link. Its outgoing queue stays.",
            sortOptions = false,
            abbreviateSynopsis = true,
            footerHeading = Main.EXAMPLES,
            footer = "  waybill peer remove shop17")
    static final class Remove extends QueueCommands.AdminVerb {
        @Parameters(paramLabel = "NAME", description = "The peer.")
        String name = "";

        @Override
        void run(Terminal terminal, Admin admin) throws JMSException, IOException {
            admin.links().removePeer(name);
            report(terminal, "Removed the peer " + Text.quote(name) + ".", Map.of("removed", name));
        }
    }
}
