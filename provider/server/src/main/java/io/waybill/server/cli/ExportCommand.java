package io.waybill.server.cli;

import io.waybill.error.Text;
import io.waybill.jms.Verbatim;
import io.waybill.server.transfer.LineWriter;
import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityException;
import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Copies a queue's messages into JSON Lines. */
@Command(
        name = "export",
        description = "Copy a queue's messages into JSON Lines, exactly, and leave them there.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footerHeading = Main.EXAMPLES,
        footer = {
            "  waybill export orders --file orders.jsonl",
            "  waybill export 'SYSTEM$;DEADXACT' | gzip > dead.jsonl.gz"
        })
final class ExportCommand extends MessageVerb {
    @Parameters(paramLabel = "QUEUE", description = "The queue.")
    String name = "";

    @Option(
            names = "--file",
            paramLabel = "FILE",
            order = 1,
            description = "A new file, which appears only when it is whole. Default: standard output.")
    @Nullable
    Path file;

    @Option(names = "--selector", paramLabel = "SQL", order = 2, description = "Export only messages that match.")
    @Nullable
    String selector;

    private final AtomicLong written = new AtomicLong();

    @Override
    void check(Terminal terminal) {
        if (file != null) {
            String quoted = Text.quote(file.toString());
            require(
                    !Files.exists(file, LinkOption.NOFOLLOW_LINKS),
                    quoted + " exists. Remove it, or name another file.");
            require(Files.isDirectory(directoryOf(file)), "The directory of " + quoted + " does not exist.");
        }
    }

    @Override
    Exit run(Terminal terminal, Connection connection) throws JMSException, IOException {
        Verbatim session = new Verbatim(connection.createSession());
        OptionalLong depth = depth(session, name);
        boolean fillsScreen = file == null && terminal.outSink() == Sink.SCREEN;
        try (Progress progress = fillsScreen ? null : new Progress(terminal, this::state)) {
            if (file == null) {
                write(session, terminal.out());
                terminal.sync();
            } else {
                save(session, file);
            }
        }
        if (file != null) {
            report(terminal, state() + " to " + Text.quote(file.toString()) + ".", Map.of("exported", written.get()));
        }
        if (selector == null && depth.orElse(0) > written.get()) {
            terminal.note("The queue held " + messages(depth.orElse(0)) + " when the export began, and " + written
                    + " could be read. The others were with consumers or prepared transactions, or left meanwhile.");
        }
        return Exit.DONE;
    }

    /** Also refuses a misspelt name, which a browse would create. A user who may only read gets neither. */
    static OptionalLong depth(Verbatim session, String queue) throws JMSException {
        try {
            return OptionalLong.of(session.depth(queue));
        } catch (JMSSecurityException noAdministrator) {
            return OptionalLong.empty();
        }
    }

    private String state() {
        return "Exported " + messages(written.get());
    }

    private void save(Verbatim session, Path target) throws JMSException, IOException {
        Path draft = Files.createTempFile(directoryOf(target), "waybill", ".draft");
        draft.toFile().deleteOnExit();
        try {
            try (FileOutputStream out = new FileOutputStream(draft.toFile())) {
                write(session, out);
                out.getFD().sync();
            }
            Files.move(draft, target);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private static Path directoryOf(Path file) {
        return Objects.requireNonNull(file.toAbsolutePath().getParent());
    }

    private void write(Verbatim session, OutputStream target) throws JMSException, IOException {
        OutputStream out = new BufferedOutputStream(target, 1 << 16);
        session.browse(name, selector, message -> {
            LineWriter.write(message, out);
            written.incrementAndGet();
        });
        out.flush();
    }
}
