package io.waybill.spring.metadata;

import io.waybill.settings.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Writes the file from which an IDE completes {@code waybill.*}: names from the catalogue, meanings from the manual. */
public final class IdeMetadata {
    private static final Pattern CODE = Pattern.compile("`([\\w.]+)`");
    private static final String URL_MEANING = "Where the queue manager is: waybill://HOST:PORT, waybills://HOST:PORT,"
            + " waybill:file:DIRECTORY or waybill:mem:NAME.";

    private final Map<String, String> meanings = new HashMap<>();

    private IdeMetadata() {}

    /** Takes the manual's directory and the file to write. */
    public static void main(String[] arguments) throws IOException {
        IdeMetadata metadata = new IdeMetadata();
        Path manual = Path.of(arguments[0]);
        metadata.readTables(manual.resolve("settings.md"));
        try (Stream<Path> pages = Files.list(manual)) {
            for (Path page : pages.filter(file -> file.toString().endsWith(".md"))
                    .sorted()
                    .toList()) {
                metadata.readTables(page);
            }
        }
        Files.writeString(Path.of(arguments[1]), metadata.toJson());
    }

    /** Reads the tables of settings, whose first column has keys and whose others explain them. */
    private void readTables(Path page) throws IOException {
        List<String> headings = List.of();
        for (String line : Files.readAllLines(page)) {
            List<String> cells = line.startsWith("|") ? List.of(line.split("\\s*\\|\\s*", 0)) : List.of();
            if (cells.isEmpty() || headings.isEmpty()) {
                headings = cells;
            } else if (headings.get(1).toLowerCase(Locale.ROOT).endsWith("setting")
                    && cells.size() == headings.size()) {
                String meaning = meaning(headings, cells);
                CODE.matcher(cells.get(1)).results().forEach(key -> meanings.putIfAbsent(key.group(1), meaning));
            }
        }
    }

    private static String meaning(List<String> headings, List<String> cells) {
        List<String> sentences = new ArrayList<>();
        for (int column = 2; column < cells.size(); column++) {
            String heading = headings.get(column);
            String text =
                    cells.get(column).replaceAll("\\[(.*?)]\\(.*?\\)", "$1").replace("`", "");
            if (!text.isEmpty() && heading.equals("Meaning")) {
                sentences.add(0, Character.toUpperCase(text.charAt(0)) + text.substring(1) + ".");
            } else if (!text.isEmpty()) {
                sentences.add(heading + ": " + text + ".");
            }
        }
        return String.join(" ", sentences);
    }

    private String toJson() {
        Map<String, String> properties = new LinkedHashMap<>();
        Map<String, List<String>> families = new LinkedHashMap<>();
        properties.put("url", property("url", String.class.getName(), URL_MEANING));
        for (String key : Setting.keys()) {
            Setting<?> setting = Setting.named(key);
            if (setting.isFamily()) {
                families.computeIfAbsent(key.substring(0, key.indexOf('.')), family -> new ArrayList<>())
                        .add("waybill." + dashed(key));
            } else {
                properties.put(key, property(key, typeOf(setting), meanings.getOrDefault(key, "")));
            }
        }
        families.forEach((family, keys) -> properties.putIfAbsent(
                family,
                property(
                        family,
                        "java.util.Map<java.lang.String,java.lang.String>",
                        "For each NAME: " + String.join(", ", keys) + ".")));
        return "{\"properties\": [\n" + String.join(",\n", properties.values()) + "\n]}\n";
    }

    /** A size is text, since Spring's own type would have the IDE ask for MB where Waybill takes MiB. */
    private static String typeOf(Setting<?> setting) {
        Object value = setting.fallback();
        if (value instanceof List) {
            return "java.util.List<java.lang.String>";
        }
        boolean typed = value instanceof Boolean || value instanceof Integer || value instanceof Duration;
        return (typed ? value.getClass() : String.class).getName();
    }

    private static String property(String key, String type, String description) {
        return "  {\"name\": \"waybill.%s\", \"type\": \"%s\", \"description\": \"%s\"}"
                .formatted(dashed(key), type, description.replaceAll("[\"\\\\]", "\\\\$0"));
    }

    private static String dashed(String key) {
        return Pattern.compile("(?<=[a-z])[A-Z]")
                .matcher(key)
                .replaceAll(capital -> "-" + capital.group().toLowerCase(Locale.ROOT));
    }
}
