package io.waybill.server.cli;

import io.waybill.Admin;
import io.waybill.error.Text;
import io.waybill.store.disk.LocalDisk;
import jakarta.jms.JMSException;
import java.io.File;
import java.io.FileOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "backup",
        description =
                "Write all durable state, as it is at one instant, to a file on this machine. The queue manager goes on working.",
        sortOptions = false,
        footerHeading = Main.EXAMPLES,
        footer = {"  waybill backup monday.backup", "  waybill backup - | gzip > monday.backup.gz"})
final class BackupCommand extends QueueCommands.AdminVerb {
    @Parameters(paramLabel = "FILE", description = "A file that does not exist yet, or - for standard output.")
    Path file = Path.of("");

    private final AtomicLong written = new AtomicLong();

    @Override
    void run(Terminal terminal, Admin admin) throws JMSException, IOException {
        if (!file.toString().equals("-")) {
            toFile(terminal, admin);
            report(
                    terminal,
                    "Wrote " + written + " bytes to " + Text.quote(file.toString()) + ".",
                    Map.of("bytes", written.get()));
        } else if (terminal.outSink() == Sink.SCREEN && terminal.isInteractive()) {
            throw new Failure(Exit.USAGE, "A backup is not text. Name a file, or redirect the output.");
        } else {
            copy(terminal, admin, terminal.out());
            terminal.sync();
        }
    }

    /** The file gets its name only when it is whole and durable, and only its owner may read it. */
    private void toFile(Terminal terminal, Admin admin) throws JMSException, IOException {
        Path directory = file.toAbsolutePath().getParent();
        if (directory == null || Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            throw new Failure(Exit.USAGE, Text.quote(file.toString()) + " exists already. Name a new file.");
        } else if (!Files.isDirectory(directory)) {
            throw new Failure(Exit.USAGE, "There is no directory " + Text.quote(directory.toString()) + ".");
        }
        File unfinished =
                Files.createTempFile(directory, "waybill-backup", ".tmp").toFile();
        unfinished.deleteOnExit();
        try (FileOutputStream out = new FileOutputStream(unfinished)) {
            copy(terminal, admin, out);
            out.getFD().sync();
        } catch (IOException | JMSException failure) {
            Files.delete(unfinished.toPath());
            throw failure;
        }
        Files.move(unfinished.toPath(), file);
        new LocalDisk(directory).syncDirectory();
    }

    private void copy(Terminal terminal, Admin admin, OutputStream out) throws JMSException, IOException {
        try (Progress progress = new Progress(terminal, () -> (written.get() >> 20) + " MiB written")) {
            admin.backup(new FilterOutputStream(out) {
                @Override
                public void write(byte[] bytes, int offset, int length) throws IOException {
                    this.out.write(bytes, offset, length);
                    written.addAndGet(length);
                }
            });
        }
    }
}
