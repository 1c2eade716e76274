package io.waybill.server.cli;

import io.waybill.error.Text;
import io.waybill.jms.Verbatim;
import io.waybill.server.transfer.Arrivals;
import io.waybill.server.transfer.Bookmarks;
import io.waybill.server.transfer.ExportFile;
import io.waybill.server.transfer.Import;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Session;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Puts the messages of an export into a queue. */
@Command(
        name = "import",
        description = "Put the messages of an export into a queue: all of them, or none.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footerHeading = Main.EXAMPLES,
        footer = {
            "  waybill import orders --file orders.jsonl",
            "  gunzip < backlog.jsonl.gz | waybill import orders --batch 10000"
        })
final class ImportCommand extends TransferVerb {
    @Parameters(paramLabel = "QUEUE", description = "The queue.")
    String name = "";

    @Option(names = "--file", paramLabel = "FILE", order = 1, description = "Default: standard input.")
    @Nullable
    Path file;

    @Option(
            names = "--as-new",
            order = 2,
            description = "Give each message a new id and its whole time to live, and drop a dead letter's fate.")
    boolean asNew;

    @Option(
            names = "--batch",
            paramLabel = "N",
            order = 3,
            description = "Commit N messages at a time. The same command again goes on where it stopped.")
    @Nullable
    Integer batch;

    @Option(names = "--dry-run", order = 4, description = "Check each line, and import nothing.")
    boolean dryRun;

    private @Nullable Import work;
    private @Nullable String job;

    @Override
    void check(Terminal terminal) throws IOException {
        require(batch == null || batch > 0, "--batch takes a number from 1.");
        require(file != null || !terminal.isInteractive(), "Name the export with --file, or pipe it in.");
        require(
                file == null || !Files.isDirectory(file),
                Text.quote(String.valueOf(file)) + " is a directory. Name a file.");
        Path readable = file != null && Files.isRegularFile(file) ? file : spool(terminal);
        work = new Import(
                new ExportFile(readable, file == null ? "Standard input" : Text.quote(file.toString())), name, asNew);
        job = batch == null || dryRun ? null : work.job();
    }

    /** Keeps what a pipe gives, since it is read twice. */
    private Path spool(Terminal terminal) throws IOException {
        Path copy = Files.createTempFile("waybill", ".jsonl");
        copy.toFile().deleteOnExit();
        try (InputStream in = file == null ? terminal.in() : Files.newInputStream(file);
                OutputStream out = Files.newOutputStream(copy)) {
            in.transferTo(out);
        }
        return copy;
    }

    @Override
    @Nullable
    String job() {
        return job;
    }

    @Override
    Exit run(Terminal terminal, Connection connection) throws JMSException, IOException {
        Import lines = Objects.requireNonNull(work);
        Session session = connection.createSession(Session.SESSION_TRANSACTED);
        try (Progress progress = new Progress(terminal, () -> "Checked " + messages(lines.checked()))) {
            lines.check(new Verbatim(session).limits());
        } catch (JMSException | IllegalArgumentException badLine) {
            throw new Failure(Exit.USAGE, badLine.getMessage() + " Nothing was imported.");
        }
        if (dryRun) {
            report(
                    terminal,
                    "Checked " + messages(lines.checked()) + ". Nothing was imported.",
                    Map.of("checked", lines.checked()));
            return Exit.DONE;
        }
        Arrivals arrivals = arrivals(terminal, session, name);
        send(terminal, lines, session, arrivals);
        reportDone(terminal, arrivals, lines.committed() - arrivals.sent());
        return Exit.DONE;
    }

    private void send(Terminal terminal, Import lines, Session session, Arrivals arrivals) {
        try (Progress progress =
                new Progress(terminal, () -> "Sent " + arrivals.sent() + " of " + messages(lines.checked()))) {
            if (job == null || batch == null) {
                lines.sendAll(session, arrivals);
            } else {
                lines.sendInBatches(new Bookmarks(session, bookmarks, job), arrivals, batch);
            }
        } catch (JMSException | JMSRuntimeException | IOException | IllegalArgumentException stopped) {
            Failure failure = Failure.of(stopped);
            if (job != null) {
                throw failure.adding("The first " + lines.committed() + " of " + messages(lines.checked())
                        + " are known to be imported. The same command goes on from there.");
            }
            throw failure.adding(
                    failure.exit() == Exit.UNKNOWN ? "Either all were imported, or none." : "Nothing was imported.");
        }
    }

    private void reportDone(Terminal terminal, Arrivals arrivals, long earlier) throws IOException {
        Map<String, Long> fields = new LinkedHashMap<>();
        fields.put("imported", arrivals.sent());
        fields.put("earlier", earlier);
        fields.put("expired", arrivals.expired());
        String before = earlier == 0
                ? ""
                : " An earlier run had imported " + earlier + ", by its bookmark in " + Text.quote(bookmarks) + ".";
        report(terminal, "Imported " + messages(arrivals.sent()) + " into " + Text.quote(name) + "." + before, fields);
        noteChanges(terminal, arrivals);
    }
}
