package io.waybill.server.configuration;

import io.waybill.error.Text;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.configuration2.PropertiesConfiguration.PropertiesReader;
import org.jspecify.annotations.Nullable;

/**
 * Reads a properties file whose values are taken as written, so that {@code C:\new\table} stays a path. What could be
 * read in two ways is refused.
 */
final class LineReader extends PropertiesReader {
    private static final Pattern TRAILING_COMMENT = Pattern.compile("(^|\\s)#");

    private final Path file;

    private LineReader(Path file, String text) {
        super(new StringReader(text));
        this.file = file;
    }

    static List<Line> read(Path file, String text) throws IOException {
        List<Line> lines = new ArrayList<>();
        try (LineReader reader = new LineReader(file, text)) {
            while (reader.nextProperty()) {
                if (reader.getPropertySeparator() == null
                        || reader.getPropertySeparator().isBlank()) {
                    // The line is not shown: it may be part of a password.
                    throw reader.fault("Expected KEY = VALUE. In a key, put a backslash before each space.");
                }
                lines.add(new Line(file, reader.getLineNumber(), reader.getPropertyName(), reader.getPropertyValue()));
            }
        }
        return lines;
    }

    @Override
    public @Nullable String readLine() throws IOException {
        String raw = super.readLine();
        if (raw == null) {
            return null;
        }
        if (raw.indexOf('\uFFFD') >= 0 || raw.indexOf('\0') >= 0) {
            throw fault("This is not UTF-8 text. Save the file as UTF-8.");
        }
        String line = raw.replace('\u00A0', ' ').strip();
        if (line.endsWith("\\") && !line.startsWith("#") && !line.startsWith("!")) {
            throw fault("The line ends with a backslash. Keep a setting on one line, and put a value that ends with a "
                    + "backslash in quotes.");
        }
        return line;
    }

    @Override
    protected String unescapePropertyName(String name) {
        try {
            return super.unescapePropertyName(name);
        } catch (IllegalArgumentException badEscape) {
            throw fault("The key " + Text.quote(name) + " has a bad escape. In a key, write a backslash twice.");
        }
    }

    @Override
    protected String unescapePropertyValue(String value) {
        for (String quote : List.of("\"", "'")) {
            if (value.length() > 1 && value.startsWith(quote) && value.endsWith(quote)) {
                return value.substring(1, value.length() - 1);
            }
        }
        if (TRAILING_COMMENT.matcher(value).find()) {
            throw fault("Put a comment on a line of its own, or the value in quotes if the '#' is part of it.");
        }
        return value;
    }

    private IllegalArgumentException fault(String message) {
        return Line.fault(file, getLineNumber(), message);
    }
}
