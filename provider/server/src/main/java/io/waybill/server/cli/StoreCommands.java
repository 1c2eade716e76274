package io.waybill.server.cli;

import io.waybill.cluster.StoppedLog;
import io.waybill.error.Text;
import io.waybill.manager.DataDirectories;
import io.waybill.manager.StoreReport;
import io.waybill.server.view.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The verbs for a data directory that may be damaged. */
@Command(
        name = "store",
        description = "Check a data directory that is not in use, or salvage what is whole in it.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {StoreCommands.Check.class, StoreCommands.Salvage.class},
        footerHeading = Main.EXAMPLES,
        footer = {"  waybill store check --data waybill-data", "  waybill store salvage --help"})
final class StoreCommands {
    private StoreCommands() {}

    abstract static class StoreVerb extends Verb {
        private static final int MOST_FINDINGS = 50;

        @Option(
                names = "--data",
                paramLabel = "DIR",
                required = true,
                description = "The data directory. It is not changed.")
        Path data = Path.of("");

        abstract StoreReport survey() throws IOException;

        abstract String verdict(StoreReport report);

        final StoreReport surveyAndPrint(Terminal terminal) throws IOException {
            if (!Files.isDirectory(data)) {
                throw new Failure(Exit.USAGE, "There is no directory " + Text.quote(data.toString()) + ".");
            }
            StoreReport report;
            try (Progress progress = new Progress(terminal, () -> "Reading every record")) {
                report = survey();
            }
            if (json) {
                terminal.print(Json.write(fields(report)));
            } else {
                print(terminal, report);
            }
            return report;
        }

        private static Map<String, Object> fields(StoreReport report) {
            Map<String, Object> fields = new LinkedHashMap<>();
            fields.put("whole", report.whole());
            fields.put("lost", report.lost());
            fields.put(
                    "queues",
                    report.queues().stream()
                            .map(queue -> new TreeMap<>(
                                    Map.of("name", queue.name(), "whole", queue.whole(), "lost", queue.lost())))
                            .toList());
            fields.put("damage", report.damage());
            fields.put("notes", report.notes());
            return fields;
        }

        private void print(Terminal terminal, StoreReport report) throws IOException {
            terminal.print(report.damage().stream()
                    .limit(MOST_FINDINGS)
                    .map(finding -> "Damage: " + finding)
                    .toList());
            if (report.damage().size() > MOST_FINDINGS) {
                terminal.print("And " + (report.damage().size() - MOST_FINDINGS) + " more, which --json lists.");
            }
            terminal.print(report.notes().stream().map(note -> "Note: " + note).toList());
            if (!report.queues().isEmpty()) {
                Table table = new Table("QUEUE", "WHOLE", "LOST");
                report.queues().forEach(queue -> table.add(queue.name(), queue.whole(), queue.lost()));
                table.print(terminal);
            }
            terminal.print(verdict(report));
        }
    }

    @Command(
            name = "check",
            description =
                    "Read every record, and say what is whole and where any damage lies. Damage gives exit code 9.",
            sortOptions = false,
            footerHeading = Main.EXAMPLES,
            footer = "  waybill store check --data waybill-data")
    static final class Check extends StoreVerb {
        @Override
        StoreReport survey() throws IOException {
            return DataDirectories.check(data, StoppedLog.in(data));
        }

        @Override
        String verdict(StoreReport report) {
            return report.damage().isEmpty()
                    ? "The store is whole, with " + messages(report.whole()) + "."
                    : "The store is damaged. 'waybill store salvage' can copy out " + messages(report.whole()) + ".";
        }

        @Override
        Exit run(Terminal terminal) throws IOException {
            return surveyAndPrint(terminal).damage().isEmpty() ? Exit.DONE : Exit.STORE;
        }
    }

    @Command(
            name = "salvage",
            description = "Copy all that is whole into a new data directory, which gets a new GUID.",
            sortOptions = false,
            footerHeading = Main.EXAMPLES,
            footer = "  waybill store salvage --data waybill-data --to salvaged")
    static final class Salvage extends StoreVerb {
        @Option(
                names = "--to",
                paramLabel = "DIR",
                required = true,
                description = "A directory that holds no store. It is created if it is missing.")
        Path target = Path.of("");

        @Override
        StoreReport survey() throws IOException {
            return DataDirectories.salvage(data, StoppedLog.in(data), target);
        }

        @Override
        String verdict(StoreReport report) {
            return "Copied " + messages(report.whole()) + " to " + Text.quote(target.toString()) + ".";
        }

        @Override
        Exit run(Terminal terminal) throws IOException {
            surveyAndPrint(terminal);
            return Exit.DONE;
        }
    }
}
