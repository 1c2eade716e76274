package io.waybill.server.cli;

import io.waybill.Admin;
import io.waybill.admin.PeerInfo;
import io.waybill.error.Text;
import io.waybill.security.Keys;
import io.waybill.settings.Secrets;
import io.waybill.settings.SettingValues;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The verbs that make and exchange the keys of signed and private messages. */
@Command(
        name = "key",
        description = "Make and exchange the keys of signed and private messages.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            KeyCommands.Create.class,
            KeyCommands.ListAll.class,
            KeyCommands.Remove.class,
            KeyCommands.Trust.class,
            KeyCommands.Distrust.class
        },
        footerHeading = Main.EXAMPLES,
        footer = {"  waybill key create > shop17.key", "  waybill key trust shop17 shop17.key"})
final class KeyCommands {
    private KeyCommands() {}

    /** Returns the keys of a peer by their ids, oldest first. */
    static Map<String, String> trusted(PeerInfo peer) {
        Map<String, String> keys = new LinkedHashMap<>();
        SettingValues.list(peer.settings().getOrDefault("keys", ""))
                .forEach(text -> keys.put(Keys.parse(text).id(), text));
        return keys;
    }

    @Command(
            name = "create",
            description = "Make one more key, and print its public part. The private part stays in the data directory.",
            sortOptions = false,
            footerHeading = Main.EXAMPLES,
            footer = "  waybill key create > shop17.key")
    static final class Create extends QueueCommands.AdminVerb {
        @Override
        void run(Terminal terminal, Admin admin) throws JMSException, IOException {
            String key = admin.links().createKey();
            String id = Keys.parse(key).id();
            report(terminal, key, Map.of("id", id, "key", key));
            terminal.note("Created the key " + id + ".");
        }
    }

    @Command(
            name = "list",
            description = "List the ids and public parts of this queue manager's keys, oldest first.",
            sortOptions = false,
            footerHeading = Main.EXAMPLES,
            footer = "  waybill key list")
    static final class ListAll extends QueueCommands.AdminVerb {
        @Override
        void run(Terminal terminal, Admin admin) throws JMSException, IOException {
            for (Map.Entry<String, String> key : admin.links().identity().keys().entrySet()) {
                report(
                        terminal,
                        key.getKey() + "\t" + key.getValue(),
                        Map.of("id", key.getKey(), "key", key.getValue()));
            }
        }
    }

    @Command(
            name = "remove",
            description = "Remove one of this queue manager's keys. What was encrypted for it can no longer arrive.",
            sortOptions = false,
            abbreviateSynopsis = true,
            footerHeading = Main.EXAMPLES,
            footer = "  waybill key remove 5f0c2a9be471")
    static final class Remove extends QueueCommands.AdminVerb {
        @Parameters(paramLabel = "ID", description = "As 'key list' shows it.")
        String id = "";

        @Option(
                names = {"-y", "--yes"},
                description = "Do not ask, even on a terminal.")
        boolean yes;

        @Override
        void run(Terminal terminal, Admin admin) throws JMSException, IOException {
            if (!yes) {
                terminal.confirm("Remove the key " + Text.quote(id) + " for good?");
            }
            admin.links().removeKey(id);
            report(terminal, "Removed the key " + Text.quote(id) + ".", Map.of("removed", id));
        }
    }

    /** A verb that changes which keys of a peer are trusted. */
    abstract static class Changing extends QueueCommands.AdminVerb {
        @Parameters(index = "0", paramLabel = "PEER", description = "A peer or a route.")
        String name = "";

        /** Changes the keys, and returns the id of the one that it changed. */
        abstract String change(Terminal terminal, Map<String, String> keys) throws IOException;

        @Override
        final void run(Terminal terminal, Admin admin) throws JMSException, IOException {
            Map<String, String> keys = trusted(admin.links().peers().stream()
                    .filter(peer -> peer.name().equalsIgnoreCase(name.strip()))
                    .findAny()
                    .orElseThrow(() -> new Failure(
                            Exit.USAGE,
                            "There is no peer " + Text.quote(name)
                                    + ". Add it first, with 'peer set', and with --via if a route leads to it.")));
            String id = change(terminal, keys);
            admin.links().setPeer(name, Map.of("keys", String.join(",", keys.values())));
            boolean trusts = keys.containsKey(id);
            report(
                    terminal,
                    "The key " + id + " of " + Text.quote(name) + " is " + (trusts ? "trusted." : "no longer trusted."),
                    Map.of(trusts ? "trusted" : "distrusted", id));
        }
    }

    @Command(
            name = "trust",
            description = "Accept a peer's signatures by one more key, and encrypt for that key from now on.",
            sortOptions = false,
            abbreviateSynopsis = true,
            footerHeading = Main.EXAMPLES,
            footer = "  waybill key trust shop17 shop17.key")
    static final class Trust extends Changing {
        @Parameters(
                index = "1",
                arity = "0..1",
                paramLabel = "FILE",
                description = "What 'key create' printed there, or a line of 'key list'. Default: standard input.")
        @Nullable
        Path file;

        @Override
        String change(Terminal terminal, Map<String, String> keys) throws IOException {
            String line = (file == null
                            ? Secrets.firstLine("keys", "standard input", terminal.in())
                            : Secrets.resolve("keys", Secrets.inFile(file)))
                    .strip();
            Keys key = Keys.parse(line.substring(Math.max(line.lastIndexOf('\t'), line.lastIndexOf(' ')) + 1));
            keys.remove(key.id());
            keys.put(key.id(), key.publicText());
            return key.id();
        }
    }

    @Command(
            name = "distrust",
            description = "Stop trusting one key of a peer.",
            sortOptions = false,
            abbreviateSynopsis = true,
            footerHeading = Main.EXAMPLES,
            footer = "  waybill key distrust shop17 5f0c2a9be471")
    static final class Distrust extends Changing {
        @Parameters(index = "1", paramLabel = "ID", description = "As 'peer list' shows it.")
        String id = "";

        @Override
        String change(Terminal terminal, Map<String, String> keys) {
            String folded = id.strip().toLowerCase(Locale.ROOT);
            MessageVerb.require(
                    keys.remove(folded) != null,
                    "The peer " + Text.quote(name) + " has no key " + Text.quote(id) + ".");
            return folded;
        }
    }
}
