package io.waybill.jndi;

import io.waybill.error.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TreeMap;
import javax.naming.ConfigurationException;
import javax.naming.NamingException;
import org.jspecify.annotations.Nullable;

/**
 * Reads a JNDI environment as its author meant it. The JDK has by then parsed any {@code jndi.properties} as
 * ISO-8859-1, kept its trailing spaces and dropped its single backslashes, all without a word.
 */
final class Environment {
    private static final String FILE = "jndi.properties";

    private Environment() {}

    /** Returns the entries that are text, numbers or flags, sorted by key. */
    static Map<String, String> read(Map<?, ?> environment) throws NamingException {
        checkClassPathFiles(environment);
        Map<String, String> entries = new TreeMap<>();
        for (Map.Entry<?, ?> entry : environment.entrySet()) {
            String value = text(entry.getValue());
            if (entry.getKey() instanceof String key && value != null) {
                if (key.indexOf('\0') >= 0) {
                    throw new ConfigurationException(
                            "The JNDI settings were saved as UTF-16, which Java cannot read. Save " + FILE
                                    + " as UTF-8");
                }
                String name = keyAsMeant(key);
                if (!name.isEmpty()) {
                    entries.put(name, asUtf8(value));
                }
            }
        }
        return entries;
    }

    /** Drops a byte order mark, which also makes the JDK take a first line's comment for a key: that gives "". */
    private static String keyAsMeant(String key) {
        String name = asUtf8(key).replace("\uFEFF", "").strip();
        return name.startsWith("#") || name.startsWith("!") ? "" : name;
    }

    private static @Nullable String text(@Nullable Object value) {
        if (value instanceof char[] characters) {
            return new String(characters);
        } else if (value instanceof byte[] bytes) {
            return new String(bytes, StandardCharsets.UTF_8);
        }
        return value instanceof CharSequence || value instanceof Number || value instanceof Boolean
                ? value.toString()
                : null;
    }

    /** Undoes the reading of UTF-8 as ISO-8859-1. Any other text fails one of the two steps, and is kept. */
    private static String asUtf8(String text) {
        try {
            ByteBuffer bytes = StandardCharsets.ISO_8859_1.newEncoder().encode(CharBuffer.wrap(text));
            return StandardCharsets.UTF_8.newDecoder().decode(bytes).toString();
        } catch (CharacterCodingException alreadyRight) {
            return text;
        }
    }

    /** Only the file still shows that the queue {@code hqorders} was written {@code hq\orders}. */
    private static void checkClassPathFiles(Map<?, ?> environment) throws NamingException {
        ClassLoader loader = Objects.requireNonNullElse(
                Thread.currentThread().getContextClassLoader(), ClassLoader.getSystemClassLoader());
        try {
            for (URL file : Collections.list(loader.getResources(FILE))) {
                try (InputStream in = file.openStream()) {
                    String content = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
                    for (String line : content.lines().toList()) {
                        checkLine(line, file, environment);
                    }
                }
            }
        } catch (IOException unreadable) {
            throw Bindings.misconfigured("A " + FILE + " on the class path cannot be read", unreadable);
        }
    }

    private static void checkLine(String line, URL file, Map<?, ?> environment) throws IOException, NamingException {
        if (!losesBackslash(line)) {
            return;
        }
        Properties parsed = new Properties();
        parsed.load(new StringReader(line));
        for (String key : parsed.stringPropertyNames()) {
            if (!keyAsMeant(key).isEmpty() && parsed.getProperty(key).equals(environment.get(key))) {
                throw new ConfigurationException("In " + file + ", " + Text.quote(key)
                        + " has a single backslash, which Java drops from a properties file."
                        + " Write two, or use a forward slash in a directory");
            }
        }
    }

    private static boolean losesBackslash(String line) {
        for (int i = line.indexOf('\\'); i >= 0 && i < line.length() - 1; i = line.indexOf('\\', i + 2)) {
            if ("\\u:=#! ".indexOf(line.charAt(i + 1)) < 0) {
                return true;
            }
        }
        return false;
    }
}
