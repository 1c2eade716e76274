package io.waybill.server.configuration;

import io.waybill.error.Text;
import io.waybill.settings.Setting;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** A configuration file as its author saved it. An edit keeps its comments, encoding, line ends and permissions. */
final class ConfigurationText {
    static final String DATA = "data";

    private static final int LARGEST_BYTES = 16 << 20;

    private final Path file;
    private final Charset charset;
    private final String byteOrderMark;
    private final String text;

    private ConfigurationText(Path file, Charset charset, String byteOrderMark, String text) {
        this.file = file;
        this.charset = charset;
        this.byteOrderMark = byteOrderMark;
        this.text = text;
    }

    static ConfigurationText empty(Path file) {
        Path directory = file.getParent();
        if (directory != null && !Files.isDirectory(directory)) {
            throw new IllegalArgumentException("There is no directory " + Text.quote(directory.toString()) + ".");
        }
        return new ConfigurationText(file, StandardCharsets.UTF_8, "", "");
    }

    static ConfigurationText read(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw new IllegalArgumentException(Text.quote(file.toString()) + " is a directory. Name a file.");
        }
        try (BOMInputStream in = BOMInputStream.builder()
                .setInputStream(Files.newInputStream(file))
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get()) {
            Charset charset = in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : StandardCharsets.UTF_8;
            byte[] bytes = in.readNBytes(LARGEST_BYTES + 1);
            if (bytes.length > LARGEST_BYTES) {
                throw new IllegalArgumentException(
                        Text.quote(file.toString()) + " is over 16 MiB, too large for a configuration file.");
            }
            return new ConfigurationText(file, charset, in.hasBOM() ? "\uFEFF" : "", new String(bytes, charset));
        }
    }

    /** Returns the lines by their keys as the catalogue spells them. An unknown or repeated key is a fault. */
    Map<String, Line> lines() throws IOException {
        Map<String, Line> lines = new LinkedHashMap<>();
        for (Line line : LineReader.read(file, text)) {
            String key = fullKey(line);
            Line earlier = lines.putIfAbsent(key, line);
            if (earlier != null) {
                throw line.fault(
                        Text.quote(key) + " is already set on line " + earlier.number() + ". Remove one of the two.");
            }
        }
        return lines;
    }

    private static String fullKey(Line line) {
        if (line.key().equalsIgnoreCase(DATA)) {
            return DATA;
        }
        try {
            return Setting.named(line.key()).spell(line.key());
        } catch (IllegalArgumentException unknown) {
            List<String> keys = new ArrayList<>(Setting.keys());
            keys.add(DATA);
            boolean nearestIsData =
                    !line.key().contains(".") && Text.nearest(line.key(), keys).equals(DATA);
            throw line.fault(
                    nearestIsData
                            ? "Unknown setting " + Text.quote(line.key()) + ". The nearest is '" + DATA + "'."
                            : String.valueOf(unknown.getMessage()));
        }
    }

    /** Returns a copy in which the line for {@code key} is replaced, or added at the end. */
    ConfigurationText with(String key, String value) throws IOException {
        String lineEnd = text.contains("\r\n") ? "\r\n" : "\n";
        List<String> edited = new ArrayList<>(text.lines().toList());
        Line existing = lines().get(key);
        if (existing == null) {
            edited.add(key + " = " + value);
        } else {
            edited.set(existing.number() - 1, key + " = " + value);
        }
        return new ConfigurationText(file, charset, byteOrderMark, String.join(lineEnd, edited) + lineEnd);
    }

    /** Replaces the file in one step, so that a crash leaves the old one or the new. A new file is its owner's alone. */
    void save() throws IOException {
        boolean exists = Files.exists(file);
        Path target = exists ? file.toRealPath() : file.toAbsolutePath();
        Path draft = Files.createTempFile(target.getParent(), "waybill", ".draft");
        try {
            if (exists) {
                Files.copy(target, draft, StandardCopyOption.REPLACE_EXISTING, StandardCopyOption.COPY_ATTRIBUTES);
            }
            byte[] bytes = (byteOrderMark + text).getBytes(charset);
            Files.write(draft, bytes, StandardOpenOption.TRUNCATE_EXISTING, StandardOpenOption.SYNC);
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}
