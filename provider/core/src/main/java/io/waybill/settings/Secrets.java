package io.waybill.settings;

import io.waybill.error.Text;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/**
 * Finds the value of a secret setting, written as OpenSSL's tools take it: {@code file:PATH}, {@code env:VARIABLE},
 * {@code pass:TEXT}, or else the secret itself. This is for settings alone: a password that a caller or a client
 * presents is never looked up.
 */
public final class Secrets {
    private static final String FILE = "file:";
    private static final String ENVIRONMENT = "env:";
    private static final String LITERAL = "pass:";
    private static final int LONGEST_BYTES = 64 * 1024;

    private Secrets() {}

    /** Returns the value of a setting that stands for exactly {@code secret}, whatever that begins with. */
    public static String literal(String secret) {
        return LITERAL + secret;
    }

    /** Returns the value of a setting that stands for the first line of {@code file}. */
    public static String inFile(Path file) {
        return FILE + file;
    }

    /** Returns the secret that {@code value} stands for, or throws {@link IllegalArgumentException} naming the key. */
    public static String resolve(String key, String value) {
        if (value.startsWith(FILE)) {
            return read(key, value.substring(FILE.length()).strip());
        }
        if (value.startsWith(ENVIRONMENT)) {
            String variable = value.substring(ENVIRONMENT.length()).strip();
            String secret = System.getenv(variable);
            if (secret == null) {
                throw unavailable(key, "environment variable " + Text.quote(variable) + ", which is not set");
            }
            return secret;
        }
        return value.startsWith(LITERAL) ? value.substring(LITERAL.length()) : value;
    }

    /** Returns the first line of UTF-8 text from {@code source}, which gives the setting {@code key}. */
    public static String firstLine(String key, String source, InputStream in) throws IOException {
        String text = new String(in.readNBytes(LONGEST_BYTES), StandardCharsets.UTF_8);
        if (text.indexOf('\uFFFD') >= 0 || text.indexOf('\0') >= 0) {
            throw unavailable(key, source + ", which is not UTF-8 text");
        }
        return text.substring(text.startsWith("\uFEFF") ? 1 : 0)
                .lines()
                .findFirst()
                .orElse("");
    }

    private static String read(String key, String path) {
        String source = "file " + Text.quote(path);
        try (InputStream in = Files.newInputStream(Path.of(path))) {
            return firstLine(key, source, in);
        } catch (IOException | InvalidPathException failure) {
            throw unavailable(
                    key,
                    source + ", which cannot be read (" + failure.getClass().getSimpleName() + ")");
        }
    }

    private static IllegalArgumentException unavailable(String key, String source) {
        return new IllegalArgumentException("The setting " + Text.quote(key) + " comes from the " + source + ".");
    }
}
