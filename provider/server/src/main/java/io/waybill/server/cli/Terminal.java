package io.waybill.server.cli;

import io.waybill.error.Text;
import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a command has of the world outside. Text goes out as UTF-8, with anything that could drive a terminal escaped.
 *
 * @param out results; unlike {@code System.out}, it reports a failed write
 * @param outSink where {@code out} leads
 * @param status standard error, for errors, notes and progress
 * @param console null unless standard input and output are both a terminal
 */
record Terminal(
        InputStream in,
        OutputStream out,
        Sink outSink,
        StatusLine status,
        @Nullable Console console,
        Map<String, String> environment) {

    static Terminal ofProcess() {
        // Java 22 to 24 would otherwise give a script a console too.
        System.getProperties().putIfAbsent("jdk.console", "java.base");
        PrintWriter err = new PrintWriter(System.err, true, StandardCharsets.UTF_8);
        return new Terminal(
                System.in,
                new FileOutputStream(FileDescriptor.out),
                Sink.of("/dev/stdout"),
                new StatusLine(err, Sink.of("/dev/stderr") == Sink.SCREEN),
                System.console(),
                System.getenv());
    }

    boolean isInteractive() {
        return console != null;
    }

    PrintWriter err() {
        return status.err();
    }

    void print(String line) throws IOException {
        print(List.of(line));
    }

    /** Writes lines, which have left the process when this returns. Tabs stay. */
    void print(List<String> lines) throws IOException {
        StringBuilder text = new StringBuilder();
        for (String line : lines) {
            String separator = "";
            for (String column : line.split("\t", -1)) {
                text.append(separator).append(Text.printable(column));
                separator = "\t";
            }
            text.append('\n');
        }
        write(text.toString().getBytes(StandardCharsets.UTF_8));
    }

    void write(byte[] bytes) throws IOException {
        synchronized (status) {
            status.erase();
            out.write(bytes);
            out.flush();
        }
    }

    /** Makes what was written survive a power cut, if it went to a file. */
    void sync() throws IOException {
        if (outSink == Sink.FILE && out instanceof FileOutputStream file) {
            file.getFD().sync();
        }
    }

    void note(String line) {
        synchronized (status) {
            status.erase();
            err().println(Text.printable(line));
        }
    }

    /** Asks a person at a terminal, and ends the command unless the answer is yes. A script is never asked. */
    void confirm(String question) {
        if (console != null) {
            String answer = String.valueOf(console.readLine("%s [y/N] ", Text.printable(question)));
            if (!List.of("y", "yes").contains(answer.strip().toLowerCase(Locale.ROOT))) {
                throw new Failure(Exit.FAILED, "Cancelled. Nothing was changed.");
            }
        }
    }

    /** Returns what a person types unseen, or null without a terminal. */
    @Nullable
    String askSecret(String prompt) {
        char[] secret = console == null ? null : console.readPassword("%s: ", Text.printable(prompt));
        return secret == null ? null : new String(secret);
    }
}
