package io.waybill.server.cli;

import io.waybill.error.Text;
import io.waybill.server.view.Utf8;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The bodies that {@code send} reads: an argument, a file or standard input, whole or line by line. */
final class BodySource implements Closeable {
    /** A body is held in memory more than once on its way. The queue manager's own limit is usually lower. */
    private static final int LARGEST_BYTES =
            (int) Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 8);

    private final InputStream in;
    private final String name;
    private final boolean byLine;
    private long taken;
    private boolean afterCarriageReturn;

    private BodySource(InputStream in, String name, boolean byLine) {
        this.in = new BufferedInputStream(in);
        this.name = name;
        this.byLine = byLine;
    }

    static BodySource of(String text, boolean byLine) {
        return new BodySource(new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)), "The text", byLine);
    }

    static BodySource of(InputStream standardInput, boolean byLine) {
        return new BodySource(standardInput, "Standard input", byLine);
    }

    static BodySource of(Path file, boolean byLine) throws IOException {
        String name = Text.quote(file.toString());
        if (Files.isDirectory(file)) {
            throw new Failure(Exit.USAGE, name + " is a directory. Name a file.");
        }
        if (!byLine && Files.size(file) > LARGEST_BYTES) {
            throw tooLarge(name);
        }
        return new BodySource(Files.newInputStream(file), name, byLine);
    }

    /** Returns the next body, or null after the last. Blank lines are passed over. */
    byte @Nullable [] next() throws IOException {
        if (!byLine) {
            return taken++ == 0 ? bounded(in.readNBytes(LARGEST_BYTES + 1)) : null;
        }
        byte[] line = nextLine();
        while (line != null && isBlank(line)) {
            line = nextLine();
        }
        return line;
    }

    /** Decodes the body that {@link #next} last returned, without a byte order mark. */
    String text(byte[] body) {
        try {
            String text = Utf8.decode(body);
            return text.startsWith("\uFEFF") ? text.substring(1) : text;
        } catch (CharacterCodingException notText) {
            throw new Failure(Exit.USAGE, place() + " is not UTF-8 text. Save it as UTF-8, or send it with --bytes.");
        }
    }

    private byte @Nullable [] nextLine() throws IOException {
        int next = in.read();
        if (afterCarriageReturn && next == '\n') {
            next = in.read();
        }
        if (next < 0) {
            return null;
        }
        taken++;
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (; next >= 0 && next != '\n' && next != '\r' && line.size() <= LARGEST_BYTES; next = in.read()) {
            line.write(next);
        }
        afterCarriageReturn = next == '\r';
        return bounded(line.toByteArray());
    }

    private static boolean isBlank(byte[] line) {
        return new String(line, StandardCharsets.UTF_8).replace('\uFEFF', ' ').isBlank();
    }

    private byte[] bounded(byte[] body) {
        if (body.length > LARGEST_BYTES) {
            throw tooLarge(place());
        }
        return body;
    }

    private String place() {
        return byLine ? name + ", line " + taken + "," : name;
    }

    private static Failure tooLarge(String what) {
        return new Failure(
                Exit.FAILED,
                what + " is over " + (LARGEST_BYTES >> 20) + " MiB, the most that this command holds: an eighth of "
                        + "Java's heap (-Xmx), up to 1 GiB.");
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
