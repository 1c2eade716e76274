package io.waybill.server.cli;

import io.waybill.error.Text;
import io.waybill.manager.DataDirectories;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "restore",
        description = "Make a data directory of a backup. The queue manager in it gets a new GUID.",
        sortOptions = false,
        footerHeading = Main.EXAMPLES,
        footer = {
            "  waybill restore monday.backup --data restored",
            "  gunzip < monday.backup.gz | waybill restore - --data restored"
        })
final class RestoreCommand extends Verb {
    @Parameters(paramLabel = "FILE", description = "What 'waybill backup' wrote, or - for standard input.")
    Path file = Path.of("");

    @Option(
            names = "--data",
            paramLabel = "DIR",
            required = true,
            description = "A directory that holds no store. It is created if it is missing.")
    Path data = Path.of("");

    @Override
    Exit run(Terminal terminal) throws IOException {
        try (InputStream in = file.toString().equals("-") ? terminal.in() : Files.newInputStream(file);
                Progress progress = new Progress(terminal, () -> "Restoring")) {
            DataDirectories.restore(in, data);
        }
        report(terminal, "Restored into " + Text.quote(data.toString()) + ".", Map.of("restored", data.toString()));
        return Exit.DONE;
    }
}
